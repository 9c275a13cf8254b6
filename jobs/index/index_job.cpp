#include "index/index_job.hpp"

#include <fmt/format.h>

#include <functional>
#include <utility>

#include "index/refusals.hpp"

namespace mrmpi {

namespace {

/// A batch of one number, 0. It passes a count to a form's add(batch, base) as the base.
class OneZero {
 public:
  [[nodiscard]] bool empty() const { return is_taken_; }
  std::uint64_t take() {
    is_taken_ = true;
    return 0;
  }

 private:
  bool is_taken_ = false;
};

}  // namespace

void IndexJob::configure(Setup& setup) {
  setup.properties["postings"] = syntax_of(postings_).name;
  setup.side_table = "documents";
  setup.block_index = true;
  input.independent_words = true;
  setup.split_bytes = kAnySplits;
  setup.format.keeps_views = false;
  setup.slicing = Slicing::between_values;
  if (postings_ == Postings::counts) {
    setup.combine_with(std::plus());
    setup.slicing = Slicing::between_subkeys;
  }
  if (setup.columns) {
    columns_bytes_ = setup.memory_bytes / 10;
    setup.job_bytes += columns_bytes_;
  }
}

void IndexJob::fit_to_input(const InputFiles* files, Settings& settings) {
  if (files != nullptr) refuse_earlier_indexes(*files);
  TextJob::fit_to_input(files, settings);
  // Without reduce, nothing can add the words of a file's earlier splits.
  if (settings.map_only && postings_ == Postings::positions && input.documents_are_files()) {
    settings.split_bytes = kWholeFiles;
  }
}

DocumentKeys& IndexJob::document_keys(const Context& context) {
  if (!document_keys_) [[unlikely]] {
    document_keys_.emplace(input.documents_are_files() ? &context.files() : nullptr,
                           syntax_of(postings_));
  }
  return *document_keys_;
}

void IndexJob::start_split(Emitter& out) {
  if (!input.documents_are_files()) return;
  const Split& split = out.split();
  if (!split.follows_last || split.begin == 0) {
    origin_ = postings_ == Postings::positions ? split.begin : 0;
    words_ = 0;
  }
  out.set_subkey(document_keys(out).of_file(split.file, origin_));
  words_before_split_ = words_;
  terms_ = 0;
}

template <class Use>
void IndexJob::for_each_posting(const Text& text, Use use) {
  const auto each = [&](auto number_of) {
    std::uint64_t terms = 0;
    for (const Word& word : text.words) {
      use(word.text, number_of(word));
      ++terms;
    }
    terms_ += terms;
  };
  if (postings_ == Postings::offsets) {
    each([start = text.offset](const Word& word) { return start + word.offset; });
  } else if (postings_ == Postings::positions) {
    each([start = words_ + 1](const Word& word) { return start + word.position; });
  } else {
    each([](const Word& /*word*/) { return std::uint64_t{1}; });
  }
  words_ += text.words.passed();
}

void IndexJob::map(const Text& text, Emitter& out) {
  const bool is_line = !input.documents_are_files();
  if (is_line) {
    out.set_subkey(document_keys(out).of_line(text.document));
    words_ = terms_ = 0;
  }
  if (TextBuffer* lines = out.map_only_text()) {
    const PaddedView name = escape_name(text.document, syntax_of(postings_), escaped_);
    with_constant(postings_, [&]<Postings kPostings>() {
      for_each_posting(text, [&](PaddedView word, std::uint64_t number) {
        PostingWriter<kPostings>(*lines << word << '\t', name).write(number, true);
        *lines << '\n';
      });
    });
    return;
  }
  for_each_posting(text, [&](PaddedView word, std::uint64_t number) { out.emit(word, number); });
  if (!is_line) return;
  out.set_subkey(document_keys(out).of_place({out.split().file.index, text.place}));
  out.emit_side(text.document, terms_);
}

void IndexJob::finish_split(Emitter& out) {
  if (!input.documents_are_files()) return;
  if (postings_ == Postings::positions && out.split().end != UINT64_MAX)
    out.tally(words_ - words_before_split_);
  out.emit_side(out.split().file.name, terms_);
}

template <class Form>
[[gnu::flatten]] void IndexJob::write_postings(Form& form, Key word, Values& numbers, Output& out) {
  DocumentKeys& keys = document_keys(out);
  form.start_term(word);
  while (numbers.next_subkey()) {
    form.add_document(keys, numbers.subkey(), [&](auto add) {
      if (postings_ == Postings::counts) return add(OneZero(), numbers.of_subkey().sum());
      const std::uint64_t base = keys.base(numbers.subkey(), out);
      numbers.of_subkey().for_each_batch([&](auto batch) { add(batch, base); });
    });
  }
  form.finish_term();
}

void IndexJob::start_part(Output& out) {
  if (out.columns() != nullptr) columns_.emplace(out, postings_, columns_bytes_);
}

void IndexJob::finish_part(Output& /*out*/) {
  if (columns_) columns_->finish_part();
  columns_.reset();
}

void IndexJob::reduce(Key word, Values& numbers, Output& out) {
  if (columns_) return write_postings(*columns_, word, numbers, out);
  with_constant(postings_, [&]<Postings kPostings>() {
    PostingLines<kPostings> lines(out);
    write_postings(lines, word, numbers, out);
  });
}

void IndexJob::judge_repeated_id(PaddedView id, RecordPlace first, RecordPlace again, Output& out) {
  const InputFiles& files = out.files();
  if (postings_ != Postings::counts || input.documents.documents != "lines") {
    refuse_repeated_id(id, files.describe(first.file, first.offset),
                       files.describe(again.file, again.offset));
  }
  ++out.counter("lines_with_repeated_ids");
  if (first.file != again.file && !std::exchange(has_warned_of_ids_, true)) {
    out.warn(
        fmt::format("lines of different files have the same id, and were added up as one document: "
                    "\"{}\" is in {} and in {}; to keep them apart, make the ids unique",
                    std::string_view(id.substr(0, 200)), std::string_view(files[first.file].name),
                    std::string_view(files[again.file].name)));
  }
}

void IndexJob::reduce_side(PaddedView name, Values& lengths, Output& out) {
  std::uint64_t length = 0;
  std::optional<RecordPlace> first;
  for (const std::uint64_t piece : lengths) {
    length += piece;
    if (input.documents_are_files()) continue;
    const RecordPlace place = DocumentKeys::place_of(lengths.subkey());
    if (first) judge_repeated_id(name, *first, place, out);
    first = first.value_or(place);
  }
  out.text() << escape_name(name, syntax_of(postings_), escaped_) << '\t' << length;
  if (input.documents_are_files()) {
    const InputFile file = document_keys(out).file_of(lengths.subkey());
    out.text() << '\t' << file.size << '\t' << file.mtime_ns;
  }
  out.end_line();
  ++out.counter("documents");
  out.counter("terms_in_documents") += length;
}

}  // namespace mrmpi
