#pragma once

#include <fmt/format.h>

#include "mrmpi/context.hpp"
#include "sources/kept.hpp"

namespace mrmpi {

/// The parts of what a step has kept, as the files that a later job sees. Sizes and offsets count
/// as Chunk::size does.
class KeptParts final : public InputFiles {
 public:
  explicit KeptParts(const Kept& kept) {
    for (std::uint32_t part = 0; part < kept.parts; ++part) {
      parts_.emplace_back(PaddedString(fmt::format("part-r-{:05}", part)), 0);
    }
    for (const Chunk& chunk : kept.chunks) parts_[chunk.partition].second += chunk.size;
  }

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
  [[nodiscard]] std::string describe(std::uint32_t file, std::uint64_t offset) const override {
    return fmt::format("{} of the step before, at offset {}", std::string_view((*this)[file].name),
                       offset);
  }
  [[nodiscard]] std::uint64_t memory_bytes() const { return 4 * kPadding * parts_.size(); }

 private:
  /// Their names and sizes.
  std::vector<std::pair<PaddedString, std::uint64_t>> parts_;
  std::filesystem::path no_root_;
};

}  // namespace mrmpi
