#pragma once

#include <memory>

#include "mrmpi/job.hpp"
#include "mrmpi/streaming/tasks.hpp"

namespace mrmpi::streaming {

/// Runs a Hadoop Streaming job: a mapper for each split, and a reducer for each part that has keys.
/// Destroying it kills any that still run.
class StreamingJob final : public Job<std::string, std::string> {
 public:
  Options options() override { return flags_.options(); }
  Strings translate(Strings arguments) override { return flags_.take_from(arguments); }
  void configure(Setup& setup) override;
  void start_job(const Site& site) override;

  void start_split(Emitter& out) override;
  void map(const Record& block, Emitter& out) override;
  void finish_split(Emitter& /*out*/) override { finish_steps(); }

  void reduce(Key key, Values& values, Output& out) override;
  void finish_part(Output& /*out*/) override { finish_steps(); }

 private:
  [[nodiscard]] std::string show_key(PaddedView key) const override;
  void budget_memory(Setup& setup);
  void finish_steps();

  Flags flags_;
  std::unique_ptr<Plan> plan_;
  std::uint64_t combiner_bytes_ = 0;
  std::unique_ptr<Tasks> tasks_;
  std::unique_ptr<PairReader> reader_;
  Steps steps_;
  /// How many pairs of the input the present mapper has had.
  std::uint64_t pairs_ = 0;
};

}  // namespace mrmpi::streaming
