#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "compact/contents.hpp"
#include "index/compact_pairs.hpp"
#include "mrmpi/options.hpp"
#include "mrmpi/setup.hpp"

namespace mrmpi {

/// The INPUTs of `index` that are earlier indexes. Their splits are the job's own.
class MergedIndexes {
 public:
  /// Takes them out of `inputs`, and adds their splits and their memory to the settings. Throws if
  /// one was made by other rules than these.
  void claim(Arguments& inputs, const TokenRules& tokens, bool has_positions, Settings& settings);

  [[nodiscard]] bool empty() const { return indexes_.empty(); }
  [[nodiscard]] std::vector<Numbering::EarlierIndex> sizes() const;
  [[nodiscard]] const Result& result(std::uint32_t index) const { return indexes_[index].result; }

  /// Emits the pairs of the emitter's split.
  void map(const Numbering& numbering, IndexEmitter& out);

 private:
  class Mapper;

  struct Merged {
    Result result;
    compact::Facts facts;
    std::unique_ptr<compact::Contents> contents;
  };
  struct Range {
    std::uint32_t index;
    std::uint32_t file;
    std::uint64_t begin;
    std::uint64_t end;
  };

  void plan(Merged& index, std::uint32_t number, Settings& settings);

  bool has_positions_ = true;
  std::vector<Merged> indexes_;
  std::vector<Range> splits_;
};

}  // namespace mrmpi
