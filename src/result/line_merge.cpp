#include "result/line_merge.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <queue>
#include <utility>

#include "base/limits.hpp"
#include "base/number.hpp"
#include "mrmpi/detail/archive.hpp"

namespace mrmpi {

namespace {

/// Exact for 64-bit integers. What is no number comes first, and NaN goes by its sign.
long double number_in(std::string_view key) {
  constexpr long double kInfinity = std::numeric_limits<long double>::infinity();
  if (const auto whole = parse_number<std::int64_t>(key)) return static_cast<long double>(*whole);
  if (const auto large = parse_number<std::uint64_t>(key)) return static_cast<long double>(*large);
  const auto real = parse_number<double>(key);
  if (!real) return -kInfinity;
  return std::isnan(*real) ? std::copysign(kInfinity, static_cast<long double>(*real)) : *real;
}

/// A text at the start of a line.
class LineCursor {
 public:
  LineCursor(std::unique_ptr<Stream> text, std::size_t index, KeyOrder order,
             std::size_t buffer_bytes)
      : text_(std::move(text)), index_(index), order_(order), least_room_(buffer_bytes) {}

  /// False at the end of the text.
  bool find_key() {
    std::size_t size = 0;
    do {
      while (size < unread_.size() && unread_[size] != '\t' && unread_[size] != '\n') ++size;
    } while (size == unread_.size() && size < kTokenLimitBytes && read_more());
    key_ = unread_.substr(0, size);
    if (order_ == KeyOrder::number) number_ = number_in(key_);
    return !unread_.empty();
  }

  void copy_line(TextBuffer& out) {
    do {
      const std::size_t end = unread_.find('\n', std::exchange(key_, {}).size());
      const std::size_t count = end == std::string::npos ? unread_.size() : end + 1;
      out << unread_.substr(0, count);
      unread_.remove_prefix(count);
      if (end != std::string::npos) return;
    } while (read_more());
    out << '\n';
  }

  void copy_all_lines(TextBuffer& out) {
    bool has_end = true;
    do {
      out << unread_;
      has_end = std::exchange(unread_, {}).back() == '\n';
    } while (read_more());
    if (!has_end) out << '\n';
  }

  [[nodiscard]] std::string_view key() const { return key_; }

  /// A number that orders two cursors as comes_after() does, unless it is the same for both.
  [[nodiscard]] __uint128_t rough_order() const {
    if (order_ == KeyOrder::number) return detail::to_ordered(static_cast<double>(number_));
    const auto word = [this](std::size_t at) {
      return __builtin_bswap64(
          load<std::uint64_t>(unread_.data() + at) &
          leading_ones<std::uint64_t>(std::min<std::size_t>(key_.size(), 16), at));
    };
    return __uint128_t{word(0)} << 64U | word(8);
  }

  [[nodiscard]] bool comes_after(const LineCursor& other) const {
    if (order_ == KeyOrder::number && number_ != other.number_) return number_ > other.number_;
    const int difference = key_.compare(other.key_);
    return difference != 0 ? difference > 0 : index_ > other.index_;
  }

 private:
  /// Keeps what is unread.
  bool read_more() {
    const std::size_t kept = unread_.size();
    const std::size_t room = std::clamp(2 * kept, least_room_, kTokenLimitBytes);
    if (room + kPadding == buffer_.size()) {
      std::memmove(buffer_.data(), unread_.data(), kept);
    } else {
      std::vector<char> resized(room + kPadding);
      std::ranges::copy(unread_, resized.begin());
      buffer_ = std::move(resized);
    }
    const std::size_t count = text_->read({buffer_.data() + kept, room - kept});
    unread_ = {buffer_.data(), kept + count};
    return count > 0;
  }

  std::unique_ptr<Stream> text_;
  std::size_t index_;
  KeyOrder order_;
  std::size_t least_room_;
  std::vector<char> buffer_;
  PaddedView unread_;
  std::string_view key_;
  long double number_ = 0;
};

}  // namespace

bool has_sorted_lines(std::unique_ptr<Stream> text) {
  struct : ByteSink {
    void write(std::string_view /*bytes*/) override {}
  } nowhere;
  TextBuffer dropped(nowhere);
  LineCursor cursor(std::move(text), 0, KeyOrder::bytes, merge_buffer_bytes(1));
  for (std::string last; cursor.find_key(); cursor.copy_line(dropped)) {
    if (cursor.key() < last) return false;
    last = cursor.key();
  }
  return true;
}

void merge_lines(std::vector<std::unique_ptr<Stream>> texts, KeyOrder order, TextBuffer& out) {
  // With thousands of texts, each look at a cursor would miss the cache.
  using Waiting = std::pair<__uint128_t, LineCursor*>;
  const auto is_later = [](const Waiting& a, const Waiting& b) {
    return a.first != b.first ? a.first > b.first : a.second->comes_after(*b.second);
  };
  std::deque<LineCursor> cursors;
  std::priority_queue<Waiting, std::vector<Waiting>, decltype(is_later)> next(is_later);
  for (std::unique_ptr<Stream>& text : texts) {
    LineCursor& cursor = cursors.emplace_back(std::move(text), cursors.size(), order,
                                              merge_buffer_bytes(texts.size()));
    if (cursor.find_key()) next.emplace(cursor.rough_order(), &cursor);
  }
  while (next.size() > 1) {
    LineCursor* const first = next.top().second;
    next.pop();
    first->copy_line(out);
    if (first->find_key()) next.emplace(first->rough_order(), first);
  }
  if (!next.empty()) next.top().second->copy_all_lines(out);
}

}  // namespace mrmpi
