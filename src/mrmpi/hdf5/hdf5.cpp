#include "mrmpi/hdf5/hdf5.hpp"

#include <dlfcn.h>

#include "mrmpi/base/library.hpp"

namespace mrmpi {

const Hdf5& hdf5() {
  if (MRMPI_HAVE_HDF5 == 0) {
    throw UsageError(
        "--format hdf5 and its results need HDF5, and this mrmpi was built without it; install "
        "HDF5 (on Debian, libhdf5-dev) and build again with -DMRMPI_WITH_HDF5=ON");
  }
  static const Hdf5* const functions = [] {
    void* module = dlopen(library_path().replace_filename("libmrmpi-hdf5.so").c_str(), RTLD_LAZY);
    const void* table = module != nullptr ? dlsym(module, "mrmpi_hdf5") : nullptr;
    if (table == nullptr) throw Error("cannot load HDF5: " + printable(dlerror()));
    return static_cast<const Hdf5*>(table);
  }();
  return *functions;
}

}  // namespace mrmpi
