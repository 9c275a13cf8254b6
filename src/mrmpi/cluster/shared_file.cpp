#include "mrmpi/cluster/shared_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/group.hpp>
#include <boost/numeric/conversion/cast.hpp>
#include <optional>

#include "mrmpi/base/error.hpp"
#include "mrmpi/cluster/world.hpp"

namespace mrmpi {

struct SharedFile::Handle {
  boost::mpi::communicator writers;
  std::string path;
  MPI_File file = MPI_FILE_NULL;
  std::uint64_t offset = 0;
  /// The first failure.
  std::optional<Error> failure;

  /// MPI-IO hides errno behind a few classes of error, so callers clear it first.
  void note(const char* action, int code) {
    if (code == MPI_SUCCESS || failure) return;
    const int reason = errno;
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int size = 0;
    MPI_Error_string(code, text.data(), &size);
    failure = reason != 0
                  ? failure_on(action, path, reason)
                  : Error(fmt::format("cannot {} {}: {}", action, printable(path), text.data()));
  }
};

SharedFile::SharedFile(const World& world, const std::vector<int>& writers,
                       const std::filesystem::path& path, std::uint64_t offset) {
  const boost::mpi::group group =
      world.communicator().group().include(writers.begin(), writers.end());
  MPI_Comm created = MPI_COMM_NULL;
  BOOST_MPI_CHECK_RESULT(MPI_Comm_create_group, (world.communicator(), group, 0, &created));
  handle_ = std::make_unique<Handle>(
      Handle{{created, boost::mpi::comm_take_ownership}, path, MPI_FILE_NULL, offset, {}});
  // MPI-IO reads a colon in a path as a file system's name, and some versions overrun a buffer on a
  // long one. So the file is opened by its base name.
  std::error_code ignored;
  const std::filesystem::path here = std::filesystem::current_path(ignored);
  errno = 0;
  const bool entered = chdir(path.parent_path().c_str()) == 0;
  const std::filesystem::path name = entered ? path.filename() : path;
  handle_->note(
      "open", MPI_File_open(created, name.c_str(), MPI_MODE_WRONLY, MPI_INFO_NULL, &handle_->file));
  std::filesystem::current_path(here, ignored);
}

SharedFile::~SharedFile() = default;

void SharedFile::write(std::string_view bytes) {
  check();
  while (!bytes.empty()) {
    MPI_Status status{};
    errno = 0;
    int code =
        MPI_File_write_at(handle_->file, static_cast<MPI_Offset>(handle_->offset), bytes.data(),
                          boost::numeric_cast<int>(bytes.size()), MPI_BYTE, &status);
    int written = 0;
    if (code == MPI_SUCCESS) MPI_Get_count(&status, MPI_BYTE, &written);
    if (code == MPI_SUCCESS && written <= 0) code = MPI_ERR_IO;
    handle_->note("write", code);
    check();
    handle_->offset += static_cast<std::uint64_t>(written);
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void SharedFile::close() {
  if (handle_->file == MPI_FILE_NULL) return;
  errno = 0;
  handle_->note("sync", MPI_File_sync(handle_->file));
  errno = 0;
  handle_->note("close", MPI_File_close(&handle_->file));
  handle_->file = MPI_FILE_NULL;
}

void SharedFile::check() const {
  if (handle_->failure) throw Error(*handle_->failure);
}

}  // namespace mrmpi
