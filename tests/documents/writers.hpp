#pragma once

// Writes documents in each form, as other programs do.

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <random>
#include <string>
#include <vector>

namespace mrmpi::test {

/// Ids and texts.
using Corpus = std::vector<std::pair<std::string, std::string>>;

/// Texts of up to `most_pieces` pieces, between two letters. Many look like the syntax of some
/// form.
inline Corpus tricky_corpus(unsigned seed, std::size_t documents, std::size_t most_pieces) {
  const std::vector<std::string> pieces = {"red",
                                           "fox",
                                           " ",
                                           " ",
                                           "\n",
                                           "\r\n",
                                           "\"",
                                           ",",
                                           ";",
                                           "\t",
                                           "\\",
                                           "{",
                                           "}",
                                           "[",
                                           "é",
                                           "\n{\"id\":1,\"text\":\"x\"}\n",
                                           "\n7,\"row\"\n",
                                           "<DOC>",
                                           "\n</DOC>\n",
                                           "&amp;",
                                           "\nWARC/1.0\r\nWARC-Type: conversion\r\n\r\n"};
  std::mt19937 random(seed);
  Corpus corpus;
  while (corpus.size() < documents) {
    std::string text = "a";
    for (std::size_t left = random() % most_pieces; left > 0; --left)
      text += pieces[random() % pieces.size()];
    corpus.emplace_back(fmt::format("d{}", corpus.size()), text + 'z');
  }
  return corpus;
}

inline std::string as_cell(std::string text, std::string_view separator, bool is_spark) {
  if (text.find_first_of(fmt::format("\"\r\n{}", separator)) == std::string::npos) return text;
  if (is_spark) boost::replace_all(text, "\\", "\\\\");
  return '"' + boost::replace_all_copy(text, "\"", is_spark ? "\\\"" : "\"\"") + '"';
}

inline std::string as_sgml(std::string text) {
  boost::replace_all(text, "&", "&amp;");
  return boost::replace_all_copy(text, "<", "&lt;");
}

/// The file `name`, which is one of kWrittenNames.
inline std::string written_as(std::string_view name, const Corpus& corpus) {
  const std::string_view separator = name == "tabs.tsv" ? "\t" : name == "excel.csv" ? ";" : ",";
  std::string file;
  if (name == "excel.csv") file = "\xef\xbb\xbfsep=;\r\n";
  if (name.ends_with("sv")) file += fmt::format("ID{0}Text{0}year\r\n", separator);
  nlohmann::json array = nlohmann::json::array();
  for (const auto& [id, text] : corpus) {
    const nlohmann::json object = {
        {"id", id}, {"text", text}, {"links", {{{"id", 1}}, {{"text", "{"}}}}};
    array.push_back(object);
    if (name.ends_with("sv"))
      file += fmt::format("{1}{0}{2}{0}1999\r\n", separator, id,
                          as_cell(text, separator, name == "spark.csv"));
    if (name == "lines.jsonl") file += object.dump() + '\n';
    if (name == "indented.json") file += object.dump(2) + '\n';
    if (name == "news.trec")
      file += fmt::format("<DOC>\n<DOCNO> {} </DOCNO>\n<TEXT>\n{}\n</TEXT>\n</DOC>\n", id,
                          as_sgml(text));
    if (name == "crawl.wet") {
      file += fmt::format(
          "WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Record-ID: {}\r\nContent-Length: "
          "{}\r\n\r\n{}\r\n\r\n",
          id, text.size(), text);
    }
  }
  if (name == "array.json") return array.dump();
  return name == "flush.json" ? array.dump(0) : file;
}

inline const std::vector<std::string> kWrittenNames = {
    "commas.csv",    "excel.csv",  "spark.csv",  "tabs.tsv",  "lines.jsonl",
    "indented.json", "array.json", "flush.json", "news.trec", "crawl.wet"};

}  // namespace mrmpi::test
