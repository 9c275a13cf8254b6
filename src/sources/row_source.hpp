#pragma once

#include "core/source.hpp"
#include "sources/kept_parts.hpp"

namespace mrmpi {

/// The rows that the step before has left in a RowSink. Its parts are the files, and its chunks the
/// splits. Offsets are those that the rows would have as lines of text.
class RowSource final : public Source {
 public:
  RowSource(const Settings& settings, const Kept& rows);

  [[nodiscard]] const InputFiles& files() const override { return parts_; }
  [[nodiscard]] std::vector<Bundle> bundles(std::uint64_t wanted) const override;
  [[nodiscard]] std::unique_ptr<SplitReader> reader(ReadLimits limits,
                                                    std::function<void()> poll) const override;
  [[nodiscard]] std::uint64_t memory_bytes() const override { return parts_.memory_bytes(); }

 private:
  class Reader;

  const Settings& settings_;
  ChunkAccess access_;
  KeptParts parts_;
  /// The offset of each chunk in its part.
  std::vector<std::uint64_t> offsets_;
};

}  // namespace mrmpi
