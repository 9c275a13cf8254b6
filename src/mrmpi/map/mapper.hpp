#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "mrmpi/api/any_job.hpp"
#include "mrmpi/base/ticker.hpp"
#include "mrmpi/input/block_reader.hpp"
#include "mrmpi/map/map_only.hpp"
#include "mrmpi/text/lines.hpp"

namespace mrmpi {

/// What a Mapper tells, and asks, the code that drives it. Any of them may throw.
struct MapHooks {
  /// Called often, with the bytes mapped since. Returns whether a pause is wanted.
  std::function<bool(std::uint64_t bytes)> poll;
  /// All records before the position are mapped, and the job holds nothing back.
  std::function<void(Position)> pause;
};

/// Feeds a job the records of stretches of the input.
class Mapper {
 public:
  /// `map_only` is null unless the run is one.
  Mapper(AnyJob& job, const FileTable& files, Records records, const RecordRules& rules,
         MapBuffer& buffer, std::uint32_t parts, MapOnlyText* map_only, MapHooks hooks);

  /// Stretches come in input order.
  void map(Stretch stretch);

  /// The facts since the last call. Not for use inside a split.
  MapFacts take_facts() { return std::exchange(facts_, {}); }
  [[nodiscard]] std::uint64_t bytes_read() const { return reader_.bytes_read(); }

 private:
  void map_file(std::uint32_t index, std::uint64_t begin, std::uint64_t end);
  void map_lines(const Block& block);
  void start_split(const InputFile& file, std::uint64_t begin);
  void finish_split(bool ends_file);
  void pause_if_wanted(std::uint64_t offset);
  void poll(std::uint64_t bytes) { pause_wanted_ = hooks_.poll(bytes); }
  template <class Call>
  void call_job(Call call);

  AnyJob& job_;
  const FileTable& files_;
  Records records_;
  MapBuffer& buffer_;
  MapOnlyText* map_only_;
  MapHooks hooks_;
  BlockReader reader_;
  LineSplitter lines_;
  Ticker ticker_;
  MapFacts facts_;
  std::unique_ptr<MapContext> emitter_;
  /// The latest record given to the job.
  std::optional<std::uint64_t> offset_;
  bool pause_wanted_ = false;
  bool saw_stray_bytes_ = false;
};

}  // namespace mrmpi
