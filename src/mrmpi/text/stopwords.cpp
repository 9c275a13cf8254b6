#include "mrmpi/text/stopwords.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <filesystem>

#include "mrmpi/base/error.hpp"
#include "mrmpi/base/file.hpp"
#include "mrmpi/base/units.hpp"
#include "mrmpi/text/lines.hpp"
#include "mrmpi/text/utf8.hpp"
#include "mrmpi/text/window.hpp"

namespace mrmpi {
namespace {

constexpr std::uint64_t kLargestListBytes = 16 * kMiB;

/// The file's text without its BOM, and as UTF-8 if the BOM names another encoding.
std::string read_text(const std::string& path) {
  if (File::open(path).size() > kLargestListBytes || !std::filesystem::is_regular_file(path)) {
    throw Error(fmt::format("--stopwords takes a regular file of up to {}, which {} is not",
                            format_size(kLargestListBytes), printable(path)));
  }
  const std::string bytes = read_file(path);
  const auto size = static_cast<std::int32_t>(bytes.size());
  std::int32_t bom = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &bom, &status);
  if (encoding == nullptr || std::string_view(encoding) == "UTF-8") return bytes.substr(bom);
  std::string text;
  icu::UnicodeString(bytes.data() + bom, size - bom, encoding).toUTF8String(text);
  return text;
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
  const PaddedString text(read_text(path));
  LineSplitter splitter;
  std::vector<std::string> words;
  std::size_t number = 0;
  for (const PaddedView line : splitter.split(text.view())) {
    ++number;
    if (!is_clean_utf8(line)) {
      throw Error(fmt::format("line {} of {} is not UTF-8 text: {}; save the stop words as UTF-8",
                              number, printable(path), printable(line, 40)));
    }
    append_words(trim(line), words);
  }
  return words;
}

}  // namespace mrmpi
