#include "mrmpi/detail/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "base/utf8.hpp"

namespace mrmpi {

Error failure_on(std::string_view action, std::string_view path, int error) {
  const bool full = error == ENOSPC || error == EDQUOT;
  return Error(fmt::format("cannot {} {}: {}{}", action, printable(path),
                           std::generic_category().message(error),
                           full ? "; free some space there and run the command again" : ""));
}

void tell_user(std::string_view message) {
  const std::string line = fmt::format("mrmpi: {}\n", message);
  std::fwrite(line.data(), 1, line.size(), stderr);
}

std::string printable(std::string_view bytes, std::size_t most) {
  std::string shown;
  std::size_t at = 0;
  while (at < std::min(bytes.size(), most)) {
    const std::size_t start = at;
    const UChar32 code = take_character(bytes, at);
    const bool plain = code >= 0x20 && (code < 0x7f || code > 0x9f);
    for (std::size_t i = start; i < at; ++i) {
      shown += plain ? std::string(1, bytes[i]) : fmt::format("\\x{:02x}", std::uint8_t(bytes[i]));
    }
  }
  return at < bytes.size() ? shown + "..." : shown;
}

}  // namespace mrmpi
