#include <algorithm>
#include <functional>

#include "documents/fields.hpp"
#include "documents/table.hpp"
#include "genrecount/genre_list.hpp"
#include "mrmpi/job.hpp"
#include "text/lines.hpp"

namespace mrmpi {
namespace {

/// A longer list of genres might not fit in a key, so it is parted at once.
constexpr std::size_t kLongList = 1024;

class GenreCount : public Job<std::string, std::uint64_t> {
  void configure(Setup& setup) override {
    map_only_ = setup.map_only;
    setup.record_cost += 3;  // A cell and the list of genres are copied.
    setup.combine_with(std::plus());
    // Movies share few lists of genres, so whole lists are counted, and parted once for each split.
    setup.combines_splits = true;
    setup.split_bytes = 16 * kMiB;
    setup.slicing = Slicing::between_keys;
    setup.records = Records::line_blocks;
    setup.headings = headings_;
    setup.form_of = [this](std::string_view /*name*/, std::string_view head) {
      const PaddedString padded(head);
      return Table(padded.view(), headings_).is_recognised() ? FileForm::table : FileForm::text;
    };
    setup.skip_advice =
        "Each line should be id::title::Genre|Genre, as in movies.dat, or a line of u.item, or a "
        "row of a table whose header has a genres column";
  }

  void start_split(Emitter& out) override {
    table_.reset();
    if (out.split().file.form != FileForm::table) return;
    table_ = std::make_unique<Table>(out.split().header, headings_);
    column_ = table_->find_column(headings_).value();
  }

  /// One scan of a block finds its lines and their last fields, where a search of each line would
  /// take three calls.
  [[gnu::flatten]] void map(const Record& block, Emitter& out) override {
    if (table_) return map_row(block, block.text, out);

    const PaddedView text = block.text;
    const bool has_tabs = text.find('\t') != text.npos;
    std::size_t start = 0;
    // The ends of the line's first :: and its last.
    std::size_t first = SIZE_MAX;
    std::size_t last = 0;
    const auto end_line = [&](std::size_t end) {
      const Record line = {{text.data() + start, end - start}, block.file, block.offset + start};
      if (last > first && last - first >= 2) [[likely]] {
        count(line, {text.data() + last, end - last}, has_tabs, out);
      } else if (end > start) {
        map_other_line(line, out);
      }
      start = end + 1;
      first = SIZE_MAX;
    };
    for (std::size_t window = 0; window < text.size(); window += kWindowBytes) {
      for (const std::uint32_t offset : find_line_ends_and_pairs(text, window, ':', stops_)) {
        const std::size_t at = window + offset;
        if (text[at] != ':') {
          end_line(at);
        } else {
          last = at + 1;
          first = std::min(first, last);
        }
      }
    }
    end_line(text.size());
  }

  [[gnu::noinline]] void map_other_line(Record line, Emitter& out) {
    if (read_genre_flags(line.text, flagged_))
      return count(line, flagged_.view(), /*may_have_tabs=*/false, out);
    if (!is_blank(without_bom(line.text))) out.skip(line, "it has fewer than two ::");
  }

  [[gnu::noinline]] void map_row(const Record& record, PaddedView row, Emitter& out) {
    // IMDb's tables have no quoting, and two of their titles may seem to quote all between them.
    if (table_->count_unquoted_rows(row) > 0) {
      for (const PaddedView line : lines_.split(row)) map_row(record, line, out);
      return;
    }
    const Table::Row kind = table_->read(row);
    if (kind == Table::Row::blank) return;
    if (kind != Table::Row::cells || table_->cells().size() <= column_)
      return out.skip(record, table_->fault());
    const PaddedView list = table_->cells()[column_];
    if (list.find_first_of("\r\n") != list.npos)
      return out.skip(record, "its genres hold a line break");
    count(record, list, /*may_have_tabs=*/true, out);
  }

  void count(const Record& line, PaddedView list, bool may_have_tabs, Emitter& out) const {
    // A number is some other table's field, such as a rating's time; and no key may hold a tab.
    list = trim(list);
    if (is_all_digits(list)) return out.skip(line, "its last field is a number");
    if (may_have_tabs && list.find('\t') != list.npos)
      return out.skip(line, "its genres hold a tab");
    map_only_ || list.size() > kLongList ? emit_genres(list, 1, out) : out.emit(list, 1);
  }

  void combine_split(Pairs& lists, Emitter& out) override {
    lists.for_each([&](Key list, Values& movies) { emit_genres(list, movies.sum(), out); });
  }

  [[gnu::noinline]] void emit_genres(PaddedView list, std::uint64_t movies, Emitter& out) const {
    if (names_any(list, headings_)) return;  // the header of a movies.dat
    for_each_genre(list, [&](PaddedView genre) { out.emit(genre, movies); });
  }

  void reduce(Key genre, Values& counts, Output& out) override { out.write(genre, counts.sum()); }

  std::vector<std::string> headings_ = {"genres", "genre"};
  bool map_only_ = false;
  /// Set if the split is of a table, which has the genres in `column_`.
  std::unique_ptr<Table> table_;
  std::size_t column_ = 0;
  OffsetBuffer stops_;
  LineSplitter lines_;
  PaddedString flagged_;
};

MRMPI_JOB("genrecount", "Count the movies in each genre of a MovieLens file", GenreCount);

}  // namespace
}  // namespace mrmpi
