#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "compact/contents.hpp"
#include "index/compact_pairs.hpp"
#include "mrmpi/options.hpp"
#include "mrmpi/setup.hpp"

namespace mrmpi {

/// The INPUTs of `index` that are earlier indexes. The job reads them itself, as
/// Settings::own_input.
class MergedIndexes {
 public:
  struct Wishes {
    TokenRules tokens;
    bool has_positions = true;
    bool stores_text = false;
    /// --sources.
    std::string sources;
  };

  /// Takes the indexes out of `inputs`, and adds their splits, memory and warnings to `settings`.
  /// Throws if one was made by other rules than `wishes`.
  void claim(Arguments& inputs, const Wishes& wishes, Settings& settings);

  [[nodiscard]] bool empty() const { return indexes_.empty(); }
  [[nodiscard]] std::vector<Numbering::EarlierIndex> sizes() const;
  [[nodiscard]] const Result& result(std::uint32_t index) const { return indexes_[index].result; }

  /// Emits the pairs of `out.split()`, which must be one of the splits that claim() added.
  void map(const Numbering& numbering, IndexEmitter& out);

 private:
  class Mapper;

  struct Merged {
    Result result;
    compact::Facts facts;
    /// The folder that the names of its files count from.
    std::filesystem::path root;
    std::unique_ptr<compact::Contents> contents{};
  };
  struct Range {
    std::uint32_t index;
    std::uint32_t file;
    std::uint64_t begin;
    std::uint64_t end;
  };

  static void judge(const Merged& index, const Wishes& wishes, bool is_alone, Settings& settings);
  void plan(Merged& index, std::uint32_t number, Settings& settings);

  bool has_positions_ = true;
  std::vector<Merged> indexes_;
  std::vector<Range> splits_;
};

}  // namespace mrmpi
