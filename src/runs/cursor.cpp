#include "runs/cursor.hpp"

#include <cstring>

namespace mrmpi {

Cursor::Cursor(Segment segment, const Place& start, std::size_t read_bytes)
    : segment_(std::move(segment)),
      buffer_(std::min(read_bytes + 2 * segment_.largest_record, segment_.end - segment_.begin) +
              kPadding),
      at_(buffer_.data()),
      next_(at_),
      filled_(at_),
      refill_at_(at_),
      key_{start.key.size(), {}} {}

bool Cursor::refill() {
  const auto kept = static_cast<std::size_t>(filled_ - at_);
  std::memmove(buffer_.data(), at_, kept);
  const std::size_t count =
      std::min(buffer_.size() - kPadding - kept, segment_.end - segment_.begin);
  segment_.take({buffer_.data() + kept, count});
  at_ = next_ = buffer_.data();
  filled_ = at_ + kept + count;
  refill_at_ = segment_.begin == segment_.end ? filled_ : filled_ - segment_.largest_record;
  return at_ < filled_;
}

}  // namespace mrmpi
