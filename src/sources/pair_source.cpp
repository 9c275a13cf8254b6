#include "sources/pair_source.hpp"

#include "cluster/world.hpp"
#include "sources/chunk_cursor.hpp"

namespace mrmpi {

class PairSource::Reader final : public SplitReader {
 public:
  Reader(const PairSource& source, ReadLimits limits, const std::function<void()>& poll)
      : source_(source) {
    for (const ChunkAccess& access : source.access_) {
      cursors_.emplace_back(access, limits.record_bytes, poll);
    }
  }

  Split open(std::uint64_t number) override {
    const Chunk& chunk = source_.larger().chunks[number];
    Split split = {source_.parts_[chunk.partition], source_.first_pairs_[number],
                   source_.first_pairs_[number + 1], number};
    cursors_[source_.larger_].open(number, number + 1);
    if (cursors_.size() > 1) open_smaller(number);
    for (std::size_t side = 0; side < cursors_.size(); ++side) split.kept[side] = &cursors_[side];
    end_ = {.following = number + 1, .lines = chunk.size, .kept_bytes = chunk.end - chunk.begin};
    is_through_ = false;
    return split;
  }
  std::optional<RecordBlock> next() override { return std::nullopt; }
  End close() override {
    is_through_ = true;
    return end_;
  }

 private:
  /// Gives the smaller side's cursor the keys of this split of the larger. Unless it has just read
  /// those before them, it starts anew and passes over the keys that belong to earlier splits.
  void open_smaller(std::uint64_t number) {
    const std::size_t side = 1 - source_.larger_;
    ChunkCursor& cursor = cursors_[side];
    const SplitRange chunks = source_.partners(number);
    if (!is_through_ || number != end_.following) {
      cursor.open(chunks.begin, chunks.end, source_.start_of(number).value_or(""));
      while (!cursor.done()) cursor.pass(cursor.key_number(), source_.sides_[side].has_numbers);
    }
    cursor.extend(chunks.end, source_.start_of(number + 1));
  }

  const PairSource& source_;
  std::deque<ChunkCursor> cursors_;
  End end_;
  bool is_through_ = false;
};

PairSource::PairSource(World& world, std::vector<Side> sides)
    : sides_(std::move(sides)),
      larger_(sides_.back().pairs->bytes > sides_[0].pairs->bytes ? 1 : 0),
      parts_(larger()) {
  for (const Side& side : sides_) access_.emplace_back(*side.pairs);
  for (const Chunk& chunk : larger().chunks)
    first_pairs_.push_back(first_pairs_.back() + chunk.size);
  if (sides_.size() == 1) return;
  std::set<std::size_t> wanted;
  for (std::size_t split = 0; split < larger().chunks.size(); ++split) {
    if (larger().chunks[split].home != world.rank()) continue;
    for (SplitRange left = partners(split); left.begin < left.end;) wanted.insert(left.begin++);
  }
  fetched_bytes_ = access_[1 - larger_].fetch(world, wanted);
}

std::optional<std::string_view> PairSource::start_of(std::size_t split) const {
  if (split == 0 || split == larger().chunks.size()) return std::nullopt;
  return larger().chunks[split].first_key;
}

SplitRange PairSource::partners(std::size_t split) const {
  const std::vector<Chunk>& chunks = sides_[1 - larger_].pairs->chunks;
  const auto key = [](const Chunk& chunk) -> std::string_view { return chunk.first_key; };
  const auto after = std::ranges::upper_bound(chunks, start_of(split).value_or(""), {}, key);
  const std::optional<std::string_view> limit = start_of(split + 1);
  const auto end = limit ? std::ranges::lower_bound(chunks, *limit, {}, key) : chunks.end();
  return {static_cast<std::uint64_t>(std::max<std::ptrdiff_t>(after - chunks.begin() - 1, 0)),
          static_cast<std::uint64_t>(end - chunks.begin())};
}

std::vector<Bundle> PairSource::bundles(std::uint64_t /*wanted*/) const {
  std::vector<Bundle> bundles;
  for (const Chunk& chunk : larger().chunks) {
    const std::uint64_t number = bundles.size();
    const std::uint64_t bytes = chunk.end - chunk.begin;
    bundles.push_back({{number, number + 1}, bytes, bytes, false, larger().home_of(chunk)});
  }
  return bundles;
}

std::unique_ptr<SplitReader> PairSource::reader(ReadLimits limits,
                                                std::function<void()> poll) const {
  return std::make_unique<Reader>(*this, limits, poll);
}

}  // namespace mrmpi
