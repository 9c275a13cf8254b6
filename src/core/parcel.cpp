#include "core/parcel.hpp"

namespace mrmpi {

namespace {

/// Starts a split in a parcel. The bytes of Split::header follow it.
struct SplitHead {
  std::uint64_t number;
  std::uint64_t file;
  std::uint64_t begin;
  std::uint64_t end;
  std::uint64_t header_bytes;
};

/// Starts a block. The block's text follows, and then a RecordSpan for each record. A head with no
/// records ends the split.
struct BlockHead {
  std::uint64_t records;
  std::uint64_t text_bytes;
  std::uint64_t offset;
  std::uint64_t progress;
};

struct RecordSpan {
  std::uint32_t start;
  std::uint32_t size;
};

/// For the heads and the ends around a block.
constexpr std::size_t kSpareBytes = 512;

}  // namespace

Parcel::Parcel(const InputFiles& files, std::size_t most_bytes)
    : files_(files), most_bytes_(most_bytes) {
  bytes_.reserve(most_bytes);
}

Parcel::Parcel(const InputFiles& files, std::string bytes)
    : files_(files),
      bytes_(std::move(bytes)),
      splits_(load<SplitRange>(&bytes_[size() - sizeof(SplitRange)])) {}

bool Parcel::add(SplitReader& reader, std::uint64_t number) {
  if (bytes_.empty()) splits_.begin = number;
  const Split split = reader.open(number);
  put(SplitHead{number, split.file.index, split.begin, split.end, split.header.size()});
  bytes_ += split.header;
  while (const std::optional<RecordBlock> block = reader.next()) {
    if (size() + bytes_for(*block) + kSpareBytes > most_bytes_) {
      splits_.end = number + 1;
      cut_at_ = size();
      left_over_ = block;
      rest_ = &reader;
      return false;
    }
    put(BlockHead{block->records.size(), block->text.size(), block->offset, block->progress});
    bytes_ += block->text;
    for (const PaddedView record : block->records) {
      put(RecordSpan{static_cast<std::uint32_t>(record.data() - block->text.data()),
                     static_cast<std::uint32_t>(record.size())});
    }
  }
  const End end = reader.close();
  put(BlockHead{});
  put(end);
  splits_.end = end.following;
  return true;
}

std::size_t Parcel::bytes_for(const RecordBlock& block) {
  return sizeof(BlockHead) + block.text.size() + block.records.size() * sizeof(RecordSpan);
}

std::string& Parcel::seal(std::uint64_t bundle_end) {
  splits_.end = std::min(splits_.end, bundle_end);
  bytes_.append(kPadding, '\0');
  put(splits_);
  return bytes_;
}

Split Parcel::open(std::uint64_t number) {
  const bool is_retry = at_ > 0 && load<SplitHead>(&bytes_[opened_at_]).number == number;
  if (is_retry && rest_ != nullptr && number + 1 == splits_.end) {
    at_ = cut_at_;
    left_over_.reset();
    return rest_->open(number);
  }
  is_retry ? at_ = opened_at_ : opened_at_ = at_;
  const auto head = take<SplitHead>();
  const PaddedView header(&bytes_[std::exchange(at_, at_ + head.header_bytes)], head.header_bytes);
  return {files_[static_cast<std::uint32_t>(head.file)], head.begin, head.end, number, header};
}

std::optional<RecordBlock> Parcel::next() {
  if (at_ == cut_at_) return left_over_ ? std::exchange(left_over_, std::nullopt) : rest_->next();
  if (load<BlockHead>(&bytes_[at_]).records == 0) return std::nullopt;
  const auto head = take<BlockHead>();
  const PaddedView text(&bytes_[std::exchange(at_, at_ + head.text_bytes)], head.text_bytes);
  records_.resize(head.records);
  for (PaddedView& record : records_) {
    const auto place = take<RecordSpan>();
    record = {text.data() + place.start, place.size};
  }
  return RecordBlock{records_, text, head.offset, head.progress};
}

SplitReader::End Parcel::close() {
  if (at_ == cut_at_) return rest_->close();
  take<BlockHead>();
  return take<End>();
}

}  // namespace mrmpi
