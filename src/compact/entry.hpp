#pragma once

// Each file of the compact index is a table: entries in the order of their keys, which may repeat.
// An entry has a short head, which lies among the keys, and up to three bodies, which lie apart.

#include <array>
#include <cstdint>

#include "compact/bytes.hpp"

namespace mrmpi::compact {

class Table;

/// The most entries in one page of a table's keys.
inline constexpr std::size_t kPageEntries = 32;

struct Body {
  /// Null for bytes that were made in memory, or that lie in a head.
  const Table* table = nullptr;
  /// The body's bytes, whose checksum hasn't been tested. Read them through verified().
  PaddedView unverified;
  std::uint32_t crc = 0;

  /// Returns the bytes, or throws if their checksum is wrong.
  [[nodiscard]] PaddedView verified() const;
};

struct Entry {
  static constexpr std::size_t kMostBodies = 3;

  PaddedView key;
  PaddedView head;
  std::size_t body_count = 0;
  std::array<Body, kMostBodies> bodies{};

  /// Throws unless the entry has a body `i`.
  [[nodiscard]] const Body& body(std::size_t i) const {
    require(i < body_count);
    return bodies[i];
  }
};

/// Takes entries in order: first each body, in any number of pieces, and then the key and the head.
class EntrySink {
 public:
  virtual void append(std::string_view bytes) = 0;
  virtual void end_body() = 0;
  virtual void end_entry(std::string_view key, std::string_view head) = 0;

  void add_body(std::string_view bytes) {
    append(bytes);
    end_body();
  }

 protected:
  ~EntrySink() = default;
};

/// The end of a table. It is as long as kPadding, so all else in the table is padded.
struct Footer {
  static constexpr std::array<char, 8> kMagic = {'m', 'r', 'm', 'p', 'i', 'i', 'd', 'x'};
  static constexpr std::uint64_t kVersion = 1;

  std::array<char, 8> magic = kMagic;
  std::uint64_t version = kVersion;
  std::uint64_t pages = 0;
  std::array<std::uint32_t, 9> unused{};
  /// The checksum of the footer's other bytes.
  std::uint32_t crc = 0;
};
static_assert(sizeof(Footer) == kPadding);

}  // namespace mrmpi::compact
