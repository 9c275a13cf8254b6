#pragma once

#include <utility>

#include "base/file.hpp"
#include "mrmpi/detail/text_buffer.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

/// Fills a file from its start. What is given to `text` is written once that is flushed.
class Appender final : public ByteSink {
 public:
  explicit Appender(const File& file) : file_(file) {}

  void write(std::string_view bytes) override {
    file_.write_at(std::exchange(size_, size_ + bytes.size()), bytes);
  }
  /// Flushes `text`, and returns the bytes written so far.
  std::uint64_t flushed_size() {
    text.flush();
    return size_;
  }

  TextBuffer text{*this, 64 * kKiB};

 private:
  const File& file_;
  std::uint64_t size_ = 0;
};

}  // namespace mrmpi
