#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "base/ticker.hpp"
#include "buffer/map_buffer.hpp"
#include "core/budget.hpp"
#include "core/map_facts.hpp"
#include "core/source.hpp"
#include "mrmpi/any_job.hpp"
#include "runs/merging.hpp"

namespace mrmpi {

/// Runs a job's map over splits, in any order, and turns its pairs into runs.
///
/// Consecutive splits share the map buffer, and so their runs. seal() ends the present run, so that
/// all splits so far are whole in runs that no later split touches. map() seals after every split
/// if the job has map_attempts above 1, combines_splits or HadoopRules.
class Mapper final : private MapTask {
 public:
  /// Runs go to `merging.runs`. `merging.poll` is given the progress since its last call.
  Mapper(AnyJob& job, const Settings& settings, const InputFiles& input, const Budget& budget,
         MapBuffer& buffer, Merging merging);

  /// Maps the first of `splits`, and returns the number of the one that follows.
  std::uint64_t map(SplitReader& reader, SplitRange splits);
  void seal();
  /// Drops the work since the last seal, after map() has thrown.
  void abandon();

  /// How fast this rank has mapped, apart from reading, in a unit that depends little on the text.
  /// It is 0 if there has been too little to tell.
  [[nodiscard]] std::uint64_t speed() const;
  /// The facts of the splits that were sealed since the last call.
  MapFacts take_facts() { return std::exchange(sealed_facts_, {}); }

 private:
  bool refill() override;
  std::uint32_t pace() override { return ticker_.fire(); }
  void skip(std::uint64_t offset, std::string_view fault) override;

  void attempt_split(SplitRange splits);
  void combine_split();

  /// Sets Run::splits in the runs that have been written since the last call.
  void label_runs();

  AnyJob& job_;
  const Settings& settings_;
  std::uint64_t view_bytes_;
  MapBuffer& buffer_;
  Merging merging_;
  SplitReader* reader_ = nullptr;
  Ticker ticker_;
  /// The block's records that the job hasn't been offered yet.
  std::span<const PaddedView> waiting_;
  /// The bytes of text that the job has been offered in this split.
  std::uint64_t split_bytes_ = 0;

  /// The splits that may have pairs in the buffer.
  SplitRange buffered_;
  bool has_unsealed_split_ = false;
  MapFacts facts_;
  std::size_t labelled_runs_;

  MapFacts sealed_facts_;
  std::size_t sealed_runs_;

  std::uint64_t work_done_ = 0;
  std::chrono::nanoseconds time_taken_{};
};

}  // namespace mrmpi
