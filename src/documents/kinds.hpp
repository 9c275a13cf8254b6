#pragma once

// The kinds of document, as --documents spells them, and how the input's names choose one.

#include <span>
#include <string>

#include "mrmpi/text_input.hpp"

namespace mrmpi {

struct DocumentKind {
  std::string_view name;
  FileForm form;
  /// Whether --text-field chooses its text.
  bool has_text_fields;
  /// What its parser adds to Settings::record_cost. It may copy the record, and simdjson takes
  /// more.
  std::uint64_t parser_cost;
  /// What its records should be, for Settings::skip_advice.
  std::string_view advice{};
};

/// Throws UsageError if there is no such kind.
const DocumentKind& kind_named(std::string_view name);

std::vector<std::string> document_kinds();

/// The form of a file that holds documents of this kind.
FileForm form_of_kind(std::string_view kind, std::string_view name, std::string_view head);

/// The form of a file by its name, or else as the rules' kind. `text_names` are those that make a
/// .tsv file's first row a header.
FileForm form_by_name(std::string_view name, std::string_view head, const DocumentRules& rules,
                      std::span<const std::string> text_names);

/// The kind that all files with text have by their names, or else the rules' own kind. The files'
/// forms must come from form_by_name(). Throws if a kind has most of the bytes but not all the
/// files.
std::string choose_kind(const InputFiles& files, const DocumentRules& rules);
/// The greatest DocumentKind::parser_cost among the kinds that those files have by their names.
std::uint64_t most_parser_cost(const InputFiles& files, const DocumentRules& rules);

}  // namespace mrmpi
