#include "sources/row_source.hpp"

#include <fmt/format.h>

#include "runs/cursor.hpp"
#include "text/lines.hpp"

namespace mrmpi {

class RowSource::Reader final : public SplitReader {
 public:
  Reader(const RowSource& source, ReadLimits limits, std::function<void()> poll)
      : source_(source), limits_(limits), poll_(std::move(poll)) {}

  Split open(std::uint64_t number) override {
    const Chunk& chunk = source_.access_.kept().chunks[number];
    cursor_ = std::make_unique<Cursor>(source_.access_.segment(number, poll_), Place(), 64 * kKiB);
    text_.clear();
    lent_ = 0;
    offset_ = source_.offsets_[number];
    end_ = {.following = number + 1};
    const InputFile file = source_.parts_[chunk.partition];
    const std::uint64_t end = offset_ + chunk.size;
    return {file, offset_, end == file.size ? UINT64_MAX : end, number};
  }

  std::optional<RecordBlock> next() override {
    const std::size_t kept = text_.size() - lent_;
    char* const start = text_.resize(text_.size());
    std::memmove(text_.resize(kept), start + lent_, kept);
    offset_ += std::exchange(lent_, 0);

    row_ends_.clear();
    while ((lent_ == 0 || text_.size() < limits_.block_bytes) && cursor_->next()) add_piece();
    if (lent_ == 0) return std::nullopt;
    end_.lines += row_ends_.size();

    const PaddedView text = text_.view().substr(0, lent_);
    records_ = {text};
    if (source_.settings_.records == Records::lines) {
      records_.clear();
      for (std::size_t begin = 0; const std::size_t end : row_ends_) {
        records_.push_back(text.substr(begin, end - 1 - begin));
        end_.blank_lines += is_blank(records_.back()) ? 1 : 0;
        begin = end;
      }
    }
    return RecordBlock{records_, text, offset_, text.size()};
  }

  End close() override { return end_; }

 private:
  /// Adds the cursor's piece to the text, and moves `lent_` to the last place where a block may
  /// end.
  void add_piece() {
    const PaddedView piece = ValueList(cursor_->values()).take_string();
    const std::size_t before = text_.size();
    text_.append(piece.substr(0, piece.size() - 1));
    const bool ends_row = piece.back() == '\1';
    std::size_t cut = text_.size();
    if (source_.settings_.records == Records::word_blocks && !ends_row) {
      while (cut > before && !source_.settings_.separators.contains(text_.view()[cut - 1])) --cut;
      if (cut > before) lent_ = cut;
    }
    if (text_.size() - lent_ > limits_.record_bytes + 1) {
      throw Error(fmt::format("a row of the step before is longer than the limit of {}",
                              format_size(limits_.record_bytes)));
    }
    if (ends_row) row_ends_.push_back(lent_ = cut);
  }

  const RowSource& source_;
  ReadLimits limits_;
  std::function<void()> poll_;

  std::unique_ptr<Cursor> cursor_;
  /// It starts at `offset_` of the part, and its first `lent_` bytes are the present block.
  PaddedString text_;
  std::size_t lent_ = 0;
  std::uint64_t offset_ = 0;
  std::vector<std::size_t> row_ends_;
  std::vector<PaddedView> records_;
  End end_;
};

RowSource::RowSource(const Settings& settings, const Kept& rows)
    : settings_(settings), access_(rows), parts_(rows) {
  std::vector<std::uint64_t> sizes(rows.parts);
  for (const Chunk& chunk : rows.chunks) {
    offsets_.push_back(std::exchange(sizes[chunk.partition], sizes[chunk.partition] + chunk.size));
  }
}

std::vector<Bundle> RowSource::bundles(std::uint64_t /*wanted*/) const {
  std::vector<Bundle> bundles;
  for (std::uint64_t number = 0; const Chunk& chunk : access_.kept().chunks) {
    const std::optional<std::size_t> home = access_.kept().home_of(chunk);
    if (bundles.empty() || !home || bundles.back().home != home) {
      bundles.push_back({.splits = {number}, .is_stream = home.has_value(), .home = home});
    }
    bundles.back().splits.end = ++number;
    bundles.back().weight = bundles.back().bytes += chunk.size;
  }
  return bundles;
}

std::unique_ptr<SplitReader> RowSource::reader(ReadLimits limits,
                                               std::function<void()> poll) const {
  return std::make_unique<Reader>(*this, limits, std::move(poll));
}

}  // namespace mrmpi
