#pragma once

#include <memory>
#include <string>

#include "base/environment.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/options.hpp"

namespace mrmpi {

/// A subcommand that reads a result, without MPI.
class Tool {
 public:
  virtual ~Tool() = default;

  /// Bound to the tool's members.
  virtual Options options() { return {scratch_option()}; }
  /// Throws Error.
  virtual void run(const Arguments& operands) = 0;

 protected:
  Option scratch_option() {
    return {.name = "--scratch",
            .target = &scratch_,
            .help = "Where to keep what doesn't fit in memory",
            .value_name = "DIR"};
  }
  static Option sources_option(std::string& folder) {
    return {.name = "--sources",
            .target = &folder,
            .help = "Where the indexed files are now",
            .value_name = "DIR"};
  }
  /// Throws the final Error of a tool that couldn't read the text of `count` documents.
  [[noreturn]] static void fail_for_texts(std::uint64_t count) {
    throw Error("the text of " + std::to_string(count) +
                " of the documents is not shown; if their files have moved give --sources DIR, and "
                "otherwise index them again, with --store to keep their text");
  }

  std::string scratch_{environment_text("TMPDIR").value_or("/tmp")};
};

std::unique_ptr<Tool> make_cat();
std::unique_ptr<Tool> make_search();
std::unique_ptr<Tool> make_show();
std::unique_ptr<Tool> make_export();

}  // namespace mrmpi
