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
  /// Collective. `slices` are those that this rank wrote. Their bytes are in `own`, or if that is
  /// null, in the folder `files`.
  Kept(const World& world, std::span<const WrittenSlice> slices, std::uint32_t part_count,
       std::shared_ptr<Blob> own, std::filesystem::path files);

  /// The only rank that can read `chunk`, or nothing if the chunks are in files, which all can
  /// read.
  [[nodiscard]] std::optional<std::size_t> home_of(const Chunk& chunk) const {
    return blob ? std::optional(chunk.home) : std::nullopt;
  }
  [[nodiscard]] std::uint64_t memory_bytes() const;

  std::shared_ptr<Blob> blob;
  std::filesystem::path folder;
  std::uint32_t parts;
  std::vector<Chunk> chunks;
  std::uint64_t bytes = 0;
  /// For kept pairs: whether their keys rise, with each chunk's all below the next one's first_key.
  bool is_sorted = true;
};

/// Gives one rank the bytes of kept chunks: its own, those in files, and those that it has fetched.
class ChunkAccess {
 public:
  explicit ChunkAccess(const Kept& kept) : kept_(kept) {}

  /// Collective. Copies to this rank those of the `wanted` chunks that only another rank can read.
  /// Returns how many bytes it received.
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
