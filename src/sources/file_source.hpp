#pragma once

#include <map>
#include <vector>

#include "core/source.hpp"
#include "mrmpi/setup.hpp"
#include "sources/file_table.hpp"

namespace mrmpi {

class World;

/// The files that the command line names. Each is cut into splits at multiples of one size.
///
/// How much text a compressed or transcoded file holds isn't known beforehand. It gets far more
/// numbers than it is likely to need, and its reader passes over those that are left.
class FileSource final : public Source {
 public:
  /// Collective.
  FileSource(World& world, FileTable files, const Settings& settings);

  [[nodiscard]] const FileTable& files() const override { return files_; }
  /// Lets ranks share the files that are too much for one: it unpacks compressed ones, and finds
  /// each split's first frame in those that need a Framer.
  void prepare(World& world, std::span<const Bundle> wanted, ReadLimits limits,
               const std::function<void(std::uint64_t)>& on_start) override;
  [[nodiscard]] std::vector<Bundle> bundles(std::uint64_t wanted) const override;
  [[nodiscard]] std::unique_ptr<SplitReader> reader(ReadLimits limits,
                                                    std::function<void()> poll) const override;
  [[nodiscard]] std::uint64_t memory_bytes() const override;
  [[nodiscard]] std::uint64_t fingerprint() const override { return files_.fingerprint(); }

  /// Whether a smaller split size would give ranks more to share.
  [[nodiscard]] bool can_be_cut() const { return can_be_cut_; }
  /// All splits' numbers are below this. Under HadoopRules, none is unused.
  [[nodiscard]] std::uint64_t end() const { return first_splits_.back(); }

 private:
  class Reader;

  [[nodiscard]] std::uint32_t file_of(std::uint64_t number) const;
  [[nodiscard]] std::uint64_t splits_of(std::uint32_t file) const;
  [[nodiscard]] std::vector<std::vector<std::uint64_t>> cut_by_lines(World& world,
                                                                     std::uint64_t lines) const;
  [[nodiscard]] Split split(std::uint32_t file, std::uint64_t number) const;
  [[nodiscard]] FileForm form_of(std::uint32_t file) const;
  [[nodiscard]] Workload workload_of(std::uint32_t file) const;
  /// The `frame` to give FramedReader::open for this split, or 0 if none is known.
  [[nodiscard]] std::uint64_t frame_for(const Split& split) const;
  // Collective.
  void unpack(World& world, std::span<const Bundle> wanted,
              const std::function<void(std::uint64_t)>& on_start);
  void find_frames(World& world, std::span<const Bundle> wanted, ReadLimits limits);

  FileTable files_;
  const Settings& settings_;

  std::uint64_t split_bytes_;
  bool can_be_cut_ = false;
  bool has_parquet_ = false;
  /// The number of each file's first split, and lastly end().
  std::vector<std::uint64_t> first_splits_ = {0};
  /// Only with HadoopRules::lines_per_split: for each file, where its splits start.
  std::vector<std::vector<std::uint64_t>> line_cuts_;
  /// For some files that need a Framer: what search_frames() found for each split after the first.
  std::map<std::uint32_t, std::vector<std::uint64_t>> frames_;
};

}  // namespace mrmpi
