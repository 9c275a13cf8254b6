#include "mrmpi/base/library.hpp"

#include <dlfcn.h>

namespace mrmpi {

std::filesystem::path library_path() {
  static const char inside = 0;
  Dl_info library{};
  dladdr(&inside, &library);
  return library.dli_fname;
}

}  // namespace mrmpi
