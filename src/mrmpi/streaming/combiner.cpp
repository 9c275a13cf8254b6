#include "mrmpi/streaming/combiner.hpp"

#include "mrmpi/api/values.hpp"
#include "mrmpi/runs/merging.hpp"

namespace mrmpi::streaming {

namespace {

// Of the memory, the buffer has a half, the store of runs three eighths, and the merge the rest.
constexpr std::uint64_t kLargestPair = 64 * kKiB;

MapLimits buffer_limits(std::uint64_t memory_bytes) {
  return {memory_bytes / 2, memory_bytes / 4, kLargestPair, kLargestPair};
}

}  // namespace

CombineStep::CombineStep(PairCodec codec, std::uint64_t memory_bytes,
                         const std::filesystem::path& scratch, const Context& context,
                         std::function<Steps()> make_combiner, Steps bypass)
    : codec_(std::move(codec)),
      memory_bytes_(memory_bytes),
      context_(context),
      make_combiner_(std::move(make_combiner)),
      bypass_(std::move(bypass)),
      store_(memory_bytes / 8 * 3, scratch),
      runs_(store_, 1),
      buffer_(format_, Partitions(1), buffer_limits(memory_bytes), runs_) {
  format_.partitioner = [](PaddedView /*key*/, std::uint32_t /*parts*/) { return 0U; };
}

void CombineStep::add(PaddedView key, PaddedView value) {
  const Pair pair = codec_.encode({key, value}, context_.parts());
  if (pair.key.size() + pair.value.size() > kLargestPair) [[unlikely]] {
    combine();  // Earlier values must stay ahead.
    return bypass_->add(key, value);
  }
  buffer_.add(pair.key, pair.value);
  if (runs_.all().size() != measured_runs_ && store_is_full()) combine();
}

void CombineStep::finish() {
  combine();
  bypass_->finish();
}

bool CombineStep::store_is_full() {
  measured_runs_ = runs_.all().size();
  std::uint64_t bytes = 0;
  for (const Run& run : runs_.all()) bytes += std::max(run.blob->size(), PageStore::kPageBytes);
  return bytes >= memory_bytes_ / 8;
}

void CombineStep::combine() {
  buffer_.flush();
  std::vector<Segment> segments;
  for (const Run& run : runs_.take()) segments.push_back(run.whole());
  measured_runs_ = 0;
  if (segments.empty()) return;

  const Merging merging = {format_, Partitions(1), runs_, memory_bytes_ / 8,
                           [this](std::uint64_t /*bytes*/) { context_.poll(); }};
  const std::unique_ptr<Groups> groups = merging.open(std::move(segments), {});
  const Steps combiner = make_combiner_();
  groups->enter(0);
  while (groups->next_key()) {
    for (const PaddedView value : ValueStream<std::string, false>(*groups)) {
      const Pair pair = codec_.decode({groups->key(), value});
      combiner->add(pair.key, pair.value);
    }
  }
  combiner->finish();
}

}  // namespace mrmpi::streaming
