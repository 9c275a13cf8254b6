#include "sources/row_source.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "cluster/world.hpp"
#include "core/row_run.hpp"
#include "runs/cursor.hpp"
#include "text/lines.hpp"

namespace mrmpi {

class RowSource::Reader final : public SplitReader {
 public:
  Reader(const RowSource& source, ReadLimits limits) : source_(source), limits_(limits) {}

  Split open(std::uint64_t number) override {
    const Known& known = source_.splits_[number];
    cursor_ = std::make_unique<Cursor>(source_.segments_[known.segment], Place(), 64 * kKiB);
    text_.clear();
    lent_ = 0;
    offset_ = known.offset;
    end_ = {.following = number + 1};
    const InputFile file = source_[known.part];
    const std::uint64_t end = known.offset + known.text_bytes;
    return {file, known.offset, end == file.size ? UINT64_MAX : end, number};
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
  std::unique_ptr<Cursor> cursor_;
  /// It starts at `offset_` of the part, and its first `lent_` bytes are the present block.
  PaddedString text_;
  std::size_t lent_ = 0;
  std::uint64_t offset_ = 0;
  std::vector<std::size_t> row_ends_;
  std::vector<PaddedView> records_;
  End end_;
};

RowSource::RowSource(World& world, const Settings& settings, std::uint32_t parts,
                     std::span<const WrittenSlice> slices, const std::shared_ptr<Blob>& kept,
                     PageStore& store, const std::filesystem::path& folder)
    : settings_(settings) {
  for (const WrittenSlice& slice : slices) {
    if (slice.partition == parts) continue;  // the side table
    std::shared_ptr<Blob> blob = kept;
    if (!slice.extents.empty()) {
      blob = std::make_shared<Blob>(store);
      blob->move_to(folder / slice.extents[0].name, 0, slice.extents[0].size);
    }
    for (const RowRun& run : unpack<std::vector<RowRun>>(slice.details)) {
      splits_.push_back(
          {slice.partition, slice.index, segments_.size(), world.rank(), run.text_bytes});
      segments_.push_back({blob, run.begin, run.end, run.largest_record, 0, /*is_kept=*/true});
    }
  }
  splits_ = world.all_gather_items(splits_);
  std::ranges::sort(splits_);
  for (std::uint32_t part = 0; part < parts; ++part) {
    parts_.emplace_back(PaddedString(fmt::format("part-r-{:05}", part)), 0);
  }
  for (Known& split : splits_) {
    split.offset = parts_[split.part].second;
    parts_[split.part].second += split.text_bytes;
  }
}

std::vector<Bundle> RowSource::bundles(std::uint64_t /*wanted*/) const {
  std::vector<Bundle> bundles;
  for (std::uint64_t number = 0; const Known& split : splits_) {
    if (bundles.empty() || bundles.back().home != split.home) {
      bundles.push_back({.splits = {number}, .is_stream = true, .home = split.home});
    }
    bundles.back().splits.end = ++number;
    bundles.back().weight = bundles.back().bytes += split.text_bytes;
  }
  return bundles;
}

std::unique_ptr<SplitReader> RowSource::reader(ReadLimits limits,
                                               std::function<void()> /*poll*/) const {
  return std::make_unique<Reader>(*this, limits);
}

std::uint64_t RowSource::memory_bytes() const {
  return (sizeof(Known) + sizeof(Bundle)) * splits_.size() + 4 * kPadding * parts_.size();
}

std::uint64_t RowSource::fingerprint() const {
  std::uint64_t hash = 0;
  for (const Known& split : splits_)
    hash = hash_bytes(pack(std::pair(split.part, split.offset)), hash);
  return hash;
}

std::string RowSource::describe(std::uint32_t file, std::uint64_t offset) const {
  return fmt::format("{} of the step before, at offset {}", std::string_view((*this)[file].name),
                     offset);
}

}  // namespace mrmpi
