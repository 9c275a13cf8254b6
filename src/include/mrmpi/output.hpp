#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>

#include "mrmpi/columns.hpp"
#include "mrmpi/context.hpp"
#include "mrmpi/detail/kept.hpp"
#include "mrmpi/detail/pair_format.hpp"
#include "mrmpi/detail/text_buffer.hpp"

namespace mrmpi {

/// What a job gave to Emitter::tally in the split that starts at `begin` of the file `file`.
struct Tally {
  std::uint32_t file = 0;
  std::uint64_t begin = 0;
  std::uint64_t count = 0;

  auto operator<=>(const Tally&) const = default;
  auto packed() { return std::tie(file, begin, count); }
};

/// Where a slice's rows go.
struct Destination {
  TextBuffer& text;
  /// If set, rows are typed and go here, and `text` refuses any.
  Columns* columns = nullptr;
  /// If set, it is called after each row of text, which may then hold line feeds of its own.
  std::function<void()> end_row{};
  /// Where Output::entries writes. It is set only with Settings::writes_tables.
  TextBuffer* entries = nullptr;
  /// If set, rows are pairs for a later step and go here, and `text` refuses any.
  KeptWriter* kept = nullptr;
};

/// The engine's side of an Output.
struct ReduceTask {
  Task& task;
  KeyGroups& groups;
  Destination to;
  std::uint32_t part;
  /// The keys are those of the side table.
  bool is_side;
  /// The keys at the slice's two ends, if a neighbouring slice may have some of their values.
  std::optional<std::string_view> shared_first;
  std::optional<std::string_view> shared_last;
  /// All splits' tallies in input order, as running totals: each count includes those before it.
  std::span<const Tally> tallies;
  std::uint64_t rows = 0;
};

/// Takes a job's reduce output, for one part or one slice of it.
class Output : public Context {
 public:
  explicit Output(ReduceTask& task) : Context(task.task), task_(task), text_(task.to.text) {}

  /// Writes a row in any format: a line with tabs between the fields, or one value in each column.
  template <class First, class... Rest>
  void write(const First& first, const Rest&... rest) {
    if (Columns* typed = columns()) {
      typed->add_row(first, rest...);
      return count_record();
    }
    if constexpr (sizeof...(Rest) == 1) {
      if (keeps_pairs()) return keep(first, rest...);
    }
    text_ << first;
    ((text_ << '\t' << rest), ...);
    end_line();
  }
  /// Whether a pipeline keeps this step's rows, as Data. Each is then a key and a value.
  [[nodiscard]] bool keeps_pairs() const { return task_.to.kept != nullptr; }
  /// Like write(), but the types need no operator<<. Throws unless keeps_pairs().
  template <class K, class V>
  void keep(const K& key, const V& value) {
    if (!keeps_pairs())
      throw Error("the job calls keep(), but its rows go to OUTPUT; call write()");
    task_.to.kept->add(Field(key), Field(value));
    count_record();
  }
  /// Gives the fields of write() their types and names, for formats that have columns. Call it in
  /// start_part(). Otherwise they are "keys", "values", "values2" and so on.
  template <class... Fields>
  void name_columns(const std::array<std::string, sizeof...(Fields)>& names) {
    if (Columns* typed = columns()) typed->declare_row<Fields...>(names);
  }

  /// For lines in another form, or too long for memory. End each with end_line(). A part
  /// that has columns takes none.
  [[nodiscard]] TextBuffer& text() const { return text_; }
  void end_line() {
    text_ << '\n';
    count_record();
    if (task_.to.end_row) task_.to.end_row();
  }

  /// Null unless the part is typed (--format hdf5). Add columns in start_part(), so that empty
  /// parts have them too, and call count_record() for what would have been a line.
  [[nodiscard]] Columns* columns() const { return task_.to.columns; }
  void count_record() { ++task_.rows; }
  /// With Settings::writes_tables: the part's list of entries. Their bodies go to text().
  [[nodiscard]] TextBuffer& entries() const { return *task_.to.entries; }

  [[nodiscard]] std::uint32_t part() const { return task_.part; }
  /// With Slicing::between_subkeys or between_values: whether another rank reduces earlier, or
  /// later, values of the present key. Its text then goes right before, or after, this one's.
  [[nodiscard]] bool key_began_earlier() const { return task_.shared_first == task_.groups.key(); }
  [[nodiscard]] bool key_ends_later() const { return task_.shared_last == task_.groups.key(); }

  /// The sum of Emitter::tally over the splits of a file that precede the one at `split_begin`.
  [[nodiscard]] std::uint64_t tally_before(const InputFile& file, std::uint64_t split_begin) const {
    return tally_in_input_before(file.index, split_begin) - tally_in_input_before(file.index, 0);
  }
  /// Like tally_before(), but it also counts all splits of the earlier files. `file` is an
  /// InputFile::index.
  [[nodiscard]] std::uint64_t tally_in_input_before(std::uint32_t file,
                                                    std::uint64_t split_begin) const {
    const auto after = std::ranges::lower_bound(task_.tallies, Tally{file, split_begin});
    return after != task_.tallies.begin() ? after[-1].count : 0;
  }

 private:
  ReduceTask& task_;
  TextBuffer& text_;
};

}  // namespace mrmpi
