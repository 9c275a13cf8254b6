#include "mrmpi/engine/stage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/serialization/utility.hpp>

#include "mrmpi/base/archive.hpp"

namespace mrmpi {

namespace {

/// Collective.
Manifest describe(const Stage& stage, const std::vector<WrittenSlice>& written,
                  const Counters& map_counters) {
  using Share = std::pair<std::vector<WrittenSlice>, Counters>;
  Manifest manifest;
  for (const std::string& bytes : stage.world.gather(pack(Share(written, map_counters)))) {
    const auto [slices, counters] = unpack<Share>(bytes);
    add_counters(manifest.counters, counters);
    for (const WrittenSlice& slice : slices) {
      add_counters(manifest.counters, slice.counters);
      for (const Extent& extent : slice.extents) manifest.files[extent.name] += extent.size;
    }
  }
  const std::uint32_t parts = stage.world.is_root() ? stage.parts.partitions.parts() : 0;
  for (std::uint32_t part = 0; part < parts; ++part) {
    manifest.parts.push_back(stage.parts.names(part)[0]);
  }
  manifest.job = stage.config.command;
  manifest.properties = stage.settings.properties;
  return manifest;
}

}  // namespace

Manifest run_stage(Stage& stage) {
  const Partitions partitions = stage.parts.partitions;
  SavedParts& saved = stage.saved_parts;
  saved.finished.resize(partitions.end());
  if (stage.checkpoint && stage.checkpoint->resumed) {
    saved = check_saved_parts(stage.world, *stage.checkpoint, stage.parts.folder, partitions.end());
  }
  if (saved.damaged > 0) {
    stage.recorder.warn(
        fmt::format("{} of the checkpoint's finished parts were damaged, and are written again",
                    saved.damaged));
  }
  const bool has_work =
      std::ranges::count(saved.finished, false) > (stage.settings.side_table.empty() ? 1 : 0);

  const MapFacts facts = map_phase(stage, /*needs_runs=*/has_work);
  judge_input(stage, facts);
  std::vector<WrittenSlice> written;
  if (has_work) written = reduce_phase(stage, exchange_phase(stage), facts);
  written.insert(written.end(), saved.slices.begin(), saved.slices.end());

  stage.recorder.counters["spilled_records"] += stage.runs.spilled_values();
  stage.recorder.counters["spilled_bytes"] += stage.store.spilled_bytes();
  return describe(stage, written, facts.counters);
}

}  // namespace mrmpi
