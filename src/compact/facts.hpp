#pragma once

#include "compact/layout.hpp"
#include "mrmpi/text_input.hpp"
#include "result/result.hpp"

namespace mrmpi::compact {

// The job's counters and properties, in the manifest.
inline constexpr const char* kDocumentsCounter = "documents";
inline constexpr const char* kTermsCounter = "terms_in_documents";
inline constexpr const char* kSourcesCounter = "source_files";
inline constexpr const char* kShelfProperty = "shelf_bits";
inline constexpr const char* kStoreProperty = "stored_text";

/// What the manifest says of an index, be it compact or text.
struct Facts {
  /// Throws unless the result is an index whose parts can be read in place.
  explicit Facts(const Result& result);

  /// The options of `index` that make such an index, each after a space.
  [[nodiscard]] std::string options() const;

  bool is_text = false;
  Layout layout;
  TokenRules tokens;
  bool has_files_as_documents = false;
  /// Whether the index has the text of all its documents.
  bool stores_text = false;
  std::uint32_t parts = 0;
  DocumentNumber documents = 0;
  /// The sum of the documents' lengths.
  std::uint64_t terms = 0;
  /// SourceFiles are numbered below this.
  std::uint64_t sources = 0;
};

inline bool is_index(const Manifest& manifest) { return manifest.properties.contains("postings"); }
inline bool is_compact(const Manifest& manifest) {
  return manifest.properties.contains(kShelfProperty);
}

}  // namespace mrmpi::compact
