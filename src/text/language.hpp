#pragma once

#include <string>
#include <string_view>

namespace mrmpi {

/// A language's own rules for case and apostrophes, as Lucene's analysers have them.
class Language {
 public:
  /// `name` is a name or a code, as --stem takes. Most languages, and "", have no such rules.
  explicit Language(std::string_view name);

  /// Whether lower() can differ from lowercase().
  [[nodiscard]] bool has_own_case() const;
  [[nodiscard]] std::string lower(std::string_view word) const;
  /// `word` without what an apostrophe ties to it: l'avion gives avion, and İzmir'de gives İzmir.
  [[nodiscard]] std::string_view without_clitics(std::string_view word) const;

 private:
  /// ISO 639-1.
  std::string_view code_;
  /// The words that an apostrophe ties to the next, as in " c d j l ", with spaces round each.
  std::string_view articles_;
};

}  // namespace mrmpi
