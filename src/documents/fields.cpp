#include "documents/fields.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>

#include "mrmpi/detail/error.hpp"
#include "text/lines.hpp"

namespace mrmpi {

namespace {

/// The usual text is the title, and the first of these.
constexpr auto kBodyNames =
    std::to_array<std::string_view>({"text", "contents", "content", "body", "passage"});

std::string_view only_title_warning() {
  static const std::string warning = fmt::format(
      "some documents have a title, but no {} or {}; name their other fields with --text-field",
      fmt::join(kBodyNames.begin(), kBodyNames.end() - 1, ", "), kBodyNames.back());
  return warning;
}

std::string either(std::span<const std::string> names) {
  return printable(fmt::format("{}", fmt::join(names, " or ")));
}

}  // namespace

bool names_any(std::string_view name, std::span<const std::string> names) {
  return std::ranges::any_of(names,
                             [&](std::string_view each) { return same_but_for_case(name, each); });
}

void refuse_many_fields(std::size_t most) {
  throw Error(fmt::format(
      "a document has over {} fields or items of text; a larger --memory raises the limit", most));
}

Fields::Fields(const DocumentRules& rules)
    : names_(rules.id_fields),
      needs_id_(!rules.id_fields.empty() && !names_by_place(rules)),
      has_usual_text_(rules.text_fields.empty()),
      most_values_(rules.most_fields) {
  if (names_.empty()) names_ = {"id", "_id", "docid", "doc_id", "docno", "pid"};
  if (names_by_place(rules)) names_.clear();
  ids_ = names_.size();
  if (has_usual_text_) {
    names_.emplace_back("title");
    names_.insert(names_.end(), kBodyNames.begin(), kBodyNames.end());
  }
  for (const std::string& name : rules.text_fields) {
    if (!names_any(name, text_names())) names_.push_back(name);
  }
  if (names_.size() >= std::numeric_limits<Roles>::digits) {
    throw UsageError("--id-field and --text-field name too many fields; give fewer");
  }
}

Fields::Roles Fields::roles_of(std::string_view name) const {
  Roles roles = 0;
  for (std::size_t i = 0; i < names_.size(); ++i) {
    if (same_but_for_case(name, names_[i])) roles |= Roles{1} << i;
  }
  return roles;
}

std::vector<Fields::Roles> Fields::roles_of_columns(std::span<const std::string> columns) const {
  std::vector<Roles> roles;
  Roles all = 0;
  for (const std::string& column : columns) all |= roles.emplace_back(roles_of(column));
  const auto refuse = [&](std::span<const std::string> missing, std::string_view cure) {
    throw Error(fmt::format("there is no column {}, only {}; {}", either(missing),
                            printable(fmt::format("{}", fmt::join(columns, ", ")), 300), cure));
  };
  if (needs_id_ && all == text_roles(all)) refuse(id_names(), "check --id-field");
  if (has_usual_text_ && text_roles(all) == 0) {
    refuse(text_names(),
           "name the text's with --text-field, or say what the file is with --documents");
  }
  for (std::size_t i = ids_; i < names_.size() && !has_usual_text_; ++i) {
    if ((all >> i & 1U) == 0) refuse(names().subspan(i, 1), "check --text-field");
  }
  return roles;
}

// `roles & -roles` is the first of some roles, and `roles &= roles - 1` takes that away.

Fields::Roles Fields::first_choices(Roles roles) const {
  const Roles texts = text_roles(roles);
  const Roles ids = roles ^ texts;
  const Roles bodies = has_usual_text_ ? texts & ~title_role() : 0;
  return (ids & -ids) | (texts ^ bodies) | (bodies & -bodies);
}

PaddedView Fields::find_id() const {
  for (Roles left = present_ ^ text_roles(present_); left != 0; left &= left - 1) {
    for (const auto& [roles, value] : values_) {
      if ((roles & left & -left) != 0 && !is_blank(value)) return trim(value);
    }
  }
  return {};
}

void Fields::finish(Document& document) const {
  document.id = find_id();
  Roles wanted = text_roles(first_choices(present_));
  if (wanted == 0 || (needs_id_ && document.id.empty())) {
    document.fault = wanted == 0 ? "its text is null, or it has no " + either(text_names())
                                 : "it has no " + either(id_names());
    return;
  }
  if (has_usual_text_ && wanted == title_role()) document.warning = only_title_warning();
  for (; wanted != 0; wanted &= wanted - 1) {
    for (const auto& [roles, value] : values_) {
      if ((roles & wanted & -wanted) != 0) document.fields.push_back(value);
    }
  }
}

}  // namespace mrmpi
