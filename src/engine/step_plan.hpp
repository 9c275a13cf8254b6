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

  /// It reads files,
  std::unique_ptr<Source> files{};
  /// or what earlier steps have kept. This is collective, and isn't called if a checkpoint has the
  /// step finished.
  std::function<std::unique_ptr<Source>()> open_kept{};

  /// It writes the output of this name, which is empty for OUTPUT's own parts,
  std::optional<std::string> output{};
  /// or keeps typed pairs,
  KeptWriter::Add keep = nullptr;
  /// or keeps rows of text, for a job with these settings.
  const Settings* next = nullptr;
};

/// What a step has left.
struct StepOutcome : Outcome {
  std::size_t step = 0;
  std::uint32_t parts = 0;
  /// Of a step that an earlier run finished, they are checked only when they are needed.
  std::optional<Kept> rows;
  std::optional<Checkpoint> checkpoint;
};

}  // namespace mrmpi
