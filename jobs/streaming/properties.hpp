#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "streaming/words.hpp"

namespace mrmpi::streaming {

using Variables = std::map<std::string, std::string, std::less<>>;

/// Adds NAME=VALUE to `variables`. `flag` is for the message if it has another form.
void define(Variables& variables, std::string_view definition, std::string_view flag);

/// Adds a property as a child sees it: under its present and its old name, with underscores.
void export_property(Variables& environment, std::string_view name, const std::string& value);

/// The -D properties. Look them up by their present names, even if they were given by old ones.
/// Each look-up is noted, for ignored().
class Properties {
 public:
  Properties() = default;
  /// Of several definitions of one property, the last counts.
  explicit Properties(const Strings& definitions);

  /// As on Hadoop, an empty value is the same as none.
  std::optional<std::string> find(std::string_view name);
  std::string text(std::string_view name, std::string_view otherwise = "");
  std::string separator(std::string_view name) { return text(name, "\t"); }
  std::uint64_t number(std::string_view name, std::uint64_t otherwise, std::uint64_t least = 0);
  bool is_true(std::string_view name, bool otherwise);

  /// The names of Hadoop's properties that were given but never looked up. Throws if one would have
  /// changed the result.
  [[nodiscard]] Strings ignored() const;
  void export_all(Variables& environment) const;

 private:
  Variables values_;
  std::set<std::string, std::less<>> asked_;
};

}  // namespace mrmpi::streaming
