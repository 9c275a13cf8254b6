#pragma once

#include <filesystem>
#include <functional>

#include "mrmpi/api/context.hpp"
#include "mrmpi/map/map_buffer.hpp"
#include "mrmpi/runs/run.hpp"
#include "mrmpi/streaming/pair_codec.hpp"

namespace mrmpi::streaming {

/// Collects a mapper's pairs. When its memory is full, and at the end, it sorts them and sends them
/// through a new combiner.
class CombineStep final : public Step {
 public:
  /// `make_combiner` gives steps that end where `bypass` does. Very large pairs take the bypass.
  CombineStep(PairCodec codec, std::uint64_t memory_bytes, const std::filesystem::path& scratch,
              const Context& context, std::function<Steps()> make_combiner, Steps bypass);

  void add(PaddedView key, PaddedView value) override;
  void finish() override;

 private:
  [[nodiscard]] bool store_is_full();
  void combine();

  PairCodec codec_;
  std::uint64_t memory_bytes_;
  const Context& context_;
  std::function<Steps()> make_combiner_;
  Steps bypass_;
  RecordFormat format_;
  PageStore store_;
  RunList runs_;
  MapBuffer buffer_;
  std::size_t measured_runs_ = 0;
};

}  // namespace mrmpi::streaming
