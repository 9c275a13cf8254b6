#pragma once

#include <unistd.h>

#include <string>

#include "mrmpi/detail/text_buffer.hpp"

namespace mrmpi {

/// Where a tool prints. On a terminal, control characters other than tabs and line ends are shown
/// as \xNN, so that no document can give the terminal commands.
class StandardOutput final : public ByteSink {
 public:
  /// Has them shown so anywhere, for output that is meant to be read.
  void always_show_controls() { shows_controls_ = true; }

  void write(std::string_view bytes) override;
  /// NFS reports a full disk only now.
  void finish() override;

 private:
  bool shows_controls_ = isatty(STDOUT_FILENO) == 1;
  /// The last bytes, whose meaning may depend on the next.
  std::string held_;
};

}  // namespace mrmpi
