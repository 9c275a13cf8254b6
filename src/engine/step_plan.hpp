#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/checkpoint.hpp"
#include "core/source.hpp"
#include "mrmpi/pipeline.hpp"
#include "sources/kept.hpp"

namespace mrmpi {

/// A job, with where its input comes from and where its rows go.
struct StepPlan {
  AnyJob& job;
  const Settings& settings;

  /// The input, if the step reads files.
  std::unique_ptr<Source> files{};
  /// Otherwise, opens what earlier steps have kept. It is collective, and isn't called if a
  /// checkpoint has the step finished.
  std::function<std::unique_ptr<Source>()> open_kept{};

  /// If set, the step writes the output of this name, which is empty for OUTPUT's own parts.
  /// Exactly one of `output`, `keep` and `next` is set.
  std::optional<std::string> output{};
  /// If set, the step keeps typed pairs for a pipeline.
  KeptWriter::Add keep = nullptr;
  /// If set, the step keeps rows of text for a chain's next job, which has these settings.
  const Settings* next = nullptr;
};

/// What a step has left.
struct StepOutcome : Outcome {
  std::size_t step = 0;
  std::uint32_t parts = 0;
  /// The rows that it kept. If an earlier run finished the step, this is empty until
  /// Keeping::rows_of restores them.
  std::optional<Kept> rows;
  std::optional<Checkpoint> checkpoint;
};

}  // namespace mrmpi
