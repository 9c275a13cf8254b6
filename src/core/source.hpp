#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "mrmpi/emitter.hpp"
#include "runs/run.hpp"

namespace mrmpi {

class World;

/// Consecutive splits that one rank takes together: several small ones, or all of a stream that
/// can be read only from its start.
struct Bundle {
  SplitRange splits;
  /// The sum of RecordBlock::progress over all its splits.
  std::uint64_t bytes = 0;
  /// An estimate of the work to map it, in bytes of plain text.
  std::uint64_t weight = 0;
  /// Other ranks can't read its later splits for themselves, but can be sent their text.
  bool is_stream = false;
  /// Set if only this rank has its data.
  std::optional<std::size_t> home{};

  /// Leaves out `home`, since a bundle that has one is never sent.
  auto packed() { return std::tie(splits, bytes, weight, is_stream); }
};

/// Some records of a split. They are views into `text`, which starts at `offset` of their file.
struct RecordBlock {
  std::span<const PaddedView> records;
  PaddedView text;
  std::uint64_t offset = 0;
  /// What the block adds to the progress: the size of `text`, or if the size of the file's whole
  /// text is unknown, the stored bytes that it was decoded from.
  std::uint64_t progress = 0;
};

/// Reads splits in any order. It is quickest when each follows the one before.
class SplitReader {
 public:
  struct End {
    /// The next split that exists. A source may leave numbers unused.
    std::uint64_t following = 0;
    std::uint64_t lines = 0;
    std::uint64_t blank_lines = 0;
    /// The bytes read from disk, before any decoding.
    std::uint64_t bytes_read = 0;
    /// Of a split that has no blocks: the bytes of its kept pairs.
    std::uint64_t kept_bytes = 0;
  };

  virtual ~SplitReader() = default;

  virtual Split open(std::uint64_t number) = 0;
  /// Nothing at the end of the split. A block has a record or more, and lasts until the next call.
  virtual std::optional<RecordBlock> next() = 0;
  /// Call it once next() has given nothing.
  virtual End close() = 0;
};

struct ReadLimits {
  /// A longer record is refused.
  std::uint64_t record_bytes = 0;
  /// The usual size of a block.
  std::uint64_t block_bytes = 64 * kKiB;
};

/// A step's input, as splits that are numbered in input order. All ranks see the same splits,
/// however many ranks there are.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual const InputFiles& files() const = 0;
  /// Collective. Called before a step maps the `wanted` bundles, which are what a checkpoint has
  /// left. It may make bundles() finer, but no split changes. If that takes time, it tells
  /// `on_start` how much progress all ranks will report to World::poll.
  virtual void prepare(World& /*world*/, std::span<const Bundle> /*wanted*/, ReadLimits /*limits*/,
                       const std::function<void(std::uint64_t)>& /*on_start*/) {}
  /// All the splits, in about `wanted` bundles if they can be divided so finely.
  [[nodiscard]] virtual std::vector<Bundle> bundles(std::uint64_t wanted) const = 0;
  /// The reader calls `poll` often, and lets what it throws pass.
  [[nodiscard]] virtual std::unique_ptr<SplitReader> reader(ReadLimits limits,
                                                            std::function<void()> poll) const = 0;
  /// What the source and a reader take of --memory, beside the records.
  [[nodiscard]] virtual std::uint64_t memory_bytes() const = 0;
  /// A hash that changes when input from outside the command does.
  [[nodiscard]] virtual std::uint64_t fingerprint() const { return 0; }
};

}  // namespace mrmpi
