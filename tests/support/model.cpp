#include "support/model.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <regex>

#include "base/limits.hpp"
#include "documents/tab_lines.hpp"

namespace mrmpi::test {

namespace {

constexpr std::string_view kSpace = " \t\n\v\f\r";
constexpr std::string_view kSpaceAndMarks = " \t\n\v\f\r,.;<>-?\\/!'\":=*{}()$[]";

using Lines = std::map<std::string, std::string>;

/// Calls use(token, offset).
template <class Use>
void split(std::string_view text, std::string_view separators, Use use) {
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string::npos;) {
    const std::string_view token = text.substr(at, text.find_first_of(separators, at) - at);
    use(std::string(token), at);
    at += token.size();
  }
}

std::string lower(std::string text) {
  for (char& byte : text) byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + 32) : byte;
  return text;
}

std::string escape(const std::string& name, char separator) {
  std::string escaped;
  for (const char byte : name) {
    const auto code = static_cast<unsigned char>(byte);
    const bool special = code < 32 || code == 127 || byte == '%' || byte == separator;
    escaped += special ? fmt::format("%{:02X}", code) : std::string(1, byte);
  }
  return escaped;
}

void add(std::string& line, std::string_view between, const std::string& posting) {
  line.append(line.empty() ? "" : between).append(posting);
}

/// `text` with a space for each CR that is inside a document.
std::string without_stray_crs(std::string text) {
  if (form_of_tab_lines(text.substr(0, kHeadBytes)) != FileForm::tab_lines) return text;
  static const std::regex id_and_tab("[^ \t\n\v\f\r]+\t");
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    const auto rest = text.cbegin() + static_cast<std::ptrdiff_t>(at) + 1;
    const std::size_t last = text.find_last_not_of(" \t\v\f", at - 1);
    const bool follows_text =
        at > 0 && last != std::string::npos && text[last] != '\n' && text[last] != '\r';
    if (follows_text &&
        !std::regex_search(rest, text.cend(), id_and_tab, std::regex_constants::match_continuous))
      text[at] = ' ';
  }
  return text;
}

Lines frequencies(const Corpus& corpus) {
  std::map<std::string, std::map<std::string, int>> counts;
  for (const auto& file : corpus) {
    split(without_stray_crs(file.second), "\r\n",
          [&](const std::string& line, std::size_t /*offset*/) {
            const std::size_t tab = line.find('\t');
            std::string id = line.substr(0, tab);
            id.erase(id.find_last_not_of(kSpace) + 1).erase(0, id.find_first_not_of(kSpace));
            if (tab == std::string::npos || id.empty()) return;
            split(line.substr(tab), kSpace, [&](const std::string& word, std::size_t /*offset*/) {
              ++counts[lower(word)][id];
            });
          });
  }
  Lines lines;
  for (const auto& [word, documents] : counts) {
    for (const auto& [id, count] : documents) {
      add(lines[word], " ", fmt::format("{}:{}", escape(id, ' '), count));
    }
  }
  return lines;
}

Lines lines_of(std::string_view job, const Corpus& corpus) {
  if (job == "frequencyindex") return frequencies(corpus);
  Lines lines;
  for (const auto& [name, text] : corpus) {
    const std::string escaped = escape(name, job == "positionindex" ? ')' : ',');
    int position = 0;
    split(text, job == "positionindex" ? kSpaceAndMarks : kSpace,
          [&](const std::string& word, std::size_t offset) {
            if (job == "positionindex") {
              lines[lower(word)] += fmt::format(" ({}, {})", escaped, ++position);
            } else if (job == "invertedindex") {
              add(lines[word], ",", fmt::format("{}:{}", escaped, offset));
            } else {
              lines[word] = std::to_string(std::stoi("0" + lines[word]) + 1);
            }
          });
  }
  return lines;
}

}  // namespace

std::uint32_t model_partition(std::string_view key, std::uint32_t reducers) {
  std::uint32_t hash = 1;
  for (const char byte : key) hash = 31 * hash + static_cast<std::uint32_t>(std::int8_t(byte));
  return (hash & 0x7fffffffU) % reducers;
}

std::vector<std::string> model_parts(std::string_view job, const Corpus& corpus,
                                     std::uint32_t reducers) {
  std::vector<std::string> parts(reducers);
  for (const auto& [key, value] : lines_of(job, corpus)) {
    parts[model_partition(key, reducers)].append(key).append("\t").append(value).append("\n");
  }
  return parts;
}

std::string random_text(std::mt19937& random, std::size_t bytes) {
  std::string text;
  while (text.size() < bytes) {
    text += fmt::format("d{}\t", random() % 100'000);
    for (std::size_t words = 1 + up_to(random, 20); words > 0; --words) {
      const unsigned word = static_cast<unsigned>(random()) % (1U << up_to(random, 17));
      text += fmt::format("w{:x}{}", word, words > 1 ? ' ' : '\n');
    }
  }
  return text;
}

std::string random_join(std::mt19937& random, const std::vector<std::string>& pieces,
                        std::size_t most) {
  std::string text;
  for (std::size_t count = up_to(random, most); count > 0; --count) {
    text += pieces[random() % pieces.size()];
  }
  return text;
}

}  // namespace mrmpi::test
