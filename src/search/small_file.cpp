#include "search/small_file.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/utf8.hpp"
#include "mrmpi/detail/error.hpp"
#include "text/lines.hpp"
#include "text/source_lines.hpp"

namespace mrmpi::search {

SmallFile::SmallFile(std::string path) : path_(std::move(path)) {
  if (std::error_code absent; std::filesystem::is_other(path_, absent))
    throw Error(printable(path_) + " is a pipe or a device; save its text in a file");
  read_lines(path_, [&](const SourceLine& line) {
    text_.append(line.text);
    text_.append("\n");
    return true;
  });
}

std::vector<PaddedView> SmallFile::lines() const {
  LineSplitter splitter;
  const std::span<const PaddedView> all = splitter.split(text());
  return {all.begin(), all.end()};
}

std::optional<Table> SmallFile::table(std::size_t least_columns) const {
  Table found(text().substr(0, kHeaderReach), query_id_headings(), text().size() <= kHeaderReach);
  // A first line with a tab inside is the header or a record, whatever commas the text has.
  const PaddedView first = trim(trim(text()).substr(0, trim(text()).find('\n')));
  const bool is_plausible = first.find('\t') == PaddedView::npos ||
                            (found.separator() == '\t' && found.header().begin() <= first.begin());
  if (found.is_recognised() && found.columns().size() >= least_columns && is_plausible)
    return found;
  return std::nullopt;
}

std::vector<PaddedView> SmallFile::records(Framer& framer, const char* start) const {
  std::vector<PaddedView> found;
  framer.cut(text().substr(static_cast<std::size_t>(start - text().data())), /*is_last=*/true,
             UINT64_MAX, found);
  return found;
}

void SmallFile::read(const std::vector<PaddedView>& records,
                     const std::function<void(PaddedView)>& use) const {
  for (const PaddedView record : records) {
    try {
      if (!is_clean_utf8(record)) {
        throw Error(
            fmt::format("{} is not UTF-8 text; save the file as UTF-8", printable(record, 60)));
      }
      use(without_bom(record));
    } catch (const Error& error) {
      throw Error(
          fmt::format("line {} of {}: {}", line_of(record), printable(path_), error.what()));
    }
  }
}

std::size_t SmallFile::line_of(PaddedView record) const {
  return 1 + static_cast<std::size_t>(std::count(text().data(), record.data(), '\n'));
}

const std::vector<std::string>& query_id_headings() {
  static const std::vector<std::string> headings = {"id", "_id", "qid", "query_id", "query-id"};
  return headings;
}

}  // namespace mrmpi::search
