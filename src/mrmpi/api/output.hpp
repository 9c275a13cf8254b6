#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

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
         std::span<const Tally> tallies, TextBuffer& text)
      : Context(context),
        part_(part),
        groups_(groups),
        shared_(shared),
        tallies_(tallies),
        text_(text) {}

  /// Writes the line "key<TAB>value".
  template <class K, class V>
  void write(const K& key, const V& value) {
    text_ << key << '\t' << value;
    end_line();
  }

  /// For lines in another form, or too long for memory. End each with end_line().
  [[nodiscard]] TextBuffer& text() const { return text_; }
  void end_line() {
    text_ << '\n';
    ++lines_;
  }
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
  std::uint64_t lines_ = 0;
};

}  // namespace mrmpi
