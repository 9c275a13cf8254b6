#include "engine/map_only.hpp"

#include "base/divide.hpp"
#include "text/scan.hpp"

namespace mrmpi {

namespace {

struct PartText final : ByteSink {
  PartText(PairBatch& pairs, std::uint32_t part) : batch(pairs) { pack_into(key, part); }

  void write(std::string_view bytes) override {
    if (bytes.empty()) return;
    batch.add(key.view(), batch.stage_value(bytes));
    lines += count_line_feeds({bytes.data(), bytes.size()});  // A TextBuffer's bytes are padded.
  }

  PairBatch& batch;
  PaddedString key;
  std::uint64_t lines = 0;
};

}  // namespace

void MapOnly::adapt(Settings& settings) {
  settings.format = {};
  settings.format.partitioner = [](PaddedView key, std::uint32_t /*parts*/) {
    return unpack<std::uint32_t>(key);
  };
  settings.slicing = Slicing::between_values;
  settings.side_table.clear();
  settings.block_index = settings.combines_splits = settings.total_order = false;
  settings.reduce_attempts = 1;
  settings.properties["key_order"] = "input";
}

std::vector<std::uint64_t> MapOnly::first_splits(const Source& source, std::uint32_t parts) {
  const std::vector<Bundle> bundles = source.bundles(64 * std::uint64_t{parts});
  std::vector<std::uint64_t> weights(bundles.size());
  std::ranges::transform(bundles, weights.begin(), &Bundle::weight);
  std::vector<std::uint64_t> firsts;
  for (const std::size_t start : divide(weights, parts)) {
    if (start < bundles.size()) firsts.push_back(bundles[start].splits.begin);
  }
  return firsts;
}

void MapOnly::run_map(MapTask& task) {
  const auto after = std::ranges::upper_bound(first_splits_, task.split.number);
  PartText part(task.batch, static_cast<std::uint32_t>(after - first_splits_.begin() - 1));
  TextBuffer text(part, 8 * kKiB);
  task.map_only_text = &text;
  job_.run_map(task);
  text.flush();
  lines_ += part.lines;
}

void MapOnly::run_reduce(ReduceTask& task) {
  while (task.groups.next_key()) {
    for (ValueList list; !(list = ValueList(task.groups.next_in_key())).empty();) {
      while (!list.empty()) task.to.text << list.take_string();
    }
  }
}

}  // namespace mrmpi
