#include "search/context.hpp"

#include <unicode/utf8.h>

#include <algorithm>
#include <deque>

#include "text/source_lines.hpp"

namespace mrmpi::search {

namespace {

/// The lines of a text that are still needed, joined by spaces.
class Flattened {
 public:
  struct Place {
    std::uint64_t line;
    /// In text().
    std::size_t index;
  };

  void add(const SourceLine& line) {
    if (!lines_.empty()) text_ += ' ';
    lines_.push_back({line.number, line.offset, dropped_ + text_.size()});
    text_ += line.text;
    end_ = line.offset + line.text.size();
  }
  /// `offset` is in the original text, and in one of the lines or at its end.
  [[nodiscard]] Place locate(std::uint64_t offset) const {
    const Line& line = std::ranges::upper_bound(lines_, offset, {}, &Line::offset)[-1];
    return {line.number, line.start + (offset - line.offset) - dropped_};
  }
  /// May drop the lines that end before `index`.
  void drop_before(std::size_t index) {
    if (2 * index < text_.size()) return;
    while (lines_.size() > 1 && lines_[1].start - dropped_ <= index) lines_.pop_front();
    text_.erase(0, lines_[0].start - dropped_);
    dropped_ = lines_[0].start;
  }
  /// Where the last line ends in the original text.
  [[nodiscard]] std::uint64_t end() const { return end_; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  struct Line {
    std::uint64_t number;
    std::uint64_t offset;
    /// In the joined text, before any was dropped.
    std::uint64_t start;
  };

  std::deque<Line> lines_;
  std::string text_;
  std::uint64_t dropped_ = 0;
  std::uint64_t end_ = 0;
};

MatchingLine excerpt(const Flattened& lines, Occurrence occurrence, std::size_t width) {
  const std::string& text = lines.text();
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const Flattened::Place start = lines.locate(occurrence.begin);
  auto begin = static_cast<std::int32_t>(start.index);
  auto end = static_cast<std::int32_t>(lines.locate(occurrence.end).index);
  U8_BACK_N(bytes, 0, begin, static_cast<std::int32_t>(width));
  U8_FWD_N(bytes, end, static_cast<std::int32_t>(text.size()), static_cast<std::int32_t>(width));
  MatchingLine line = {start.line, {text.begin() + begin, text.begin() + end}};
  std::ranges::replace(line.text, '\t', ' ');
  return line;
}

}  // namespace

std::vector<MatchingLine> lines_with(std::span<const Occurrence> found, Stream& text,
                                     std::string_view name) {
  std::vector<MatchingLine> lines;
  std::uint64_t reach = 0;
  read_lines(text, name, [&](const SourceLine& line) {
    for (; !found.empty() && found[0].begin < line.offset + line.text.size();
         found = found.subspan(1))
      reach = std::max(reach, found[0].end);
    if (reach > line.offset && !line.text.empty())
      lines.push_back({line.number, std::string(line.text)});
    return !found.empty() || reach > line.offset + line.text.size();
  });
  return lines;
}

std::vector<MatchingLine> concordance(std::span<const Occurrence> found, Stream& text,
                                      std::string_view name, std::size_t width) {
  const std::size_t most_bytes = U8_MAX_LENGTH * width;
  std::vector<MatchingLine> lines;
  Flattened recent;
  read_lines(text, name, [&](const SourceLine& line) {
    recent.add(line);
    for (; !found.empty() && found[0].end + most_bytes <= recent.end(); found = found.subspan(1))
      lines.push_back(excerpt(recent, found[0], width));
    if (found.empty()) return false;
    const std::size_t needed = recent.locate(std::min(found[0].begin, recent.end())).index;
    recent.drop_before(needed - std::min(needed, most_bytes));
    return true;
  });
  for (const Occurrence last : found) {
    if (last.end <= recent.end()) lines.push_back(excerpt(recent, last, width));
  }
  return lines;
}

}  // namespace mrmpi::search
