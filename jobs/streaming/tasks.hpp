#pragma once

#include <filesystem>

#include "mrmpi/any_job.hpp"
#include "streaming/plan.hpp"

namespace mrmpi::streaming {

using PairEmitter = TypedEmitter<std::string, std::string, NoSubkey>;

/// Builds one rank's chains of steps. The plan must outlive it and them.
class Tasks {
 public:
  /// Rank 0 copies the shipped files for all.
  Tasks(Plan& plan, const Site& site, const Guardian& guardian);

  /// Returns the steps that take a split's input pairs through the mapper to `out`.
  Steps map(PairEmitter& out);
  /// Returns the steps that take the split's sorted pairs through the combiner to `out`.
  Steps combine(PairEmitter& out);
  /// Returns the steps that take a part's sorted pairs through the reducer to `out`.
  Steps reduce(Output& out);
  /// Makes the side files of the commands that have ended durable.
  void finish();

 private:
  void begin_attempt(const Context& context, bool is_map, std::uint64_t number);
  Steps after_mapper(PairEmitter& out);
  Steps play(const Role& role, const Context& context, Steps next);

  Plan& plan_;
  const Guardian& guardian_;
  Site site_;

  // Of the present attempt. Its folders are made when its first command starts.
  Variables environment_;
  std::filesystem::path side_files_;
  std::optional<std::filesystem::path> working_folder_;
  bool has_run_command_ = false;
};

}  // namespace mrmpi::streaming
