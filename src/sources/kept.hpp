#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "core/chunk.hpp"
#include "core/sink.hpp"
#include "runs/run.hpp"

namespace mrmpi {

/// What a step has kept. All ranks know all its chunks, in order.
struct Kept {
  /// Collective. `slices` are this rank's. Their bytes are in `own`, or if that is null, in files
  /// in `folder`.
  Kept(const World& world, std::span<const WrittenSlice> slices, std::uint32_t part_count,
       std::shared_ptr<Blob> own, std::filesystem::path files);

  /// Files can be read by any rank, and a blob only by its own.
  [[nodiscard]] std::optional<std::size_t> home_of(const Chunk& chunk) const {
    return blob ? std::optional(chunk.home) : std::nullopt;
  }
  [[nodiscard]] std::uint64_t memory_bytes() const;

  std::shared_ptr<Blob> blob;
  std::filesystem::path folder;
  std::uint32_t parts;
  std::vector<Chunk> chunks;
  std::uint64_t bytes = 0;
  /// Of pairs: their keys rise, and each chunk's are all below the next one's first_key.
  bool is_sorted = true;
};

/// One rank's way to the bytes of kept chunks.
class ChunkAccess {
 public:
  explicit ChunkAccess(const Kept& kept) : kept_(kept) {}

  /// Collective. Copies those of the `wanted` chunks that this rank can't read where
  /// they are. Returns their bytes.
  std::uint64_t fetch(World& world, const std::set<std::size_t>& wanted);
  /// The chunk must have no home, be at home here, or have been fetched.
  [[nodiscard]] Segment segment(std::size_t index, const std::function<void()>& poll) const;
  [[nodiscard]] const Kept& kept() const { return kept_; }

 private:
  const Kept& kept_;
  std::map<std::size_t, Segment> fetched_;
  /// It has no pages, and only keeps files open.
  mutable PageStore files_{0, {}};
};

}  // namespace mrmpi
