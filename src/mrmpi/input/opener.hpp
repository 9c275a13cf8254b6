#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "mrmpi/input/entry.hpp"
#include "mrmpi/input/stream.hpp"

namespace mrmpi {

/// Turns entries into streams. A stream must be gone before the next one is opened.
class Opener {
 public:
  /// `encoding` is ICU's name for Charset::named.
  Opener(std::string root, std::string encoding, ReadContext& context);

  /// The document's text: decompressed, and as UTF-8 unless it is read unchanged.
  std::unique_ptr<Stream> open_text(const Entry& entry, std::string_view name);

  /// The absolute path that a name stands for.
  [[nodiscard]] std::string path_of(std::string_view name) const;

 private:
  std::string root_;
  std::string encoding_;
  ReadContext& context_;
};

}  // namespace mrmpi
