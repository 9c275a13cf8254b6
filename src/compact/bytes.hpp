#pragma once

// Numbers and strings as the compact index stores them. docs/index-format.md has the byte layout of
// all that this folder reads and writes.

#include <cstdint>
#include <string>

#include "mrmpi/detail/padded.hpp"

namespace mrmpi::compact {

/// Throws the Error for bytes that pass their checksum, but that no job would write.
[[noreturn]] void fail_malformed();

inline void require(bool holds) {
  if (!holds) [[unlikely]] {
    fail_malformed();
  }
}

inline void append_varint(PaddedString& out, std::uint64_t number) {
  const std::size_t at = out.size();
  char* const start = out.resize(at + kVarintRoom);
  out.resize(static_cast<std::size_t>(put_varint(start + at, number) - start));
}

template <class T>
void append_fixed(PaddedString& out, const T& value) {
  out.append({reinterpret_cast<const char*>(&value), sizeof value});
}

/// A varint for its size, and then the bytes.
inline void append_string(PaddedString& out, std::string_view text) {
  append_varint(out, text.size());
  out.append(text);
}

/// A letter and a big-endian number, so that keys with one letter sort as their numbers do.
inline std::string numbered_key(char letter, std::uint64_t number) {
  std::string key(1 + sizeof number, letter);
  store(&key[1], __builtin_bswap64(number));
  return key;
}

inline std::uint64_t number_in_key(std::string_view key) {
  require(key.size() > sizeof(std::uint64_t));
  return __builtin_bswap64(load<std::uint64_t>(&key[1]));
}

/// Reads from front to back, and throws rather than pass the end.
class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(PaddedView bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

  [[nodiscard]] bool empty() const { return at_ == end_; }
  [[nodiscard]] PaddedView rest() const { return {at_, static_cast<std::size_t>(end_ - at_)}; }

  PaddedView bytes(std::uint64_t count) {
    require(count <= rest().size());
    at_ += count;
    return {at_ - count, count};
  }
  template <class T>
  T fixed() {
    return load<T>(bytes(sizeof(T)).data());
  }
  std::uint64_t varint() {
    const std::uint64_t number = take_small_varint(at_);
    require(at_ <= end_);
    return number;
  }
  PaddedView string() { return bytes(varint()); }
  /// Replaces all of `text` but its first `shared` bytes by the next `count`.
  void front_coded(PaddedString& text, std::uint64_t shared, std::uint64_t count) {
    require(shared <= text.size());
    const PaddedView rest = bytes(count);
    copy_padded<32>(rest, text.resize(shared + count) + shared);
  }

 private:
  const char* at_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace mrmpi::compact
