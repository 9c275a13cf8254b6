#pragma once

#include <optional>
#include <vector>

#include "index/compact_pairs.hpp"
#include "mrmpi/text_input.hpp"

namespace mrmpi {

/// Maps documents to the compact index's pairs.
///
/// A value holds its document's length, so a document's terms wait until it ends. A long one goes
/// in several batches, as does a file that is cut into splits.
class TextMapper {
 public:
  static constexpr std::uint64_t kMemoryBytes = 3 * kMiB;

  struct Rules {
    bool has_positions = true;
    bool stores_text = false;
    bool has_files_as_documents = true;
    /// Whether to look for repeated names. Files can't have any, unless an earlier index is merged.
    bool checks_names = true;
    /// What all SourceFiles have in common.
    compact::SourceFile source{};
  };

  /// `numbering` must outlive it.
  TextMapper(Rules rules, const Numbering& numbering);

  void start_split(IndexEmitter& out);
  void map(const Text& text, IndexEmitter& out);
  void finish_split(IndexEmitter& out);

 private:
  struct Term {
    std::uint32_t end;
    /// Counted from the batch's origin.
    std::uint32_t position;
  };

  void add_source(const InputFile& file);
  void add_terms(const Text& text, IndexEmitter& out);
  void start_batch(const Text& text, const Word& first, IndexEmitter& out);
  void emit_terms(IndexEmitter& out);
  void end_document(PaddedView name, std::uint64_t place, bool is_named, IndexEmitter& out);
  void store(std::string_view text, compact::TextStart start);
  void emit_sheet();

  Rules rules_;
  const Numbering& numbering_;
  PairWriter pairs_;

  /// Where the present batch of terms starts.
  Origin origin_;
  std::uint64_t ordinal_ = 0;
  /// The present document's words so far in this split, and how many of them were emitted as terms.
  std::uint64_t words_ = 0;
  std::uint64_t length_ = 0;
  /// The batch is the first `term_count_` of these.
  std::vector<Term> terms_;
  std::size_t term_count_ = 0;
  std::vector<char> term_text_;

  std::optional<compact::SheetWriter> sheet_;
  Origin sheet_origin_;
  std::uint64_t sheets_ = 0;
};

}  // namespace mrmpi
