#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "mrmpi/columns.hpp"
#include "mrmpi/detail/text_buffer.hpp"

namespace mrmpi {

/// An array in a file, read through a cache of whole chunks. An index past its end counts as damage
/// to the file.
class StoredArray {
 public:
  /// Reads `count` elements from `first` on.
  using Read = std::function<void(std::uint64_t first, std::uint64_t count, char* into)>;

  StoredArray(std::string path, Element element, std::uint64_t size, Read read);

  [[nodiscard]] Element element() const { return element_; }
  [[nodiscard]] std::uint64_t size() const { return size_bytes_ / size_of(element_); }

  /// The cache starts with one chunk. This makes it hold any stretch of `bytes`, for random reads.
  void widen_cache(std::uint64_t bytes);
  /// The most that the cache will take.
  [[nodiscard]] std::uint64_t memory_bytes() const;

  template <class T>
  T at(std::uint64_t index) {
    return load<T>(rest_of_chunk(index * sizeof(T)).data());
  }
  /// Returns the bytes from `offset` to the end of their chunk, valid until the next read.
  PaddedView rest_of_chunk(std::uint64_t offset) {
    if (offset >= size_bytes_) fail();
    const std::uint64_t number = offset / kChunkBytes;
    Chunk& chunk = cache_[number & (cache_.size() - 1)];
    if (chunk.number != number) [[unlikely]] {
      fill(chunk, number);
    }
    return {chunk.bytes.data() + offset % kChunkBytes, chunk.size - offset % kChunkBytes};
  }
  [[noreturn]] void fail() const;

 private:
  static constexpr std::uint64_t kChunkBytes = ArrayBuffer::kChunkBytes;

  struct Chunk {
    std::uint64_t number = UINT64_MAX;
    std::size_t size = 0;
    std::vector<char> bytes;
  };

  void fill(Chunk& chunk, std::uint64_t number);

  std::string path_;
  Element element_;
  std::uint64_t size_bytes_;
  Read read_;
  std::vector<Chunk> cache_ = std::vector<Chunk>(1);
};

/// What a job wrote as a Column.
struct StoredColumn {
  std::string name;
  /// The numbers, or the strings' bytes.
  StoredArray values;
  /// Only for strings.
  std::optional<StoredArray> starts{};

  [[nodiscard]] std::uint64_t size() const { return starts ? starts->size() - 1 : values.size(); }
  [[nodiscard]] std::uint64_t memory_bytes() const {
    return values.memory_bytes() + (starts ? starts->memory_bytes() : 0);
  }
  void widen_cache(std::uint64_t bytes) {
    values.widen_cache(bytes);
    if (starts) starts->widen_cache(bytes);
  }
  /// Starts to bring a row's string into the processor's cache.
  void prefetch(std::uint64_t row) {
    const std::uint64_t start = starts ? starts->at<std::uint64_t>(row) : UINT64_MAX;
    if (start < values.size()) mrmpi::prefetch(values.rest_of_chunk(start).data());
  }
  /// The string in a row. It lasts until the next read, or the next change of `buffer`.
  PaddedView string(std::uint64_t row, PaddedString& buffer);
  /// Writes a row's string or number as Output::write would have.
  void print(std::uint64_t row, TextBuffer& text);
};

}  // namespace mrmpi
