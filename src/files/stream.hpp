#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace mrmpi {

class File;

/// Bytes that are read once, from first to last.
class Stream {
 public:
  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  /// Fills `into` and returns the count. That is short only at the end, and by then every checksum
  /// has been verified.
  virtual std::size_t read(std::span<char> into) = 0;
  /// Passes over `count` bytes, fewer only at the end, and returns how many.
  virtual std::uint64_t skip(std::uint64_t count);

  /// read(), into a new string.
  std::string take(std::size_t count);
};

/// Throws an Error for a file that is truncated or corrupt.
[[noreturn]] void fail_damaged(std::string_view path, std::string_view fault);

using OnDamage = void (*)(std::string_view path, std::string_view fault);

/// What the streams of one reader share. It outlives them.
struct ReadContext {
  /// Called between steps of work; may throw.
  std::function<void()> poll = [] {};
  /// Throws for compressed data that is truncated or corrupt.
  OnDamage on_damage = fail_damaged;
  /// --memory, or 0 for no bound. The table and the decoders get half of it.
  std::uint64_t memory_bytes = 0;
  std::uint64_t table_bytes = 0;
  /// The most that the open decoders may hold together. It is set once the input has been listed.
  std::uint64_t decoder_limit_bytes = UINT64_MAX;
  /// What the open decoders hold now, and the most that they have held.
  std::uint64_t decoder_bytes = 0;
  std::uint64_t peak_decoder_bytes = 0;
  /// Bytes read so far, counted as they are stored on disk.
  std::uint64_t bytes_read = 0;
  /// The copy of unpacked text that was read last. It is kept open for the next stream.
  std::shared_ptr<const File> last_copy{};

  [[nodiscard]] bool fits() const {
    return memory_bytes == 0 || table_bytes + decoder_bytes <= memory_bytes / 2;
  }
  /// Throws an Error which says that `subject` doesn't fit, and what --memory would do.
  [[noreturn]] void refuse_memory(std::string_view subject) const;
};

/// `size` bytes of `file` from `offset`. If the file has fewer, it has shrunk, which is an error.
std::unique_ptr<Stream> read_range(std::shared_ptr<const File> file, std::uint64_t offset,
                                   std::uint64_t size, ReadContext& context);

/// Passes on the bytes of `source`. At their end it calls `on_damage`, unless their checksum() is
/// `sum` and their count is `size`.
std::unique_ptr<Stream> verify(std::unique_ptr<Stream> source, std::uint32_t sum,
                               std::uint64_t size, std::string_view path, OnDamage on_damage);

std::unique_ptr<Stream> stream_of(std::string bytes);
std::unique_ptr<Stream> join(std::unique_ptr<Stream> first, std::unique_ptr<Stream> second);

}  // namespace mrmpi
