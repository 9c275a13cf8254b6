#include "sources/framed_reader.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "documents/table.hpp"

namespace mrmpi {

namespace {

/// How far past a range's end the first read goes.
constexpr std::uint64_t kLookaheadBytes = 4 * kKiB;

}  // namespace

void FramedReader::start_file(std::uint32_t file) {
  const Entry& entry = text_.files().entry(file);
  first_ = entry.has_bom ? kUtf8Bom.size() : 0;
  header_.clear();
  if (entry.form == FileForm::table) {
    text_.seek(file, first_);
    text_.fill(kHeaderReach - std::min(kHeaderReach, text_.view().size()));
    const PaddedView head = text_.view().substr(0, kHeaderReach);
    const Table table(head, headings_,
                      /*is_whole=*/head.size() < kHeaderReach && text_.has_ended());
    const auto header_end = static_cast<std::size_t>(table.header().end() - head.begin());
    if (header_end == head.size() && !text_.has_ended())
      refuse_long_record(text_, "header", head.size(), kHeaderReach);
    header_.assign(table.short_head());
    first_ += header_end;
  }
  framer_ = make_framer(entry.form, header_.view(), headings_);
  file_ = file;
}

PaddedView FramedReader::open(std::uint32_t file, std::uint64_t begin, std::uint64_t end,
                              std::uint64_t frame) {
  if (std::exchange(has_read_range_, false) && file_ == file && text_.is_in(file) &&
      begin >= end_) {
    frame = std::max(frame, text_.offset());
  }
  if (file_ != file) start_file(file);
  text_.seek(file, std::max(frame, first_));
  begin_ = begin;
  end_ = end;
  framed_ = 0;
  return header_.view();
}

std::optional<RecordBlock> FramedReader::next() {
  for (bool is_stuck = false;;) {
    text_.drop(std::exchange(framed_, 0));
    const std::size_t held = text_.view().size();
    if (text_.offset() >= end_ || (text_.has_ended() && held == 0)) break;
    const std::uint64_t left = end_ - text_.offset();
    // A long record is framed again after each read, so the reads double.
    const std::uint64_t wanted =
        is_stuck
            ? 2 * held
            : std::min(limits_.block_bytes, std::min(left, limits_.block_bytes) + kLookaheadBytes);
    if (!text_.fill(wanted - std::min(wanted, held)) && is_stuck && !text_.has_ended()) {
      refuse_long_record(text_, framer_->noun(), limits_.record_bytes, kLineLimitBytes);
    }

    const PaddedView text = text_.view();
    records_.clear();
    framed_ = framer_->cut(text, text_.has_ended(), left, records_);
    is_stuck = framed_ == 0;
    const auto offset_of = [&](PaddedView record) {
      return text_.offset() + static_cast<std::uint64_t>(record.data() - text.data());
    };
    const auto first = std::ranges::lower_bound(records_, begin_, {}, offset_of);
    if (first == records_.end()) continue;
    const std::uint64_t offset = offset_of(*first);
    return RecordBlock{
        {first, records_.end()}, text.substr(0, framed_).substr(offset - text_.offset()), offset};
  }
  has_read_range_ = true;
  text_.check_unchanged();
  return std::nullopt;
}

std::uint64_t FramedReader::find_frame(std::uint32_t file, std::uint64_t offset,
                                       std::uint64_t frame) {
  open(file, offset, offset, frame);
  next();
  return text_.offset();
}

}  // namespace mrmpi
