#pragma once

#include <filesystem>

#include "mrmpi/api/output.hpp"
#include "mrmpi/streaming/plan.hpp"

namespace mrmpi::streaming {

using PairEmitter = TypedEmitter<std::string, std::string, NoSubkey>;

/// Builds one rank's chains of steps. The plan must outlive it and them.
class Tasks {
 public:
  /// Sets up the commands' working folder.
  Tasks(Plan& plan, const Site& site, std::uint64_t combiner_bytes);

  /// From the input's pairs, starting at `offset` of the split's file, to the engine.
  Steps map(PairEmitter& out, std::uint64_t offset);
  /// From a part's sorted pairs to its file.
  Steps reduce(Output& out);

 private:
  Steps after_mapper(PairEmitter& out, const Variables& environment);
  Steps play(const Role& role, const Variables& environment, const Context& context, Steps next);

  Plan& plan_;
  Site site_;
  std::uint64_t combiner_bytes_;
  std::filesystem::path folder_;
  std::uint64_t maps_ = 0;
};

}  // namespace mrmpi::streaming
