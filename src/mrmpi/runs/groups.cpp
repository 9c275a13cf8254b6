#include "mrmpi/runs/groups.hpp"

#include <utility>

#include "mrmpi/runs/merger.hpp"

namespace mrmpi {

Groups::Groups(std::vector<Cursor> cursors, Partitions partitions,
               std::function<void(std::uint64_t)> poll)
    : merger_(std::make_unique<Merger>(std::move(cursors))),
      partitions_(partitions),
      ticker_([this, poll = std::move(poll)] {
        const std::uint64_t position = merger_->position();
        poll(position - std::exchange(polled_at_, position));
      }),
      edge_(merger_->done() ? Edge::end : Edge::partition) {}

Groups::~Groups() = default;

inline Groups::Edge Groups::peek() {
  if (edge_ != Edge::taken) return edge_;
  ticker_.step();
  Merger& merger = *merger_;
  merger.pop();
  if (merger.done()) return edge_ = Edge::end;
  if (merger.repeats()) return edge_ = Edge::none;
  if (merger.shared() > key_.size()) return edge_ = Edge::subkey;
  return edge_ = merger.shared() >= partitions_.prefix_bytes() ? Edge::key : Edge::partition;
}

EncodedValues Groups::take(Edge most) {
  const Edge edge = peek();
  if (edge > most) return {};
  const Cursor& top = merger_->top();
  if (edge == Edge::subkey && top.subkey().size() + subkey_.size() > 0)
    subkey_.assign(top.subkey());
  edge_ = Edge::taken;
  values_passed_ += top.count();
  return top.values();
}

bool Groups::next_subkey() {
  while (peek() == Edge::none) take(Edge::none);
  if (edge_ != Edge::subkey) return false;
  subkey_.assign(merger_->top().subkey());
  edge_ = Edge::none;
  return true;
}

bool Groups::next_key() {
  while (peek() <= Edge::subkey) take(Edge::subkey);
  const std::uint64_t values = values_passed_ - std::exchange(values_before_key_, values_passed_);
  if (values > watch_over_) watch_over_ = watcher_(key(), values);
  if (edge_ != Edge::key) return false;
  key_.assign(merger_->top().key());
  key_shared_ = merger_->shared();
  edge_ = Edge::subkey;
  ++keys_passed_;
  return true;
}

std::optional<std::uint32_t> Groups::next_partition() {
  while (next_key()) {
  }
  if (edge_ == Edge::end) return std::nullopt;
  return partitions_.of(merger_->top().key());
}

bool Groups::enter(std::uint32_t partition) {
  for (auto next = next_partition(); next && *next <= partition; next = next_partition()) {
    edge_ = Edge::key;
    if (*next == partition) return true;
  }
  return false;
}

}  // namespace mrmpi
