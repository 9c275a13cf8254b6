#pragma once

#include <iterator>
#include <memory>
#include <optional>

#include "mrmpi/emitter.hpp"
#include "mrmpi/options.hpp"
#include "mrmpi/setup.hpp"

namespace mrmpi {

/// How text becomes terms. The strings are spelled as on the command line.
struct TokenRules {
  std::string tokens = "whitespace";
  std::string letter_case = "keep";
  /// A Snowball language, or empty.
  std::string stem;
  /// The words, with a line feed between each two.
  std::string stopwords;
  /// Under "unicode", whether spellings that a reader takes for the same are one term. A stored
  /// index says whether its own are.
  bool folds = true;
  /// If false, `stem` brings only its language's rules for case and elision.
  bool stems = true;
};

/// What a document is. The strings are spelled as on the command line.
struct DocumentRules {
  /// The value of --documents, for files whose names don't show their kind.
  std::string documents = "files";
  /// The first of these that a record has is its id. With none, the usual names are tried; with
  /// one that is empty, documents are named by their place.
  std::vector<std::string> id_fields{};
  /// The fields that hold a record's text. If empty: the title, and the first of the usual names.
  std::vector<std::string> text_fields{};
  /// If false, .csv and .tsv files are plain text unless an option says otherwise.
  bool reads_tables = true;
  /// How many fields and items of lists a document's text may have. TextInput sets it by --memory.
  std::size_t most_fields = SIZE_MAX;
};

struct Word {
  /// The term, after lowering and stemming.
  PaddedView text;
  /// Where the word starts in its Text.
  std::uint64_t offset = 0;
  /// How many words precede it there, stop words included.
  std::uint64_t position = 0;
};

/// Some consecutive words. Mostly they are stretches of one text, and a Word is then made only when
/// it is read.
struct WordBatch {
  std::size_t size = 0;
  /// If set, these are the words, and the other members don't count.
  const Word* made = nullptr;
  PaddedView text;
  /// Where each word starts and ends in `text`.
  const std::uint32_t* edges = nullptr;
  /// Where `text` starts in its Text.
  std::uint64_t offset = 0;
  /// The first word's Word::position.
  std::uint64_t position = 0;

  Word operator[](std::size_t i) const {
    if (made != nullptr) return made[i];
    const std::size_t start = edges[2 * i];
    return {{text.data() + start, edges[2 * i + 1] - start}, offset + start, position + i};
  }
};

class TextInput;

/// The words of a Text. They can be read only once, and a second begin() throws.
class Words {
 public:
  class Iterator {
   public:
    explicit Iterator(TextInput& input) : input_(&input) { ++*this; }

    // NOLINTNEXTLINE(readability-const-return-type): so that `auto&` binds to it
    const Word operator*() const { return word_; }
    const Word* operator->() const { return &word_; }
    Iterator& operator++();
    bool operator==(std::default_sentinel_t /*end*/) const { return batch_.size == 0; }

   private:
    TextInput* input_;
    WordBatch batch_;
    std::size_t next_ = 0;
    Word word_;
  };

  explicit Words(TextInput& input) : input_(input) {}

  [[nodiscard]] Iterator begin() const;
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }
  /// How many have been passed, stop words included.
  [[nodiscard]] std::uint64_t passed() const;

 private:
  TextInput& input_;
};

/// A document. With TextInput::independent_words, it may be only a piece of a file.
struct Text {
  /// The record's id, or the file's name.
  PaddedView document;
  /// Where it starts in its document. A word's own offset counts from here.
  std::uint64_t offset;
  Words words;
  /// Where its record starts in its file. See InputFiles::describe.
  std::uint64_t place = 0;
  /// The text that `words` come from. It is empty for a whole file.
  std::span<const PaddedView> fields{};
  /// Its whole record, as the file has it. It is empty for a whole file.
  PaddedView record{};
};

/// Turns records into documents and words, as the command line says.
class TextInput {
 public:
  TextInput();
  ~TextInput();

  /// A job's constructor can change these defaults.
  TokenRules tokens;
  DocumentRules documents;
  /// Set this, by the end of configure(), if map() looks at each word alone. Ranks can then share
  /// a file, which map() gets in pieces, and a word's text lasts only until the next word.
  bool independent_words = false;
  /// Clear it if map() is through with each word before the next, which saves copying them.
  bool keeps_words = true;

  /// Whether each file is one document. This is known only once the input has been listed, which is
  /// after configure().
  [[nodiscard]] bool documents_are_files() const { return are_files_; }

  /// Reads `text` without splitting it into words: calls `use` on each of its fields, or for a
  /// whole file, on each block. Call it in place of reading `text.words`.
  void read_unsplit(const Text& text, const std::function<void(PaddedView)>& use);

  // TextJob calls the rest.

  Options options();
  /// These adjust the settings before the job's configure(), and once the input is known.
  Settings prepare(Settings settings);
  void complete(const InputFiles* files, Settings& settings);
  [[nodiscard]] bool maps_whole_files() const {
    return documents_are_files() && !independent_words;
  }
  /// All of the task's records as one text.
  Text read_file(MapTask& task);
  void start_split(MapTask& task);
  /// Parses a record. Returns nothing if that is blank, or is unreadable and has been given to
  /// MapTask::skip.
  std::optional<Text> read(const Record& record, MapTask& task);

 private:
  friend class Words;
  struct State;

  void settle_kind(const InputFiles* files, Settings& settings);
  /// Empty only at the end of the text.
  const WordBatch& next_words();
  /// Throws if the text's words have been read before.
  void begin_words();

  std::unique_ptr<State> state_;
  bool are_files_ = true;
};

inline Words::Iterator Words::begin() const {
  input_.begin_words();
  return Iterator(input_);
}

[[gnu::always_inline]] inline Words::Iterator& Words::Iterator::operator++() {
  if (next_ == batch_.size) [[unlikely]] {
    batch_ = input_->next_words();
    next_ = 0;
    if (batch_.size == 0) return *this;
  }
  word_ = batch_[next_++];
  return *this;
}

}  // namespace mrmpi
