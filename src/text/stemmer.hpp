#pragma once

#include <memory>
#include <string>
#include <string_view>

struct sb_stemmer;

namespace mrmpi {

/// One of Snowball's stemmers.
class Stemmer {
 public:
  /// Throws UsageError for a language that it doesn't know, or in a build without libstemmer.
  explicit Stemmer(const std::string& language);

  /// The stem of `word`: never empty, and valid until the next call. A word that is very long or
  /// not UTF-8 comes back unchanged.
  std::string_view stem(std::string_view word);

 private:
  std::shared_ptr<sb_stemmer> stemmer_;
};

}  // namespace mrmpi
