#include "mrmpi/text/stopwords.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "mrmpi/base/error.hpp"
#include "mrmpi/base/units.hpp"
#include "mrmpi/text/lines.hpp"
#include "mrmpi/text/source_lines.hpp"
#include "mrmpi/text/utf8.hpp"
#include "mrmpi/text/window.hpp"

namespace mrmpi {
namespace {

constexpr std::uint64_t kLargestListBytes = 16 * kMiB;

[[noreturn]] void refuse_list(const std::string& path) {
  throw Error(fmt::format("--stopwords takes a regular file of up to {}, which {} is not",
                          format_size(kLargestListBytes), printable(path)));
}

void append_words(PaddedView line, std::vector<std::string>& words) {
  for (PaddedView rest = line; !rest.empty();) {
    const PaddedView word = first_run(rest, kWhitespace);
    if ((word[0] == '#' || word[0] == '|') && word.size() < line.size()) return;
    words.emplace_back(word);
    rest = trim(rest.substr(word.size()));
  }
}

}  // namespace

std::vector<std::string> read_stopwords(const std::string& path) {
  if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path)) refuse_list(path);
  std::vector<std::string> words;
  const auto add_line = [&](const SourceLine& line) {
    if (line.offset + line.text.size() > kLargestListBytes) refuse_list(path);
    if (!is_clean_utf8(line.text)) {
      throw Error(fmt::format("line {} of {} is not UTF-8 text: {}; save the stop words as UTF-8",
                              line.number, printable(path), printable(line.text, 40)));
    }
    append_words(trim(line.text), words);
    return true;
  };
  read_lines(path, add_line, kLargestListBytes);
  return words;
}

}  // namespace mrmpi
