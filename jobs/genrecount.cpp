#include <algorithm>
#include <cstring>
#include <functional>
#include "base/limits.hpp"
#include "mrmpi/job.hpp"
#include "text/csv.hpp"
#include "text/lines.hpp"

namespace {

using mrmpi::CsvColumn;
using mrmpi::PaddedView;

constexpr std::string_view kHeading = "genres";
/// A longer list might not fit in a key.
constexpr std::size_t kLongList = 1024;

/// The last field of `id::title::genres`.
std::optional<PaddedView> last_field(PaddedView line) {
  // memrchr is vectorised, where rfind would go a byte at a time.
  const auto* colon = static_cast<const char*>(memrchr(line.data(), ':', line.size()));
  if (colon == nullptr) return std::nullopt;
  const std::size_t last = line.substr(0, colon + 1 - line.data()).rfind("::");
  if (last == PaddedView::npos || line.find("::") + 2 > last) return std::nullopt;
  return line.substr(last + 2);
}

/// A number is some other table's field, such as a rating's time; and no key may hold a tab.
bool lists_genres(PaddedView field) {
  const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
  return field.empty() || (!std::all_of(field.begin(), field.end(), is_digit) &&
                           field.find('\t') == PaddedView::npos);
}

class GenreCount : public mrmpi::Job<std::string, std::uint64_t> {
  void configure(Setup& setup) override {
    map_only_ = setup.map_only;
    setup.record_cost += 3;  // A CSV cell and the list of genres are copied.
    setup.combine_with(std::plus());
    // Movies share few lists of genres, so whole lists are counted, and parted once for each split.
    setup.combines_splits = true;
    setup.split_bytes = 16 * mrmpi::kMiB;
    setup.slicing = mrmpi::Slicing::between_keys;
    setup.keep_whole = [](std::string_view head) { return CsvColumn::has_header(head, kHeading); };
    setup.skip_advice =
        "Each line should be id::title::Genre|Genre, as in movies.dat, or a row of a CSV file "
        "whose header has a genres column";
  }

  [[gnu::flatten]] void map(const Record& line, Emitter& out) override {
    if (table_) {
      map_row(line, out);
    } else if (const std::optional<PaddedView> field = last_field(line.text)) {
      if (!count(*field, out)) out.skip(line);
    } else if (!mrmpi::is_blank(line.text)) {
      if (line.offset < mrmpi::kHeadBytes) table_ = CsvColumn::from_header(line.text, kHeading);
      if (!table_) out.skip(line);
    }
  }

  [[gnu::noinline]] void map_row(const Record& line, Emitter& out) {
    if (mrmpi::is_blank(line.text)) return;
    if (table_->open_lines() == 0) row_start_.offset = line.offset;
    const std::optional<CsvColumn::Row> row = table_->read(line.text);
    if (!row) return;
    // Joined files repeat their header.
    if (row->cell && CsvColumn::is_heading(*row->cell, kHeading)) return;
    if (!row->cell || !count(*row->cell, out)) skip_row(row->lines, out);
  }

  void finish_split(Emitter& out) override {
    if (table_) skip_row(table_->open_lines(), out);
    table_.reset();
  }

  void skip_row(std::uint64_t lines, Emitter& out) const {
    while (lines-- > 0) out.skip(row_start_);
  }

  bool count(PaddedView list, Emitter& out) const {
    if (!lists_genres(mrmpi::trim(list))) return false;
    map_only_ || list.size() > kLongList ? emit_genres(list, 1, out) : out.emit(list, 1);
    return true;
  }

  void combine_split(Pairs& lists, Emitter& out) override {
    lists.for_each([&](Key list, Values& movies) { emit_genres(list, movies.sum(), out); });
  }

  static void emit_genres(PaddedView list, std::uint64_t movies, Emitter& out) {
    for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
      end = std::min(list.find('|', start), list.size());
      const PaddedView genre = mrmpi::trim(list.substr(start, end - start));
      if (!genre.empty()) out.emit(genre, movies);
    }
  }

  void reduce(Key genre, Values& counts, Output& out) override { out.write(genre, counts.sum()); }

  bool map_only_ = false;

  /// Set once this split has shown a CSV header.
  std::optional<CsvColumn> table_;
  Record row_start_;
};

MRMPI_JOB("genrecount", "Count the movies in each genre of a MovieLens file", GenreCount);

}  // namespace
