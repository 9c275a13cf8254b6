#pragma once

#include <cstdint>

#include "mrmpi/runs/format.hpp"
#include "mrmpi/runs/run.hpp"

namespace mrmpi {

/// Encodes a run from records given in order, and applies the combiner.
class RunWriter {
 public:
  /// The run is kept in the store of `list`, and marked as densely as its runs are.
  RunWriter(const RecordFormat& format, const RunList& list);

  /// `key` has its partition's prefix, and must last until its first values have been added.
  void start_key(PaddedView key) {
    next_key_ = key;
    key_is_new_ = true;
  }

  /// Adds `first`, and then whatever `next(value)` yields until it returns false.
  template <class Next>
  void add(PaddedView subkey, std::uint64_t first, Next next) {
    std::uint64_t value = first;
    if (format_.combine_numbers) {
      for (std::uint64_t more = 0; next(more);) value = format_.combine_numbers(value, more);
      write_record(subkey, put_difference(list_.data(), value), 1);
      return;
    }
    for (bool more = true; more;) {
      char* out = list_.data();
      std::uint64_t previous = 0;
      std::uint64_t count = 0;
      do {
        out = put_difference(out, value - previous);
        previous = value;
        ++count;
      } while ((more = next(value)) && out < list_.data() + kListBytes);
      write_record(subkey, out, count);
    }
  }

  template <class Next>
  void add(PaddedView subkey, PaddedView first, Next next) {
    PaddedView value = first;
    if (StringCombiner* combiner = format_.combine_strings.get()) {
      combiner->start(value);
      while (next(value)) combiner->add(value);
      write_record(subkey, put_string(list_.data(), combiner->total()), 1);
      return;
    }
    for (bool more = true; more;) {
      char* out = list_.data();
      std::uint64_t count = 0;
      do {
        out = put_string(out, value);
        ++count;
      } while ((more = next(value)) && out < list_.data() + kListBytes);
      write_record(subkey, out, count);
    }
  }

  [[nodiscard]] std::uint64_t values() const { return run_.values; }
  Run finish();

 private:
  static constexpr std::size_t kListBytes = 4 * kKiB;

  static char* put_difference(char* out, std::uint64_t difference) {
    return put_varint(out, (difference << 1U) ^ -(difference >> 63U));
  }
  /// May move the list.
  char* put_string(char* out, PaddedView value);
  /// Writes the list, which ends at `list_end`.
  void write_record(PaddedView subkey, const char* list_end, std::uint64_t count);
  void add_mark(PaddedView subkey);
  void make_room(std::size_t bytes);

  const RecordFormat& format_;
  Run run_;
  std::vector<char> list_;
  std::vector<char> buffer_;
  std::size_t buffered_ = 0;
  PaddedView next_key_;
  bool key_is_new_ = false;
  PaddedString key_;
  PaddedString subkey_;
  std::size_t most_marks_;
  std::uint64_t mark_spacing_;
  /// Since the last mark.
  std::uint64_t weight_;
};

}  // namespace mrmpi
