#include "mrmpi/api/text_input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mrmpi/text/lines.hpp"
#include "mrmpi/text/stopwords.hpp"

namespace mrmpi {

Options TextInput::options() {
  return {
      {"--tokens", &tokens.tokens, "Where words end", {"whitespace", "punctuation", "unicode"}},
      {"--case", &tokens.letter_case, "Keep capitals, or lower them", {"keep", "lower"}},
      {.name = "--stem",
       .target = &tokens.stem,
       .help = "Stem words by Snowball's rules",
       .value_name = "LANGUAGE"},
      {.name = "--stopwords",
       .target = &stopwords_file_,
       .help = "Leave out the words in this file",
       .names_file = true},
      {"--documents",
       &documents.documents,
       "What a document is: a file, a line id<TAB>text, or a line of JSON",
       {"files", "lines", "jsonl"}},
      {"--id-field", &documents.id_field, "The JSON field with the id; '' for file:offset"},
      {"--text-field", &documents.text_field, "The JSON field with the text"},
  };
}

Settings TextInput::prepare(Settings settings) {
  if (!stopwords_file_.empty()) tokens.stopwords = read_stopwords(stopwords_file_);
  tokenizer_.emplace(tokens, settings.job_bytes);
  settings.properties.insert({{"tokens", tokens.tokens},
                              {"case", tokens.letter_case},
                              {"stem", tokens.stem},
                              {"stopwords", fmt::format("{}", fmt::join(tokens.stopwords, "\n"))},
                              {"documents", documents.documents},
                              {"id_field", documents.id_field},
                              {"text_field", documents.text_field}});
  if (tokens.letter_case == "lower") settings.record_cost += 2;
  if (documents.documents == "files") {
    settings.records = Records::word_blocks;
    settings.separators = tokenizer_->separators();
    return settings;
  }
  parser_.emplace(documents);
  if (documents.documents == "jsonl") {
    settings.record_cost += 4;
    settings.skip_advice = fmt::format(
        "Each line should be a JSON object with a string or integer \"{}\" and a string \"{}\"; "
        "--id-field and --text-field name other fields",
        documents.id_field, documents.text_field);
  } else {
    settings.skip_advice =
        "Each line should be id<TAB>text; for plain text give --documents files, and for JSON "
        "--documents jsonl";
  }
  return settings;
}

std::optional<Text> TextInput::read(const Record& record, MapContext& out) {
  if (!parser_) {
    tokenizer_->start(record.text);
    return Text{record.file, record.offset, Words(*tokenizer_)};
  }
  if (is_blank(record.text)) return std::nullopt;
  std::optional<LineDocument> line = parser_->parse(record.text);
  if (!line) {
    out.skip(record);
    return std::nullopt;
  }
  if (line->id.empty()) {
    id_.assign(record.file);
    id_.append(":");
    id_.append(fmt::format_int(record.offset).c_str());
    line->id = id_.view();
  }
  tokenizer_->start(line->text);
  return Text{line->id, 0, Words(*tokenizer_)};
}

}  // namespace mrmpi
