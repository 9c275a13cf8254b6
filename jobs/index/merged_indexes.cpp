#include "index/merged_indexes.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/file.hpp"
#include "base/hash.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

/// Mapping a byte of a compact index takes about as long as mapping this many bytes of text.
constexpr std::uint64_t kCompactWeight = 3;

bool is_earlier_index(const std::string& input) {
  std::error_code absent;
  return fs::exists(fs::path(input) / Manifest::kName, absent) &&
         compact::is_index(read_manifest(input));
}

bool has_rules(const compact::Facts& index, const TokenRules& rules) {
  const auto parts = [](const TokenRules& of) {
    return std::tie(of.tokens, of.letter_case, of.stem, of.stopwords);
  };
  return parts(index.tokens) == parts(rules);
}

}  // namespace

class MergedIndexes::Mapper final : public compact::Contents::Reader {
 public:
  Mapper(const MergedIndexes& merged, const Range& range, const Numbering& numbering,
         IndexEmitter& out)
      : index_(range.index),
        has_positions_(merged.has_positions_),
        numbering_(numbering),
        out_(out),
        pairs_(has_positions_),
        sheets_(range.begin) {
    const fs::path folder = merged.indexes_[index_].root.lexically_relative(out.files().root());
    if (folder != ".") folder_ = (folder / "").native();
    pairs_.start(out);
  }

  void finish() { pairs_.finish(); }

  void start_term(PaddedView term) override {
    term_.assign(term);
    pairs_.break_off();
    out_.poll();
  }

  void add_posting(const compact::Posting& posting, std::uint8_t length) override {
    Origin origin = numbering_.in_index(index_, posting.document);
    if (!has_positions_) {
      const std::uint64_t value = pairs_.prepare(origin, posting.document, length, 0);
      for (std::uint32_t i = 0; i < posting.count; ++i) out_.emit(term_.view(), value);
      return;
    }
    const std::uint64_t base =
        pairs_.prepare(origin, posting.document, length, posting.positions.back());
    for (const std::uint32_t position : posting.positions) out_.emit(term_.view(), base + position);
  }

  void add_row(compact::DocumentNumber document, const compact::DocumentRow& row) override {
    compact::DocumentRow moved = row;
    if (row.file != compact::kNoSource) moved.file += numbering_.source_of(index_);
    if (row.is_named_by_file) {
      name_.assign(folder_);
      name_.append(row.name);
      moved.name = name_.view();
    }
    const Origin origin = numbering_.in_index(index_, document);
    pairs_.prepare(origin, document, 0, 0);
    pairs_.add_name(moved.name, 0);
    pairs_.add_row(origin, moved);
  }

  void add_source(std::uint64_t file, compact::SourceFile source) override {
    if (!source.name.empty()) source.name.insert(0, folder_);
    pairs_.add_source(numbering_.source_of(index_) + file, source);
  }

  void add_sheet(const compact::Sheet& sheet) override {
    pairs_.add_sheet(numbering_.in_index(index_, sheet.first), sheets_++, sheet.last - sheet.first,
                     sheet.body.verified());
    out_.poll();
  }

 private:
  std::uint32_t index_;
  bool has_positions_;
  const Numbering& numbering_;
  IndexEmitter& out_;
  PairWriter pairs_;
  /// The next sheet's order. It starts at the range's offset, and a range has fewer sheets than
  /// bytes, so it rises across ranges too.
  std::uint64_t sheets_;
  /// The prefix that makes the index's file names relative to the new input root.
  std::string folder_;
  PaddedString term_;
  PaddedString name_;
};

void MergedIndexes::claim(Arguments& inputs, const Wishes& wishes, Settings& settings) {
  has_positions_ = wishes.has_positions;
  const auto first =
      std::stable_partition(inputs.begin(), inputs.end(), std::not_fn(is_earlier_index));
  const std::span earlier(first, inputs.end());
  if (!wishes.sources.empty() && (earlier.size() != 1 || !fs::is_directory(wishes.sources)))
    throw UsageError("--sources names the folder that one earlier index's files have moved to");
  for (const std::string& input : earlier) {
    const auto is_same = [&](const Merged& known) {
      return fs::equivalent(known.result.folder(), input);
    };
    if (std::ranges::any_of(indexes_, is_same)) continue;
    const Result result(input);
    const fs::path root =
        wishes.sources.empty()
            ? fs::path(result.property("input_root"))
            : (fs::absolute(wishes.sources) / "").lexically_normal().parent_path();
    indexes_.push_back({result, compact::Facts(result), root});
    judge(indexes_.back(), wishes, inputs.size() == 1, settings);
  }
  inputs.erase(first, inputs.end());
  if (!empty()) settings.job_bytes += compact::Contents::kMappedBytes;
  for (std::uint32_t number = 0; number < indexes_.size(); ++number)
    plan(indexes_[number], number, settings);
}

void MergedIndexes::judge(const Merged& index, const Wishes& wishes, bool is_alone,
                          Settings& settings) {
  const compact::Facts& facts = index.facts;
  const std::string name = printable(index.result.folder().native());
  if (!has_rules(facts, wishes.tokens) || (wishes.has_positions && !facts.layout.has_positions)) {
    throw Error(
        fmt::format("{} is an index that was made by other rules; to merge it, give just these:{}",
                    name, facts.options()));
  }
  if (wishes.tokens.tokens == "unicode" && !facts.tokens.folds) {
    if (!is_alone)
      throw Error(name + " has spellings that are now one term; index its documents again");
    settings.properties.erase("folding");
  }
  if (!facts.stores_text) settings.properties.erase(compact::kStoreProperty);
  if (facts.stores_text != wishes.stores_text) {
    settings.warnings.push_back(name + (facts.stores_text
                                            ? " stores its documents' text, which is kept; without "
                                              "--store, that of new ones isn't stored"
                                            : " doesn't store all its documents' text, so --store "
                                              "can't keep that; keep their files"));
  }
  if (std::error_code absent;
      facts.has_files_as_documents && !is_alone && !fs::exists(index.root, absent)) {
    settings.warnings.push_back(
        fmt::format("the files of {} were in {}, which is gone, and are named as if they still "
                    "were; if they have moved, give --sources DIR",
                    name, printable(index.root.native())));
  }
}

void MergedIndexes::plan(Merged& index, std::uint32_t number, Settings& settings) {
  index.contents = index.facts.is_text
                       ? compact::text_contents(index.result, *std::pmr::new_delete_resource())
                       : compact::compact_contents(index.result, has_positions_,
                                                   settings.memory_bytes / 8 / indexes_.size());
  settings.job_bytes += index.contents->memory_bytes();
  OwnInput& own = settings.own_input;
  own.roots.push_back(index.root);
  own.fingerprint = hash_bytes(read_file(index.result.folder() / Manifest::kName), own.fingerprint);

  std::vector<std::uint64_t> sizes;
  std::uint64_t total = 0;
  for (std::uint32_t file = 0; file <= index.facts.parts; ++file)
    total += sizes.emplace_back(index.contents->size_of(file));
  // Splits grow as the square root of the index's size, as the engine's own do.
  const auto split_bytes = static_cast<std::uint64_t>(64 * std::sqrt(static_cast<double>(total)));
  for (std::uint32_t file = 0; file < sizes.size(); ++file) {
    for (std::uint64_t begin = 0; begin < sizes[file]; begin += split_bytes) {
      splits_.push_back({number, file, begin, begin + split_bytes});
      own.split_weights.push_back(std::min(split_bytes, sizes[file] - begin) *
                                  (index.facts.is_text ? 1 : kCompactWeight));
    }
  }
}

std::vector<Numbering::EarlierIndex> MergedIndexes::sizes() const {
  std::vector<Numbering::EarlierIndex> all;
  all.reserve(indexes_.size());
  for (const Merged& index : indexes_)
    all.push_back({index.facts.documents, index.facts.terms, index.facts.sources});
  return all;
}

void MergedIndexes::map(const Numbering& numbering, IndexEmitter& out) {
  const Range& range = splits_.at(out.split().begin);
  Mapper mapper(*this, range, numbering, out);
  indexes_[range.index].contents->read(range.file, range.begin, range.end, mapper);
  mapper.finish();
}

}  // namespace mrmpi
