#pragma once

#include <cstdint>
#include <optional>

#include "runs/format.hpp"
#include "runs/run.hpp"

namespace mrmpi {

/// Encodes a run from records given in order, and applies the combiner.
class RunWriter {
 public:
  /// The run is kept in the store of `list`, and marked as densely as its runs are.
  RunWriter(const PairFormat& format, const RunList& list);

  /// Call it before the first key, and wherever the partition changes.
  void start_partition(std::string prefix);
  /// Starts a key, whose bytes must stay valid until the next call. `shared` must be exactly the
  /// length of its common prefix with the partition's previous key, or 0 for the first.
  void start_key(PaddedView key, std::size_t shared) {
    key_ = key;
    key_shared_ = shared;
    key_is_new_ = true;
  }

  void add_one(PaddedView subkey, std::uint64_t value) {
    end_record(put_difference(start_record(subkey), value), 1);
  }
  /// Adds `first`, and then whatever `next(value)` yields until it returns false.
  template <class Next>
  void add(PaddedView subkey, std::uint64_t first, Next next) {
    std::uint64_t value = first;
    if (format_.combine_numbers) {
      for (std::uint64_t more = 0; next(more);) value = format_.combine_numbers(value, more);
      return add_one(subkey, value);
    }
    for (bool more = true; more;) {
      char* out = start_record(subkey);
      const char* const full = out + kListBytes;
      std::uint64_t previous = 0;
      std::uint64_t count = 0;
      do {
        out = put_difference(out, value - previous);
        previous = value;
        ++count;
      } while ((more = next(value)) && out < full);
      end_record(out, count);
    }
  }

  template <class Next>
  void add(PaddedView subkey, PaddedView first, Next next) {
    PaddedView value = first;
    if (StringCombiner* combiner = format_.combine_strings.get()) {
      combiner->start(value);
      while (next(value)) combiner->add(value);
      end_record(put_string(start_record(subkey), combiner->total()), 1);
      return;
    }
    for (bool more = true; more;) {
      char* out = start_record(subkey);
      std::uint64_t count = 0;
      do {
        out = put_string(out, value);
        ++count;
      } while ((more = next(value)) && out < list_ + kListBytes);
      end_record(out, count);
    }
  }

  [[nodiscard]] std::uint64_t values() const { return run_.values; }
  Run finish();

 private:
  static constexpr std::size_t kListBytes = 4 * kKiB;
  static constexpr std::size_t kMostHeaderBytes = 5 * kVarintRoom;
  /// Reducing a value takes about as long as handling this many bytes.
  static constexpr std::uint64_t kValueWeight = 16;

  static char* put_difference(char* out, std::uint64_t difference) {
    return put_varint(out, (difference << 1U) ^ -(difference >> 63U));
  }
  /// Writes a string value at `out`, and returns its end. It may move the present record, so other
  /// pointers into that become invalid.
  char* put_string(char* out, PaddedView value) {
    return copy_padded<32>(value, put_small_varint(room_at(out, value.size()), value.size()));
  }

  char* put_key(char* out) const {
    const std::size_t rest = key_.size() - key_shared_;
    out = put_small_varint(put_small_varint(out, 2 * rest + 1), prefix_.size() + key_shared_);
    return copy_padded<32>({key_.data() + key_shared_, rest}, out);
  }
  /// A partition's first key also has the bytes in which its prefix differs from the last.
  char* put_first_key(char* out);

  /// Writes all that precedes the list, and returns where that starts. It has room for kListBytes
  /// and one more number.
  char* start_record(PaddedView subkey) {
    full_bytes_ = prefix_.size() + key_.size() + subkey.size();
    char* out = room_at(record_, full_bytes_ + kListBytes);
    if (key_is_new_) {
      out = put_small_varint(prefix_shared_ ? put_first_key(out) : put_key(out), subkey.size());
      if (format_.subkeys) out = copy_padded<32>(subkey, out);
    } else {
      const std::size_t shared = common_prefix(subkey, subkey_.view());
      const std::size_t rest = subkey.size() - shared;
      out = put_small_varint(put_small_varint(out, 2 * rest), shared);
      out = copy_padded<32>({subkey.data() + shared, rest}, out);
    }
    if (format_.subkeys) subkey_.assign(subkey);
    return list_ = out + 1;  // The list's head mostly takes one byte.
  }

  void end_record(char* list_end, std::uint64_t count) {
    const auto size = static_cast<std::size_t>(list_end - list_);
    const std::uint64_t head = 2 * size + (count > 1 ? 1 : 0);
    if (head >= 128) [[unlikely]] {
      list_end = widen_head(head);
    } else {
      put_small_varint(list_ - 1, head);
    }
    const std::uint64_t weight =
        count * kValueWeight + (format_.numbers ? 0 : size) + (key_is_new_ ? key_.size() / 2 : 0);
    if (weight_ + weight > mark_spacing_) [[unlikely]] {
      add_mark();
    }
    weight_ += weight;
    run_.values += count;
    run_.largest_record = std::max(run_.largest_record, kMostHeaderBytes + full_bytes_ + size);
    key_is_new_ = false;
    const auto count_bytes = put_small_varint(list_end, count) - list_end;
    record_ = list_end + (count_bytes & -static_cast<std::ptrdiff_t>(head & 1U));
  }

  /// Makes room for `bytes` at `out`, within the present record, and returns where that now is.
  char* room_at(char* out, std::size_t bytes) {
    const std::size_t needed = bytes + kMostHeaderBytes + 2 * kPadding;
    return static_cast<std::size_t>(buffer_end_ - out) >= needed ? out : move_record(out, needed);
  }
  char* move_record(char* out, std::size_t needed);
  /// Moves the list up to make room for a longer head, and returns its new end.
  char* widen_head(std::uint64_t head);
  void add_mark();

  const PairFormat& format_;
  Run run_;
  std::vector<char> buffer_;
  char* buffer_end_;
  /// The starts of the present record and of its list.
  char* record_;
  char* list_;
  /// The full size of the present record's key and subkey, with the partition's prefix.
  std::size_t full_bytes_ = 0;
  std::string prefix_;
  /// Until the partition has a record: the bytes that its prefix shares with the one before.
  std::optional<std::size_t> prefix_shared_;
  PaddedView key_;
  std::size_t key_shared_ = 0;
  bool key_is_new_ = false;
  PaddedString subkey_;
  std::size_t most_marks_;
  std::uint64_t mark_spacing_;
  /// The weight of the records since the last mark.
  std::uint64_t weight_;
};

}  // namespace mrmpi
