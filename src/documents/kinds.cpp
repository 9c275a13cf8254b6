#include "documents/kinds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "documents/fields.hpp"
#include "documents/json.hpp"
#include "documents/tab_lines.hpp"
#include "documents/table.hpp"
#include "files/format.hpp"
#include "mrmpi/detail/error.hpp"
#include "text/lines.hpp"

namespace mrmpi {

namespace {

constexpr auto kKinds = std::to_array<DocumentKind>({
    {"files", FileForm::text, false, 0},
    {"lines", FileForm::tab_lines, false, 0,
     "Each line should be id<TAB>text; for plain text give --documents files, and for JSON "
     "--documents jsonl"},
    {"csv", FileForm::table, true, 2,
     "Each row should have the header's cells, with quotes round any that holds a separator or a "
     "line break"},
    {"jsonl", FileForm::json, true, 5,
     "Each record should be a JSON object with the text in a field of its own, as pandas writes "
     "with orient=\"records\"; --id-field and --text-field name other fields, and --documents "
     "files reads JSON as plain text"},
    {"trec", FileForm::trec, false, 2, "Each document should stand between <DOC> and </DOC>"},
    {"wet", FileForm::wet, false, 2,
     "The files should be WARC, with the text in conversion records"},
    {"parquet", FileForm::parquet, true, 2, "--id-field and --text-field name other columns"},
});

/// Empty if the name doesn't tell.
std::string_view kind_by_name(std::string_view name, const DocumentRules& rules) {
  const std::string_view kind = text_kind_of(name);
  if (kind.empty()) return inner_extension(name) == ".parquet" ? "parquet" : "";
  return !rules.reads_tables && (kind == "csv" || kind == "lines") ? "" : kind;
}

/// The same for a file whose form has come from form_by_name().
std::string_view kind_of(const InputFile& file, const DocumentRules& rules) {
  if (file.form == FileForm::parquet) return "parquet";
  const std::string_view kind = kind_by_name(file.name, rules);
  return kind == "lines" && file.form == FileForm::table ? "csv" : kind;
}

/// A first document such as `d7<TAB>text` or `a<TAB>form, content` is no header.
bool has_text_heading(std::string_view head, const DocumentRules& rules,
                      std::span<const std::string> text_names) {
  const PaddedString padded(head);
  const Table table(padded.view(), text_names);
  return table.is_recognised() &&
         (table.separator() == '\t' || table.header().find('\t') == PaddedView::npos) &&
         (table.columns()[0].find_first_of("0123456789") == std::string::npos ||
          names_any(table.columns()[0], rules.id_fields));
}

}  // namespace

std::vector<std::string> document_kinds() {
  std::vector<std::string> names(kKinds.size());
  std::ranges::transform(kKinds, names.begin(), &DocumentKind::name);
  return names;
}

const DocumentKind& kind_named(std::string_view name) {
  const auto* kind = std::ranges::find(kKinds, name, &DocumentKind::name);
  if (kind == kKinds.end()) throw UsageError("unknown --documents " + printable(name));
  return *kind;
}

FileForm form_of_kind(std::string_view kind, std::string_view name, std::string_view head) {
  const FileForm form = kind_named(kind).form;
  if (form == FileForm::tab_lines) return form_of_tab_lines(head);
  return form == FileForm::json ? form_of_json(name, head) : form;
}

FileForm form_by_name(std::string_view name, std::string_view head, const DocumentRules& rules,
                      std::span<const std::string> text_names) {
  if (is_parquet(head)) return FileForm::parquet;
  const std::string_view kind = kind_by_name(name, rules);
  if (kind == "lines" && has_text_heading(head, rules, text_names)) return FileForm::table;
  return form_of_kind(kind.empty() ? rules.documents : kind, name, head);
}

std::string choose_kind(const InputFiles& files, const DocumentRules& rules) {
  struct Share {
    std::uint64_t bytes = 0;
    std::string_view first_file;
  };

  std::map<std::string_view, Share> shares;
  std::uint64_t bytes = 0;
  for (std::uint32_t index = 0; index < files.size(); ++index) {
    const InputFile file = files[index];
    if (file.is_blank) continue;
    const std::string_view kind = kind_of(file, rules);
    shares.try_emplace(kind, Share{0, file.name}).first->second.bytes += file.size;
    bytes += file.size;
  }
  if (shares.size() == 1 && !shares.contains("")) return std::string(shares.begin()->first);

  for (const auto& [kind, share] : shares) {
    // Files whose names don't tell are of the job's own kind.
    const bool is_all =
        kind.empty() || (kind == rules.documents && shares.size() == 2 && shares.contains(""));
    const bool is_no_text = kind == "parquet" && rules.documents == "files";
    if (is_all || (2 * share.bytes <= bytes && !is_no_text)) continue;
    const auto other = kind == shares.begin()->first ? std::next(shares.begin()) : shares.begin();
    throw Error(
        fmt::format("{} holds {} documents, and {} seems not to; say what all the files hold with "
                    "--documents, or leave some out with --exclude",
                    printable(share.first_file), kind, printable(other->second.first_file)));
  }
  return rules.documents;
}

std::uint64_t most_parser_cost(const InputFiles& files, const DocumentRules& rules) {
  std::uint64_t cost = 0;
  for (std::uint32_t index = 0; index < files.size(); ++index) {
    const std::string_view kind = kind_of(files[index], rules);
    if (!kind.empty()) cost = std::max<std::uint64_t>(cost, kind_named(kind).parser_cost);
  }
  return cost;
}

}  // namespace mrmpi
