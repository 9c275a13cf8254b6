#include "text/stopwords.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/utf8.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"
#include "text/lines.hpp"
#include "text/lowercase.hpp"
#include "text/source_lines.hpp"
#include "text/window.hpp"

namespace mrmpi {
namespace {

constexpr std::uint64_t kLargestListBytes = 16 * kMiB;

/// The 33 that Lucene's English analyser drops, so that scores can be compared with its own.
constexpr std::string_view kEnglish =
    "a\nan\nand\nare\nas\nat\nbe\nbut\nby\nfor\nif\nin\ninto\nis\nit\nno\nnot\nof\non\nor\nsuch\n"
    "that\nthe\ntheir\nthen\nthere\nthese\nthey\nthis\nto\nwas\nwill\nwith";

[[noreturn]] void refuse_list(const std::string& path) {
  throw Error(fmt::format("--stopwords takes a regular file of up to {}, which {} is not",
                          format_size(kLargestListBytes), printable(path)));
}

void append_words(PaddedView line, std::string& words) {
  for (PaddedView rest = line; !rest.empty();) {
    const PaddedView word = first_run(rest, kWhitespace);
    if ((word[0] == '#' || word[0] == '|') && word.size() < line.size()) return;
    words.append(words.empty() ? "" : "\n").append(word);
    rest = trim(rest.substr(word.size()));
  }
}

}  // namespace

bool is_built_in_list(const std::string& path) {
  return lowercase(path) == "english" && !std::filesystem::is_regular_file(path);
}

std::string read_stopwords(const std::string& path, std::uint64_t memory_bytes) {
  if (is_built_in_list(path)) return std::string(kEnglish);
  if (!std::filesystem::exists(path)) {
    throw Error(
        fmt::format("--stopwords: there is no file {}, and the only built-in list is english",
                    printable(path)));
  }
  if (!std::filesystem::is_regular_file(path)) refuse_list(path);
  std::string words;
  const std::uint64_t most_bytes = std::min(kLargestListBytes, memory_bytes / 3 / kStopwordCost);
  const auto add_line = [&](const SourceLine& line) {
    if (line.offset + line.text.size() > kLargestListBytes) refuse_list(path);
    if (!is_clean_utf8(line.text)) {
      throw Error(fmt::format("line {} of {} is not UTF-8 text: {}; save the stop words as UTF-8",
                              line.number, printable(path), printable(line.text, 40)));
    }
    append_words(trim(line.text), words);
    if (words.size() > most_bytes) {
      const std::uint64_t bytes = std::max(words.size(), std::filesystem::file_size(path));
      throw Error(fmt::format("the stop words in {} take over {}; give --memory {} or more",
                              printable(path), format_size(most_bytes),
                              format_memory_option(3 * kStopwordCost * bytes)));
    }
    return true;
  };
  read_lines(path, add_line, most_bytes);
  return words;
}

}  // namespace mrmpi
