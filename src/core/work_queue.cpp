#include "core/work_queue.hpp"

#include <numeric>

#include "base/hash.hpp"
#include "core/schedule.hpp"

namespace mrmpi {

namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

/// Work that changes hands starts a new run, so less than this isn't worth it.
constexpr Seconds kLeastGift = 3ms;
/// A rank holds the runs of all that it maps. So it takes no more than this many times its share,
/// except from a rank that has been clearly slower for a while.
constexpr double kMostShares = 1.2;
constexpr double kClearlySlower = 0.4;
constexpr auto kLeastEvidence = 500ms;
/// A rank waits no longer for a parcel, since another rank may have work for it.
constexpr auto kLongestQueuing = 2s;
/// A rank that has been refused so often in a row pauses before each further question.
constexpr std::size_t kEagerQuestions = 16;
constexpr auto kPause = 2ms;

std::size_t stride_for(const World& world) {
  std::size_t stride = hash_bytes({}, world.rank()) % world.size();
  while (std::gcd(stride, world.size()) != 1) ++stride;
  return stride;
}

}  // namespace

WorkQueue::WorkQueue(World& world, std::span<const Bundle> all)
    : world_(world),
      mean_weight_(static_cast<double>(weight_of(all)) / static_cast<double>(world.size())),
      stride_(stride_for(world)),
      asked_rank_(world.rank()) {
  std::ranges::copy(deal(all, world.rank(), world.size()), std::back_inserter(bundles_));
  publish_backlog();
  world.on_letters([this] { answer_letters(); });
}

WorkQueue::~WorkQueue() { world_.on_letters(nullptr); }

std::optional<WorkQueue::Work> WorkQueue::next() {
  if (present_) {
    weight_done_ += present_->weight;
    time_taken_ += Clock::now() - started_;
    present_.reset();
  }
  offer_parcels(false);
  while (bundles_.empty() || world_.stop_requested()) {
    if (world_.stop_requested()) return std::nullopt;
    if (!is_asking_) {
      if (final_refusals_ + 1 >= world_.size() || !world_.any_backlog()) return std::nullopt;
      ask();
    }
    if (std::optional<std::string> parcel = await_answer()) {
      ask();  // The next parcel is decoded while this one is mapped.
      return std::move(*parcel);
    }
  }
  present_ = bundles_.front();
  bundles_.pop_front();
  started_ = Clock::now();
  publish_backlog();
  return *present_;
}

void WorkQueue::ask() {
  if (refusals_ >= std::min(world_.size() - 1, kEagerQuestions)) {
    world_.wait([until = Clock::now() + kPause] { return Clock::now() > until; });
  }
  // A rank that gave work last time is asked again.
  for (bool moves = refusals_ > 0; moves || asked_rank_ == world_.rank(); moves = false) {
    asked_rank_ = (asked_rank_ + stride_) % world_.size();
  }
  world_.send(
      asked_rank_, Topic::work_wanted,
      pack(Question{speed(), kMostShares * mean_weight_ - static_cast<double>(weight_done_)}));
  is_asking_ = true;
}

std::optional<std::string> WorkQueue::await_answer() {
  std::optional<Letter> parcel;
  std::optional<Letter> letter;
  world_.wait([&] {
    if (!(parcel = world_.receive(Topic::parcel))) letter = world_.receive(Topic::bundles);
    return parcel || letter || world_.stop_requested();
  });
  is_asking_ = false;
  const Answer answer = letter ? unpack<Answer>(letter->bytes) : Answer();
  bundles_.assign(answer.bundles.begin(), answer.bundles.end());
  if (!bundles_.empty()) --gifts_;
  refusals_ = parcel || !bundles_.empty() ? 0 : refusals_ + 1;
  final_refusals_ = refusals_ == 0 || answer.has_more ? 0 : final_refusals_ + 1;
  return parcel ? std::optional(std::move(parcel->bytes)) : std::nullopt;
}

double WorkQueue::speed() const {
  const Seconds time = time_taken_ + (present_ ? Clock::now() - started_ : 0s);
  const std::uint64_t weight = weight_done_ + (present_ ? present_->weight / 2 : 0);
  return weight_done_ == 0 ? 0 : static_cast<double>(weight) / time.count();
}

bool WorkQueue::has_backlog() const {
  return (present_ && present_->is_stream) || !bundles_.empty();
}

/// The ranks add to the sum at different moments, so a gift may count as received (-1) and not yet
/// as made (+1). Gifts go in the high 32 bits, so that such a -1 can't cancel a rank's backlog.
void WorkQueue::publish_backlog() { world_.set_backlog((gifts_ << 32U) + (has_backlog() ? 1 : 0)); }

void WorkQueue::answer_letters() {
  const auto answer = [&](std::size_t rank, std::vector<Bundle> bundles) {
    world_.send(
        rank, Topic::bundles,
        pack(Answer{std::move(bundles), has_backlog() || Clock::now() - gave_at_ < kPause}));
  };
  while (const std::optional<Letter> letter = world_.receive(Topic::work_wanted)) {
    std::vector<Bundle> given = give_away(unpack<Question>(letter->bytes));
    if (given.empty() && offers_parcels_) {
      waiting_.emplace_back(letter->rank, Clock::now());
    } else {
      answer(letter->rank, std::move(given));
    }
  }
  for (; !waiting_.empty() &&
         (!offers_parcels_ || Clock::now() - waiting_.front().second > kLongestQueuing);
       waiting_.pop_front()) {
    answer(waiting_.front().first, {});
  }
}

std::vector<Bundle> WorkQueue::give_away(Question question) {
  if (!present_) return {};
  double left = static_cast<double>(present_->weight) / 2;
  for (const Bundle& bundle : bundles_) left += static_cast<double>(bundle.weight);
  const double our_speed = speed();
  const double their_speed = question.speed;
  const bool knows_both = our_speed > 0 && their_speed > 0;
  double share = left * (knows_both ? their_speed / (their_speed + our_speed) : 0.5);
  const bool is_slow = our_speed <= kClearlySlower * their_speed &&
                       time_taken_ + (Clock::now() - started_) > kLeastEvidence;
  if (!is_slow) share = std::min(share, question.room);
  if (share < our_speed * kLeastGift.count()) return {};

  auto first = bundles_.end();
  while (first != bundles_.begin() && !first[-1].home &&
         static_cast<double>(first[-1].weight) / 2 <= share) {
    share -= static_cast<double>((--first)->weight);
  }
  std::vector<Bundle> given(first, bundles_.end());
  bundles_.erase(first, bundles_.end());
  if (!given.empty()) {
    ++gifts_;
    gave_at_ = Clock::now();
    publish_backlog();
  }
  return given;
}

void WorkQueue::offer_parcels(bool can_send) {
  offers_parcels_ = can_send;
  publish_backlog();
}

bool WorkQueue::send_parcel(std::string& bytes) {
  if (waiting_.empty()) return false;
  world_.send(waiting_.front().first, Topic::parcel, std::move(bytes));
  waiting_.pop_front();
  return true;
}

}  // namespace mrmpi
