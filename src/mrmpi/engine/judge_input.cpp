#include <fmt/format.h>

#include <cmath>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/engine/stage.hpp"
#include "mrmpi/text/lines.hpp"

namespace mrmpi {

namespace {

/// So many skipped lines are tolerated, whatever their share.
constexpr std::uint64_t kFewLines = 10;

/// "FILE, line N". Only the rank that cut the file could know N, so it is counted here, unless that
/// would mean reading much of a large file again.
std::string describe_line(const Stage& stage, Position line) {
  const std::string name = printable(stage.files[line.file].name);
  if (line.offset > 256 * kMiB) return fmt::format("{}, at offset {}", name, line.offset);
  BlockReader reader(stage.files, stage.budget.records, [] {});
  reader.open(line.file, 0, line.offset);
  LineSplitter lines;
  std::uint64_t number = 1;
  while (const std::optional<Block> block = reader.next()) {
    number += lines.split(block->text).size();
  }
  return fmt::format("{}, line {}", name, number);
}

void judge_skipped_lines(Stage& stage, const MapFacts& facts) {
  const std::uint64_t lines = std::max(facts.records - facts.blank_lines, facts.skipped_lines);
  const double percent =
      100 * static_cast<double>(facts.skipped_lines) / static_cast<double>(lines);
  std::string message =
      fmt::format("{} of {} lines couldn't be read, the first in {}", facts.skipped_lines, lines,
                  describe_line(stage, facts.first_skipped));
  const std::string advice =
      stage.settings.skip_advice.empty() ? "" : ". " + stage.settings.skip_advice;
  if (facts.skipped_lines == lines) throw Error(message + advice);
  if (facts.skipped_lines > kFewLines && percent > stage.config.max_skipped_percent) {
    throw Error(fmt::format("{}{}. To skip them, give --max-skipped {}", message, advice,
                            std::ceil(percent)));
  }
  stage.recorder.warn(message + "; they were skipped");
}

}  // namespace

void judge_input(Stage& stage, const MapFacts& facts) {
  MapFacts without_tallies = facts;
  without_tallies.tallies.clear();
  const std::vector<std::string> gathered = stage.world.gather(pack(without_tallies));
  stage.world.on_root([&] {
    MapFacts all;
    for (const std::string& bytes : gathered) all.add(unpack<MapFacts>(bytes));
    if (all.skipped_lines > 0) judge_skipped_lines(stage, all);
    if (all.first_stray != kNowhere) {
      stage.recorder.warn(fmt::format(
          "{} has NULs or bytes that aren't UTF-8, which were kept in keys as they are; if it is "
          "in another encoding, name that with --encoding",
          printable(stage.files[all.first_stray.file].name)));
    }
  });
}

}  // namespace mrmpi
