#pragma once

#include <span>
#include <string>
#include <vector>

#include "documents/parser.hpp"

namespace mrmpi {

/// Whether `name` is one of `names`, whatever the case of its ASCII letters.
bool names_any(std::string_view name, std::span<const std::string> names);

/// Whether the rules name each document by its place.
inline bool names_by_place(const DocumentRules& rules) {
  return !rules.id_fields.empty() && rules.id_fields[0].empty();
}

/// Throws the Error for a document that passes DocumentRules::most_fields.
[[noreturn]] void refuse_many_fields(std::size_t most);

/// Picks a document's id and text from the named values of a record: JSON's fields, or a row's
/// cells.
class Fields {
 public:
  /// What a value is used for: bit i is set if the value's name is names()[i].
  using Roles = std::uint64_t;

  explicit Fields(const DocumentRules& rules);

  /// The names of all fields that may be used: those for the id, and then those for the text.
  [[nodiscard]] std::span<const std::string> names() const { return names_; }
  [[nodiscard]] std::span<const std::string> id_names() const { return names().first(ids_); }
  [[nodiscard]] std::span<const std::string> text_names() const { return names().subspan(ids_); }
  [[nodiscard]] Roles roles_of(std::string_view name) const;
  [[nodiscard]] Roles text_roles(Roles roles) const { return roles >> ids_ << ids_; }
  /// The roles of each of a table's columns. Throws if one that the rules need is missing.
  [[nodiscard]] std::vector<Roles> roles_of_columns(std::span<const std::string> columns) const;
  /// Given the `roles` that a record has, returns those that are used: the first for the id, and
  /// those that make up the text.
  [[nodiscard]] Roles first_choices(Roles roles) const;

  void start() {
    values_.clear();
    present_ = 0;
  }
  /// Adds a value of the present record. Call it once for each item of a list, and not for a null.
  void add(Roles roles, PaddedView value) {
    if (roles == 0) return;
    if (values_.size() == most_values_) refuse_many_fields(most_values_);
    values_.emplace_back(roles, value);
    present_ |= roles;
  }
  /// Fills in `document` from the values since start().
  void finish(Document& document) const;

 private:
  [[nodiscard]] PaddedView find_id() const;
  [[nodiscard]] Roles title_role() const { return Roles{1} << ids_; }

  std::vector<std::string> names_;
  std::size_t ids_ = 0;
  bool needs_id_;
  /// Set if the rules name no text field. The text is then the title, and the first of the other
  /// text names that a record has.
  bool has_usual_text_;
  std::size_t most_values_;
  std::vector<std::pair<Roles, PaddedView>> values_;
  Roles present_ = 0;
};

/// A number as an id: pandas writes whole numbers as 1.0 in a column that has a gap.
inline PaddedView without_zero_fraction(PaddedView number) {
  return number.ends_with(".0") ? number.substr(0, number.size() - 2) : number;
}

}  // namespace mrmpi
