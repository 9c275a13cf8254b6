#include "mrmpi/hdf5/hdf5.hpp"

#if !MRMPI_HAVE_HDF5

namespace mrmpi {

namespace {

constexpr const char* kAdvice =
    " needs HDF5, and this mrmpi was built without it; install HDF5 (on Debian, libhdf5-dev) and "
    "build again with -DMRMPI_WITH_HDF5=ON";

[[noreturn]] void refuse_option() { throw UsageError(std::string("--format hdf5") + kAdvice); }

}  // namespace

void require_hdf5() { refuse_option(); }

std::unique_ptr<Columns> create_hdf5_part(const std::filesystem::path& /*path*/) {
  refuse_option();
}

void write_hdf5_entry(const std::filesystem::path& /*result*/, Manifest& /*manifest*/,
                      const std::vector<std::string>& /*arguments*/,
                      const OptionValues& /*options*/) {
  refuse_option();
}

std::vector<StoredColumn> open_hdf5_part(const std::filesystem::path& path) {
  throw Error("reading " + printable(path.native()) + kAdvice);
}

}  // namespace mrmpi

#endif
