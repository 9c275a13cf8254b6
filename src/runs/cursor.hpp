#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "runs/format.hpp"
#include "runs/run.hpp"

namespace mrmpi {

/// A key or subkey as a record has it: without the bytes that it shares with the one before.
struct Suffix {
  std::size_t shared = 0;
  PaddedView rest;

  /// The size of the whole key or subkey.
  [[nodiscard]] std::size_t size() const { return shared + rest.size(); }
  /// The whole text's bytes from `at` on. `at` must lie between `shared` and size().
  [[nodiscard]] PaddedView from(std::size_t at) const {
    return {rest.data() + (at - shared), size() - at};
  }
  /// Rebuilds the whole text in `text`, which must already start with the `shared` bytes.
  void complete(PaddedString& text) const { copy_padded<32>(rest, text.resize(size()) + shared); }
};

/// Reads a segment record by record. What it hands out lasts until the next call of next(), and
/// beyond that unless will_refill().
class Cursor {
 public:
  /// `start` stands in for the record before the segment. Any place from that record up to the
  /// segment's first will do, since it has every byte that those two share.
  Cursor(Segment segment, const Place& start, std::size_t read_bytes);

  /// The memory that a cursor takes.
  static std::uint64_t memory_bytes(std::uint64_t largest_record, std::size_t read_bytes) {
    return read_bytes + 2 * largest_record;
  }

  [[nodiscard]] bool will_refill() const { return next_ >= refill_at_; }
  /// False at the end of the segment.
  bool next() {
    at_ = next_;
    if (will_refill() && !refill()) [[unlikely]] {
      return false;
    }
    const char* in = at_;
    const auto take = [&](std::size_t size) {
      return PaddedView(std::exchange(in, in + size), size);
    };
    const std::uint64_t head = take_small_varint(in);
    const std::uint64_t shared = take_small_varint(in);
    if ((head & 1U) != 0) {
      key_ = {shared, take(head / 2)};
      subkey_ = {0, take(take_small_varint(in))};
    } else {
      key_ = {key_.size(), take(0)};
      subkey_ = {shared, take(head / 2)};
    }
    const std::uint64_t list = take_small_varint(in);
    values_ = take(list / 2);
    // Whether a count follows is hard to predict, so one is read in any case. It is under 2^14.
    const std::uint64_t many = list & 1U;
    const std::uint64_t word = load<std::uint16_t>(in);
    const std::uint64_t extra = ~word & 1U;
    const std::uint64_t count = (word & (0xffU | -extra)) >> (1 + extra);
    count_ = ((count - 1) & -many) + 1;
    next_ = in + many + (many & extra);
    return true;
  }

  /// The record's key. Its `rest` is empty if the record before has the same key; otherwise
  /// subkey() leaves out no bytes.
  [[nodiscard]] const Suffix& key() const { return key_; }
  [[nodiscard]] const Suffix& subkey() const { return subkey_; }
  [[nodiscard]] EncodedValues values() const { return values_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }

  /// The present record's offset in its blob. After the last record, it is the segment's end.
  [[nodiscard]] std::uint64_t offset() const {
    return segment_.begin - static_cast<std::uint64_t>(filled_ - at_);
  }

 private:
  bool refill();

  /// What is not yet in the buffer.
  Segment segment_;
  std::vector<char> buffer_;
  const char* at_;
  const char* next_;
  const char* filled_;
  /// A record that starts before this is whole in the buffer.
  const char* refill_at_;
  Suffix key_;
  Suffix subkey_;
  EncodedValues values_;
  std::uint64_t count_ = 0;
};

/// A Cursor that puts each record's key and subkey together.
class KeyCursor {
 public:
  KeyCursor(Segment segment, const Place& start, std::size_t read_bytes)
      : cursor_(std::move(segment), start, read_bytes), key_(start.key), subkey_(start.subkey) {}

  bool next() {
    if (!cursor_.next()) return false;
    cursor_.key().complete(key_);
    cursor_.subkey().complete(subkey_);
    return true;
  }
  [[nodiscard]] PaddedView key() const { return key_.view(); }
  [[nodiscard]] PaddedView subkey() const { return subkey_.view(); }
  [[nodiscard]] std::uint64_t offset() const { return cursor_.offset(); }

 private:
  Cursor cursor_;
  PaddedString key_;
  PaddedString subkey_;
};

}  // namespace mrmpi
