#include "streaming/pair_codec.hpp"

#include "base/partition.hpp"
#include "mrmpi/detail/archive.hpp"
#include "streaming/words.hpp"

namespace mrmpi::streaming {

std::uint32_t PairCodec::part_of(PaddedView key, std::uint32_t parts) const {
  if (!partitioner && !offset_keys) return hadoop_partition(key, parts);
  const std::uint64_t hash =
      partitioner ? partitioner->hash(key) : parse_hadoop_number<std::uint64_t>(key).value_or(0);
  return static_cast<std::uint32_t>(hash & INT32_MAX) % parts;
}

std::uint32_t PairCodec::part_of_encoded(PaddedView key, std::uint32_t parts) const {
  if (!comparator) return part_of(key, parts);
  return load<std::uint32_t>(key.data() + key.size() - sizeof(std::uint32_t));
}

Pair PairCodec::encode(Pair pair, std::uint32_t parts) {
  key_.clear();
  comparator.value().append_sort_key(pair.key, key_);
  SavingArchive<Layout::plain>(key_).number(total_order ? 0 : part_of(pair.key, parts));
  value_.clear();
  SavingArchive<Layout::plain>(value_).text(pair.key);
  value_.append(pair.value);
  return {key_.view(), value_.view()};
}

}  // namespace mrmpi::streaming
