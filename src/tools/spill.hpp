#pragma once

#include <functional>

#include "base/appender.hpp"
#include "files/stream.hpp"

namespace mrmpi {

/// Holds texts for later, in one file without a name.
class Spill {
 public:
  explicit Spill(const std::filesystem::path& folder)
      : file_(std::make_shared<File>(File::create_unnamed(folder))) {}

  /// Returns a stream of what `write` has written. It must not outlive the spill.
  std::unique_ptr<Stream> keep(const std::function<void(TextBuffer&)>& write) {
    const std::uint64_t start = end_.flushed_size();
    write(end_.text);
    return read_range(file_, start, end_.flushed_size() - start, context_);
  }

 private:
  std::shared_ptr<const File> file_;
  Appender end_{*file_};
  ReadContext context_;
};

}  // namespace mrmpi
