#include "core/stream_dealer.hpp"

#include "base/divide.hpp"

namespace mrmpi {

namespace {

/// Parcels shrink towards the end of a stream, so that the ranks finish together: what is left
/// would make this many for each rank.
constexpr std::uint64_t kParcelsPerRank = 4;
/// But none is smaller than this fraction of a rank's share of the whole stream.
constexpr std::uint64_t kLeastParcelShare = 32;

}  // namespace

std::unique_ptr<Parcel> StreamDealer::deal(SplitRange& left) {
  while (left.begin < left.end) {
    const bool can_send = text_bytes_ > 0 && next_split_bytes() < parcel_bytes_;
    queue_.offer_parcels(can_send);
    if (!can_send || !queue_.parcel_is_wanted() || world_.sending_bytes() > parcel_bytes_) break;

    const std::uint64_t wanted =
        std::max(text_left() / kParcelsPerRank, (text_left() + text_bytes_) / kLeastParcelShare) /
            world_.size() +
        1;
    auto parcel =
        std::make_unique<Parcel>(files_, std::min(wanted + 2 * split_bytes_ + kMiB, parcel_bytes_));
    bool fits = true;
    for (SplitRange unread = left; fits && unread.begin < unread.end && parcel->size() < wanted &&
                                   parcel->size() + next_split_bytes() < parcel_bytes_;
         unread.begin = parcel->splits().end) {
      fits = parcel->add(*this, unread.begin);
    }
    std::string& bytes = parcel->seal(left.end);
    if (!fits || !queue_.send_parcel(bytes)) return parcel;
    left.begin = parcel->splits().end;
    world_.poll();
  }
  return nullptr;
}

Split StreamDealer::open(std::uint64_t number) {
  split_bytes_ = 0;
  return reader_.open(number);
}

std::optional<RecordBlock> StreamDealer::next() {
  const std::optional<RecordBlock> block = reader_.next();
  if (!block) return block;
  progress_ += block->progress;
  text_bytes_ += block->text.size();
  split_bytes_ += Parcel::bytes_for(*block);
  return block;
}

std::uint64_t StreamDealer::text_left() const {
  const std::uint64_t progress_left = bundle_.bytes - std::min(bundle_.bytes, progress_);
  return scaled(progress_left, text_bytes_, progress_ + 1);
}

}  // namespace mrmpi
