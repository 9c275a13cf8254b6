#pragma once

#include <filesystem>
#include <vector>

#include "core/sink.hpp"
#include "core/source.hpp"

namespace mrmpi {

/// The rows that the step before has left in a RowSink. Its parts are the files, and its runs the
/// splits, each at home on the rank that holds it. Offsets are those that the rows would have as
/// lines of text.
class RowSource final : public Source, private InputFiles {
 public:
  /// Collective. `slices` are this rank's; their runs are in `kept`, or in files in `folder`.
  RowSource(World& world, const Settings& settings, std::uint32_t parts,
            std::span<const WrittenSlice> slices, const std::shared_ptr<Blob>& kept,
            PageStore& store, const std::filesystem::path& folder);

  [[nodiscard]] const InputFiles& files() const override { return *this; }
  [[nodiscard]] std::vector<Bundle> bundles(std::uint64_t wanted) const override;
  [[nodiscard]] std::unique_ptr<SplitReader> reader(ReadLimits limits,
                                                    std::function<void()> poll) const override;
  [[nodiscard]] std::uint64_t memory_bytes() const override;
  [[nodiscard]] std::uint64_t fingerprint() const override;
  [[nodiscard]] std::string describe(std::uint32_t file, std::uint64_t offset) const override;

 private:
  class Reader;

  /// A split as all ranks know it. They sort in input order.
  struct Known {
    std::uint32_t part = 0;
    std::uint32_t slice = 0;
    /// Which of its home's `segments_` it is.
    std::uint64_t segment = 0;
    std::uint64_t home = 0;
    std::uint64_t text_bytes = 0;
    std::uint64_t offset = 0;

    auto operator<=>(const Known&) const = default;
    auto packed() { return std::tie(part, slice, segment, home, text_bytes); }
  };

  [[nodiscard]] std::uint32_t size() const override {
    return static_cast<std::uint32_t>(parts_.size());
  }
  [[nodiscard]] InputFile operator[](std::uint32_t index) const override {
    return {parts_[index].first.view(), index, index, parts_[index].second};
  }
  [[nodiscard]] InputFile by_name_rank(std::uint32_t rank) const override { return (*this)[rank]; }
  [[nodiscard]] PaddedView name_at_rank(std::uint32_t rank) const override {
    return (*this)[rank].name;
  }
  [[nodiscard]] const std::filesystem::path& root() const override { return no_root_; }

  const Settings& settings_;
  /// Their names and sizes.
  std::vector<std::pair<PaddedString, std::uint64_t>> parts_;
  std::filesystem::path no_root_;
  std::vector<Known> splits_;
  std::vector<Segment> segments_;
};

}  // namespace mrmpi
