#include "engine/judge_input.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cluster/world.hpp"
#include "documents/framer.hpp"

namespace mrmpi {

namespace {

/// So many skipped lines are tolerated, whatever their share.
constexpr std::uint64_t kFewLines = 10;

/// Returns the warning, if the job may go on.
std::string judge_skipped_lines(const Step& step, MapFacts& facts, double max_percent) {
  const std::uint64_t skipped = facts.counters["skipped_lines"];
  const std::uint64_t lines =
      std::max(facts.counters["map_input_records"] - facts.blank_lines, skipped);
  const double percent = 100 * static_cast<double>(skipped) / static_cast<double>(lines);
  const auto [file, offset] = facts.first_skipped;
  const bool is_line = is_read_by_lines(step.source.files()[file].form);
  const std::string message =
      fmt::format("{} of {} {} couldn't be read, the first in {}{}", skipped, lines,
                  is_line ? "lines" : "records", step.source.files().describe(file, offset),
                  facts.first_fault.empty() ? "" : " (" + printable(facts.first_fault, 300) + ")");
  const std::string advice =
      step.settings.skip_advice.empty() ? "" : ". " + step.settings.skip_advice;
  if (skipped == lines) throw Error(message + advice);
  if (skipped > kFewLines && percent > max_percent) {
    throw Error(fmt::format("{}{}. To skip them, give --max-skipped {}", message, advice,
                            std::ceil(percent)));
  }
  return message + "; they were skipped";
}

}  // namespace

void judge_input(World& world, Recorder& recorder, const Step& step, MapFacts facts,
                 double max_skipped_percent) {
  facts.tallies.clear();
  facts.splits.clear();
  const std::vector<MapFacts> gathered = world.gather_items<MapFacts>({facts});
  world.on_root([&] {
    MapFacts all;
    for (const MapFacts& each : gathered) all.add(each);
    if (all.first_skipped != MapFacts::kNowhere) {
      recorder.warn(judge_skipped_lines(step, all, max_skipped_percent));
    }
    if (all.first_stray != MapFacts::kNowhere) {
      recorder.warn(
          fmt::format("{} has NULs or bytes that aren't UTF-8, which were kept in keys as they "
                      "are; if it is text in another encoding, name that with --encoding, and if "
                      "it is no text, leave it out with --exclude",
                      printable(step.source.files()[all.first_stray.first].name)));
    }
  });
}

}  // namespace mrmpi
