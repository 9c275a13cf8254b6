#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "files/entry.hpp"
#include "files/stand_ins.hpp"
#include "mrmpi/context.hpp"

namespace mrmpi {

class World;

/// How the work on a file can be shared.
struct Workload {
  /// Reading can start at any byte of its text.
  bool cuttable = false;

  /// It lies in one stream with the file before it, so both go to one rank.
  bool follows_previous = false;
  /// The size of its text, if that is known. If not, its size as stored.
  std::uint64_t bytes = 0;
  bool knows_text = false;
  /// An estimate of the work to decode and map it, in bytes of plain text.
  std::uint64_t weight = 0;
};

/// Every input file, in input order. It is the same on all ranks, and those of a node share a large
/// one.
class FileTable final : public InputFiles {
 public:
  /// What listing found besides the files.
  struct Facts {
    std::filesystem::path root{};
    /// ICU's name for the encoding of text without a BOM; empty for UTF-8.
    std::string encoding;
    std::uint64_t hidden_count = 0;
    /// The most memory that any file's decoders took while its head was read. For xz and zstd the
    /// constructor raises it, since a later stream of a file may need a larger window.
    std::uint64_t decoder_bytes = 0;
    /// --memory, or 0 for no bound.
    std::uint64_t memory_limit_bytes = 0;
    /// See InputOptions.
    bool keeps_repeats = false;
    StandIns stand_ins{};
    /// The files that were left out as binary, and the first by name.
    std::uint64_t binary_count = 0;
    std::string first_binary{};
  };

  FileTable() = default;
  /// `entries` come in any order and may repeat. They point into `names`, which should have
  /// capacity for kPadding more bytes. With a `world` the call is collective, and all ranks get
  /// rank 0's entries and names.
  FileTable(Facts facts, std::vector<Entry> entries, std::string names, World* world = nullptr);

  /// The memory that a table of this size takes.
  static std::uint64_t bytes_for(std::uint64_t files, std::uint64_t name_bytes);

  [[nodiscard]] std::uint32_t size() const override {
    return static_cast<std::uint32_t>(entries_.size());
  }
  [[nodiscard]] InputFile operator[](std::uint32_t index) const override {
    const Entry& file = entries_[index];
    return {name_of(file), index,     file.name_rank, file.size,
            file.mtime_ns, file.form, file.is_blank,  file.may_be_in_result};
  }
  [[nodiscard]] InputFile by_name_rank(std::uint32_t name_rank) const override {
    return (*this)[by_name_[name_rank]];
  }

  [[nodiscard]] PaddedView name_at_rank(std::uint32_t name_rank) const override {
    const NamePlace place = name_places_[name_rank];
    return {names_.data() + place.start, place.size};
  }
  [[nodiscard]] std::uint64_t likely_text_bytes(std::uint32_t index) const;
  /// How the work on a file can be shared. The answer changes when the file is unpacked, so where
  /// splits fall must not depend on it.
  [[nodiscard]] Workload workload(std::uint32_t index) const;
  /// The file on disk: for a member, its archive.
  [[nodiscard]] std::filesystem::path path(std::uint32_t index) const;
  [[nodiscard]] const Entry& entry(std::uint32_t index) const { return entries_[index]; }

  [[nodiscard]] const std::filesystem::path& root() const override { return facts_.root; }
  [[nodiscard]] std::string describe(std::uint32_t index, std::uint64_t offset) const override;
  /// How many names were passed over for starting with "." or "_".
  [[nodiscard]] std::uint64_t hidden_count() const { return facts_.hidden_count; }
  /// What the table, the hungriest decoder and Parquet's pages take from each rank's memory.
  [[nodiscard]] std::uint64_t memory_bytes() const;
  /// A hash of the root and of each file's name, size and time of change.
  [[nodiscard]] std::uint64_t fingerprint() const;
  [[nodiscard]] const Facts& facts() const { return facts_; }
  Facts& facts() { return facts_; }

 private:
  struct NamePlace {
    std::uint32_t start;
    std::uint32_t size;
  };

  [[nodiscard]] PaddedView name_of(const Entry& file) const {
    return {names_.data() + file.name_start, file.name_size};
  }
  [[nodiscard]] std::string_view disk_name_of(const Entry& file) const {
    return file.disk_name(name_of(file));
  }

  /// Sets `view` to rank 0's `items`, and keeps them or a copy.
  template <class Items>
  void keep(Items items, std::span<const typename Items::value_type>& view, World* world);

  Facts facts_;
  std::span<const Entry> entries_;
  /// Indexes of `entries_`, sorted by name.
  std::span<const std::uint32_t> by_name_;
  /// Where each name lies in `names_`, in the order of `by_name_`.
  std::span<const NamePlace> name_places_;
  std::span<const char> names_;
  std::vector<std::shared_ptr<const void>> owners_;
};

}  // namespace mrmpi
