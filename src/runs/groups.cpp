#include "runs/groups.hpp"

#include <utility>

#include "runs/merger.hpp"

namespace mrmpi {

Groups::Groups(std::vector<Cursor> cursors, const Place& start, Partitions partitions,
               std::function<void(std::uint64_t)> poll)
    : merger_(std::make_unique<Merger>(std::move(cursors), start)),
      partitions_(partitions),
      ticker_([this, poll = std::move(poll)] {
        const std::uint64_t position = merger_->position();
        poll(position - std::exchange(polled_at_, position));
      }),
      run_key_(start.key),
      run_subkey_(start.subkey) {
  edge_ = merger_->done() ? Edge::end : Edge::partition;
}

Groups::~Groups() = default;

void Groups::serve_job(const PairFormat& format, std::uint64_t view_bytes) {
  if (format.keeps_views) keeper_.emplace(view_bytes);
  keeps_values_ = format.keeps_views && !format.numbers;
  if (keeper_ || format.check_keys != nullptr || format.check_subkeys != nullptr) format_ = &format;
}

inline Groups::Edge Groups::peek() {
  if (edge_ == Edge::unknown) [[unlikely]]
    pop();
  return edge_;
}

[[gnu::flatten]] void Groups::pop() {
  ticker_.step();
  Merger& merger = *merger_;
  merger.pop();
  // Which of these it is is hard to predict, so they are counted.
  const std::size_t shared = merger.shared();
  const int steps =
      (shared <= run_key_.size() ? 1 : 0) + (shared < partitions_.prefix_bytes() ? 1 : 0);
  edge_ = static_cast<Edge>(static_cast<int>(Edge::subkey) + steps - (merger.repeats() ? 1 : 0));
  if (merger.done()) [[unlikely]]
    edge_ = Edge::end;
}

inline void Groups::start_subkey(bool is_first) {
  if (format_ != nullptr) [[unlikely]]
    return serve_subkey(is_first);
  const Suffix& next = merger_->top().subkey();
  if (next.size() + run_subkey_.size() == 0) return;
  next.complete(run_subkey_);
  subkey_ = run_subkey_.view();
}

[[gnu::noinline]] void Groups::serve_subkey(bool is_first) {
  const bool checks = !is_first && format_->check_subkeys != nullptr;
  if (checks) earlier_.assign(subkey_);
  merger_->top().subkey().complete(run_subkey_);
  subkey_ = run_subkey_.view();
  if (checks) format_->check_subkeys(earlier_.view(), subkey_);
  if (keeper_) subkey_ = keeper_->keep(subkey_);
}

inline EncodedValues Groups::take_top() {
  const Cursor& top = merger_->top();
  const EncodedValues values = top.values();
  values_passed_ += top.count();
  edge_ = Edge::unknown;
  if (!top.will_refill()) [[likely]]
    pop();
  return keeps_values_ ? keep_values(values) : values;
}

[[gnu::noinline]] EncodedValues Groups::keep_values(EncodedValues values) {
  return keeper_.value().keep({values.data(), values.size()});
}

EncodedValues Groups::take_values(Edge most) {
  if (peek() > most) return {};
  if (edge_ == Edge::subkey) start_subkey(false);
  return take_top();
}

bool Groups::seek_subkey() {
  while (peek() == Edge::none) take_top();
  if (edge_ != Edge::subkey) return false;
  start_subkey(false);
  values_ = take_top();
  return true;
}

bool Groups::next_key() {
  while (peek() <= Edge::subkey) take_values(Edge::subkey);
  const std::uint64_t values = values_passed_ - std::exchange(values_before_key_, values_passed_);
  if (values > watch_over_) watch_over_ = watcher_(key_, values);
  before_first_subkey_ = edge_ == Edge::key;
  if (!before_first_subkey_) {
    values_ = {};
    return false;
  }

  const std::size_t prefix = partitions_.prefix_bytes();
  const bool is_first = std::exchange(starts_partition_, false);
  const bool checks = format_ != nullptr && format_->check_keys != nullptr && !is_first;
  if (checks) [[unlikely]]
    earlier_.assign(key_);
  key_shared_ = is_first ? 0 : merger_->shared() - prefix;
  merger_->top().key().complete(run_key_);
  if (!limit_.empty() && run_key_.view() >= limit_) [[unlikely]] {
    edge_ = Edge::partition;
    values_ = {};
    return before_first_subkey_ = false;
  }
  key_ = {run_key_.view().data() + prefix, run_key_.size() - prefix};
  if (checks && partitions_.of(run_key_.view()) != partitions_.side()) [[unlikely]] {
    format_->check_keys(earlier_.view(), key_);
  }
  if (keeper_) keeper_->clear();
  ++keys_passed_;
  start_subkey(true);
  values_ = take_top();
  return true;
}

std::optional<std::uint32_t> Groups::next_partition() {
  while (next_key()) {
  }
  if (edge_ == Edge::end) return std::nullopt;
  const Suffix& next = merger_->top().key();
  std::string start(run_key_.view().substr(0, std::min(next.shared, partitions_.prefix_bytes())));
  return partitions_.of(start += next.rest.substr(0, partitions_.prefix_bytes()));
}

bool Groups::enter(std::uint32_t partition) {
  for (auto next = next_partition(); next && *next <= partition; next = next_partition()) {
    edge_ = Edge::key;
    starts_partition_ = true;
    if (*next == partition) return true;
  }
  return false;
}

void Groups::enter(std::string begin, std::string end) {
  const std::uint32_t partition = partitions_.of(begin);
  limit_ = std::move(begin);
  if (enter(partition)) next_partition();
  limit_ = std::move(end);
  enter(partition);
}

}  // namespace mrmpi
