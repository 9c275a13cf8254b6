#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "mrmpi/api/columns.hpp"
#include "mrmpi/api/context.hpp"
#include "mrmpi/map/map_facts.hpp"
#include "mrmpi/output/text_buffer.hpp"
#include "mrmpi/runs/groups.hpp"

namespace mrmpi {

/// Takes a job's reduce output, for one part or one slice of it.
class Output : public Context {
 public:
  /// Keys of a slice, as runs have them, that it shares with its neighbours. Empty for none.
  struct SharedKeys {
    std::string_view first;
    std::string_view last;
  };

  /// `tallies` are sorted, and each count includes those before it in its file.
  Output(const Context& context, std::uint32_t part, const Groups& groups, SharedKeys shared,
         std::span<const Tally> tallies, TextBuffer& text, Columns* columns)
      : Context(context),
        part_(part),
        groups_(groups),
        shared_(shared),
        tallies_(tallies),
        text_(text),
        columns_(columns) {}

  /// Writes the line "key<TAB>value", or a row of the columns "keys" and "values".
  template <class K, class V>
  void write(const K& key, const V& value) {
    if (columns_ != nullptr) {
      columns_->add_pair(key, value);
      return count_record();
    }
    text_ << key << '\t' << value;
    end_line();
  }

  /// For lines in another form, or too long for memory. End each with end_line(). A part
  /// that has columns takes none.
  [[nodiscard]] TextBuffer& text() const { return text_; }
  void end_line() {
    text_ << '\n';
    count_record();
  }

  /// Null unless the part is typed (--format hdf5). Add columns in start_part(), so that empty
  /// parts have them too, and call count_record() for what would have been a line.
  [[nodiscard]] Columns* columns() const { return columns_; }
  void count_record() { ++lines_; }
  [[nodiscard]] std::uint64_t lines() const { return lines_; }

  [[nodiscard]] std::uint32_t part() const { return part_; }

  /// With Slicing::between_subkeys or between_values: whether another rank reduces earlier, or
  /// later, values of the present key. Its text then goes right before, or after, this one's.
  [[nodiscard]] bool key_began_earlier() const { return groups_.run_key() == shared_.first; }
  [[nodiscard]] bool key_ends_later() const { return groups_.run_key() == shared_.last; }

  /// The sum of Emitter::tally over the splits of a file that precede the one at `split_begin`.
  [[nodiscard]] std::uint64_t tally_before(const InputFile& file, std::uint64_t split_begin) const {
    const auto after =
        std::lower_bound(tallies_.begin(), tallies_.end(), Tally{{file.index, split_begin}});
    return after != tallies_.begin() && after[-1].split.file == file.index ? after[-1].count : 0;
  }

 private:
  std::uint32_t part_;
  const Groups& groups_;
  SharedKeys shared_;
  std::span<const Tally> tallies_;
  TextBuffer& text_;
  Columns* columns_;
  std::uint64_t lines_ = 0;
};

}  // namespace mrmpi
