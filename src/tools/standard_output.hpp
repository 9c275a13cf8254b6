#pragma once

#include <unistd.h>

#include <string>

#include "mrmpi/detail/text_buffer.hpp"

namespace mrmpi {

/// Where a tool prints. On a terminal, control characters other than tabs and line ends are shown
/// as \xNN, so that no document can give the terminal commands.
class StandardOutput final : public ByteSink {
 public:
  /// Shows control characters as \xNN even in a file or a pipe, for output that people will read.
  void always_show_controls() { shows_controls_ = true; }

  void write(std::string_view bytes) override;
  /// Writes what is held back and closes stdout, since NFS may report a full disk only then.
  void finish() override;

 private:
  bool shows_controls_ = isatty(STDOUT_FILENO) == 1;
  /// The last bytes, whose meaning may depend on the next.
  std::string held_;
};

}  // namespace mrmpi
