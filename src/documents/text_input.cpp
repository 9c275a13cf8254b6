#include "mrmpi/text_input.hpp"

#include <fmt/ranges.h>

#include "base/keeper.hpp"
#include "documents/fields.hpp"
#include "documents/kinds.hpp"
#include "documents/parser.hpp"
#include "mrmpi/values.hpp"
#include "text/stopwords.hpp"
#include "text/tokenizer.hpp"

namespace mrmpi {

namespace {

/// The memory that a parser takes for each field of a document, however short.
constexpr std::uint64_t kFieldCost = 40;

}  // namespace

struct TextInput::State {
  /// What the command line says, which overrides the job's defaults.
  std::string stopwords_file;
  DocumentRules given = {.documents = ""};

  std::optional<Tokenizer> tokenizer;
  /// The parser is reused while splits have the form and header in `parser_is_for`.
  std::unique_ptr<DocumentParser> parser;
  std::pair<FileForm, std::string> parser_is_for;
  PaddedString id;
  /// The document's fields after the present one.
  std::span<const PaddedView> fields;
  bool has_begun = false;
  WordBatch words;
  /// Set while the text is a whole file. The task's further records are the rest of that text.
  MapTask* task = nullptr;
  PaddedView first_block;
  /// Unless words are independent, their texts are copied here, to last as long as the document.
  std::optional<Keeper> keeper;
  std::vector<Word> kept;

  void start(PaddedView text, MapTask* rest = nullptr) {
    tokenizer.value().start(text);
    task = rest;
    first_block = text;
    fields = {};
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
      {"--documents", &state_->given.documents,
       fmt::format("What a document is (default: as the files' names say, or else {})",
                   documents.documents),
       document_kinds()},
      {.name = "--id-field",
       .target = &state_->given.id_fields,
       .help = "The field or column with the id; '' for file:offset",
       .value_name = "NAME"},
      {.name = "--text-field",
       .target = &state_->given.text_fields,
       .help = "A field or column with text; can be repeated",
       .value_name = "NAME"},
  };
}

Settings TextInput::prepare(Settings settings) {
  if (!state_->stopwords_file.empty()) {
    tokens.stopwords = read_stopwords(state_->stopwords_file, settings.memory_bytes);
    if (!is_built_in_list(state_->stopwords_file))
      settings.watched_files.push_back(state_->stopwords_file);
  }
  settings.separators = state_->tokenizer.emplace(tokens, settings.job_bytes).separators();
  settings.properties.insert({{"tokens", tokens.tokens},
                              {"case", tokens.letter_case},
                              {"stem", tokens.stem},
                              {"stopwords", tokens.stopwords}});
  if (tokens.tokens == "unicode" && tokens.folds) settings.properties["folding"] = "nfkc";

  const DocumentRules& given = state_->given;
  if (!given.id_fields.empty()) documents.id_fields = given.id_fields;
  if (!given.text_fields.empty()) documents.text_fields = given.text_fields;
  if (!given.text_fields.empty() || (!given.id_fields.empty() && !names_by_place(given)))
    documents.reads_tables = true;
  const Fields fields(documents);
  settings.headings.assign(fields.names().begin(), fields.names().end());
  settings.form_of = [this, fields](std::string_view name, std::string_view head) {
    const std::string& kind = state_->given.documents;
    return kind.empty() ? form_by_name(name, head, documents, fields.text_names())
                        : form_of_kind(kind, name, head);
  };
  return settings;
}

void TextInput::settle_kind(const InputFiles* files, Settings& settings) {
  const std::string& given = state_->given.documents;
  std::string& kind = documents.documents;
  if (files == nullptr) {
    // The rows of an earlier step are lines.
    if (given == "files" || given == "lines" || given == "jsonl") kind = given;
  } else {
    kind = given.empty() ? choose_kind(*files, documents) : given;
    if (given.empty() && kind != "files") settings.read_as = "--documents " + kind;
    if (!state_->given.text_fields.empty() && !kind_named(kind).has_text_fields) {
      settings.warnings.push_back("--text-field has no effect on --documents " + kind);
    }
  }
  are_files_ = kind == "files";
  settings.properties.insert(
      {{"documents", kind},
       {"id_field", fmt::format("{}", fmt::join(Fields(documents).id_names(), "\n"))},
       {"text_field", fmt::format("{}", fmt::join(documents.text_fields, "\n"))}});
}

void TextInput::complete(const InputFiles* files, Settings& settings) {
  settle_kind(files, settings);
  if (are_files_) {
    settings.records = Records::word_blocks;
    settings.form_of = nullptr;
  } else {
    const DocumentKind& kind = kind_named(documents.documents);
    // Among lines, a file whose name has another kind is read as that.
    const bool may_mix =
        files != nullptr && state_->given.documents.empty() && kind.name == "lines";
    const std::uint64_t parser_cost =
        may_mix ? most_parser_cost(*files, documents) : kind.parser_cost;
    settings.record_cost += parser_cost;
    documents.most_fields = settings.memory_bytes / kKiB;
    if (parser_cost > 0) settings.job_bytes += kFieldCost * documents.most_fields;
    if (settings.skip_advice.empty()) settings.skip_advice = kind.advice;
  }
  if (tokens.letter_case == "lower") settings.record_cost += 2;
  settings.job_bytes += kStopwordCost * tokens.stopwords.size();
  if (independent_words) return;
  if (documents_are_files()) settings.split_bytes = kWholeFiles;
  if (!keeps_words) return;
  state_->keeper.emplace(settings.memory_bytes / 16);
  settings.job_bytes += settings.memory_bytes / 16;
  ++settings.record_cost;
}

Text TextInput::read_file(MapTask& task) {
  // The first record's offset counts a BOM.
  const Record* first = task.next_record();
  state_->start(first != nullptr ? first->text : PaddedView(), first != nullptr ? &task : nullptr);
  return {task.split.file.name, first != nullptr ? first->offset : 0, Words(*this)};
}

void TextInput::start_split(MapTask& task) {
  State& state = *state_;
  std::pair wanted(task.split.file.form, std::string(task.split.header));
  if (are_files_ || (state.parser && state.parser_is_for == wanted)) return;
  // A table that is empty has no header to check.
  const bool is_empty = wanted.first == FileForm::table && wanted.second.empty();
  state.parser =
      make_parser(is_empty ? FileForm::text : wanted.first, task.split.header, documents);
  state.parser_is_for = std::move(wanted);
}

std::optional<Text> TextInput::read(const Record& record, MapTask& task) {
  State& state = *state_;
  if (are_files_) {
    state.start(record.text);
    return Text{record.file, record.offset, Words(*this), 0, {&record.text, 1}};
  }
  const Document& document = state.parser->parse(record.text, record.offset);
  if (!document.fault.empty()) task.skip(document.place, document.fault);
  if (document.fields.empty()) return std::nullopt;
  if (!document.warning.empty()) Context(task).warn(document.warning);
  PaddedView id = document.id;
  if (id.empty()) {
    state.id.assign(record.file);
    state.id.append(":");
    state.id.append(fmt::format_int(document.place).c_str());
    id = state.id.view();
  }
  // An empty title is as none.
  std::span fields = document.fields;
  while (fields.size() > 1 && fields.front().empty()) fields = fields.subspan(1);
  state.start(fields.front());
  state.fields = fields.subspan(1);
  return Text{id, 0, Words(*this), document.place, fields, record.text};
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
  for (; words.size == 0 && !state.fields.empty(); state.fields = state.fields.subspan(1)) {
    if (state.fields.front().empty()) continue;
    tokenizer.start_field(state.fields.front());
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

void TextInput::read_unsplit(const Text& text, const std::function<void(PaddedView)>& use) {
  begin_words();
  std::ranges::for_each(text.fields, use);
  if (state_->task == nullptr) return;
  use(state_->first_block);
  while (const Record* block = state_->task->next_record()) use(block->text);
}

void TextInput::begin_words() {
  if (std::exchange(state_->has_begun, true)) refuse_second_reading("a text's words");
}

std::uint64_t Words::passed() const { return input_.state_->tokenizer.value().word_count(); }

}  // namespace mrmpi
