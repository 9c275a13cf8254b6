#include "mrmpi/api/columns.hpp"

#include <fmt/format.h>

namespace mrmpi {

void Columns::write(std::string_view text) {
  if (text.empty()) return;
  throw UsageError("this job writes lines of text and not typed pairs; leave out --format hdf5");
}

void Columns::refuse_mixed_types(const char* name) {
  throw UsageError(
      fmt::format("the job writes {} of more than one type, and an array has only one; convert "
                  "them in the job, or leave out --format hdf5",
                  name));
}

void Columns::claim(const std::string& name) {
  if (name.empty() || name == "." || name.find('/') != std::string::npos ||
      !names_.insert(name).second) {
    throw Error(fmt::format("the job can't add a column \"{}\"; give each its own name, without /",
                            printable(name)));
  }
}

}  // namespace mrmpi
