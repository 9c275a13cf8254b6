#include "mrmpi/text_input.hpp"

#include <fmt/format.h>

#include "base/keeper.hpp"
#include "mrmpi/values.hpp"
#include "text/documents.hpp"
#include "text/lines.hpp"
#include "text/stopwords.hpp"
#include "text/tokenizer.hpp"

namespace mrmpi {

struct TextInput::State {
  std::string stopwords_file;
  std::optional<Tokenizer> tokenizer;
  std::optional<DocumentParser> parser;
  PaddedString id;
  bool has_begun = false;
  WordBatch words;
  /// Set while the text is a whole file: it has the rest.
  MapTask* task = nullptr;
  /// Unless words are independent, their texts are copied here, to last as long as the document.
  std::optional<Keeper> keeper;
  std::vector<Word> kept;

  void start(PaddedView text, MapTask* rest = nullptr) {
    tokenizer.value().start(text);
    task = rest;
    has_begun = false;
    if (keeper) keeper->clear();
  }
};

TextInput::TextInput() : state_(std::make_unique<State>()) {}

TextInput::~TextInput() = default;

Options TextInput::options() {
  return {
      {"--tokens", &tokens.tokens, "Where words end", {"whitespace", "punctuation", "unicode"}},
      {"--case", &tokens.letter_case, "Keep capitals, or lower them", {"keep", "lower"}},
      {.name = "--stem",
       .target = &tokens.stem,
       .help = "Stem words by Snowball's rules",
       .value_name = "LANGUAGE"},
      {.name = "--stopwords",
       .target = &state_->stopwords_file,
       .help = "Leave out the words in this file, or the built-in list english",
       .value_name = "FILE"},
      {"--documents",
       &documents.documents,
       "What a document is: a file, a line id<TAB>text, or a line of JSON",
       {"files", "lines", "jsonl"}},
      {"--id-field", &documents.id_field, "The JSON field with the id; '' for file:offset"},
      {"--text-field", &documents.text_field, "The JSON field with the text"},
  };
}

Settings TextInput::prepare(Settings settings) {
  if (!state_->stopwords_file.empty()) {
    tokens.stopwords = read_stopwords(state_->stopwords_file, settings.memory_bytes);
    if (!is_built_in_list(state_->stopwords_file))
      settings.watched_files.push_back(state_->stopwords_file);
  }
  const Tokenizer& tokenizer = state_->tokenizer.emplace(tokens, settings.job_bytes);
  settings.properties.insert({{"tokens", tokens.tokens},
                              {"case", tokens.letter_case},
                              {"stem", tokens.stem},
                              {"stopwords", tokens.stopwords},
                              {"documents", documents.documents},
                              {"id_field", documents.id_field},
                              {"text_field", documents.text_field}});
  if (tokens.tokens == "unicode" && tokens.folds) settings.properties["folding"] = "nfkc";
  if (tokens.letter_case == "lower") settings.record_cost += 2;
  if (documents.documents == "files") {
    settings.records = Records::word_blocks;
    settings.separators = tokenizer.separators();
    return settings;
  }
  state_->parser.emplace(documents);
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

Settings TextInput::complete(Settings settings) {
  settings.job_bytes += kStopwordCost * tokens.stopwords.size();
  if (independent_words) return settings;
  if (documents_are_files()) settings.split_bytes = kWholeFiles;
  state_->keeper.emplace(settings.memory_bytes / 16);
  settings.job_bytes += settings.memory_bytes / 16;
  ++settings.record_cost;
  return settings;
}

Text TextInput::read_file(MapTask& task) {
  // The first record's offset counts a BOM.
  const Record* first = task.next_record();
  state_->start(first != nullptr ? first->text : PaddedView(), first != nullptr ? &task : nullptr);
  return {task.split.file.name, first != nullptr ? first->offset : 0, Words(*this)};
}

std::optional<Text> TextInput::read(const Record& record, MapTask& task) {
  State& state = *state_;
  if (!state.parser) {
    state.start(record.text);
    return Text{record.file, record.offset, Words(*this)};
  }
  if (is_blank(record.text)) return std::nullopt;
  std::optional<LineDocument> line = state.parser->parse(record.text);
  if (!line) {
    task.skip(record.offset);
    return std::nullopt;
  }
  if (line->id.empty()) {
    state.id.assign(record.file);
    state.id.append(":");
    state.id.append(fmt::format_int(record.offset).c_str());
    line->id = state.id.view();
  }
  state.start(line->text);
  return Text{line->id, 0, Words(*this)};
}

const WordBatch& TextInput::next_words() {
  State& state = *state_;
  Tokenizer& tokenizer = state.tokenizer.value();
  WordBatch& words = state.words = tokenizer.next();
  while (words.size == 0 && state.task != nullptr) {
    const Record* more = state.task->next_record();
    if (more == nullptr) break;
    tokenizer.append(more->text);
    words = tokenizer.next();
  }
  if (!state.keeper) return words;
  state.kept.resize(words.size);
  for (std::size_t i = 0; i < words.size; ++i) {
    Word& word = state.kept[i] = words[i];
    word.text = state.keeper->keep(word.text);
  }
  words.made = state.kept.data();
  return words;
}

void TextInput::begin_words() {
  if (std::exchange(state_->has_begun, true)) refuse_second_reading("a text's words");
}

std::uint64_t Words::passed() const { return input_.state_->tokenizer.value().word_count(); }

}  // namespace mrmpi
