#include "mrmpi/index_job.hpp"

#include <fmt/format.h>

#include <functional>
#include <utility>

namespace mrmpi {

namespace {

char* put(char* out, std::string_view text) { return std::copy_n(text.data(), text.size(), out); }

/// Writes postings of one document.
template <Postings kPostings>
class PostingWriter {
 public:
  PostingWriter(TextBuffer& text, PaddedView escaped_name) : text_(text), name_(escaped_name) {}

  void write(std::uint64_t number, bool is_first) const {
    char* out = text_.cursor();
    put(out, kSyntax.between);
    out = put(out + (is_first ? 0 : kSyntax.between.size()), kSyntax.open);
    if (name_.size() <= kPadding) [[likely]] {
      std::memcpy(out, name_.data(), kPadding / 2);
      if (name_.size() > kPadding / 2) std::memcpy(out, name_.data(), kPadding);
      out += name_.size();
    } else {
      text_.commit(out);
      out = (text_ << name_).cursor();
    }
    text_.commit(put(put_decimal(put(out, kSyntax.middle), number), kSyntax.close));
  }

 private:
  static constexpr PostingSyntax kSyntax = syntax_of(kPostings);

  TextBuffer& text_;
  PaddedView name_;
};

/// Calls use.operator()<postings>().
template <class Use>
void with_constant(Postings postings, Use use) {
  switch (postings) {
    case Postings::offsets:
      return use.template operator()<Postings::offsets>();
    case Postings::counts:
      return use.template operator()<Postings::counts>();
    case Postings::positions:
      return use.template operator()<Postings::positions>();
  }
}

}  // namespace

void IndexJob::configure(Setup& setup) {
  setup.properties["postings"] = syntax_of(postings_).name;
  setup.side_table = "documents";
  setup.block_index = true;
  setup.slicing = Slicing::between_values;
  if (postings_ == Postings::counts) {
    setup.combine_with(std::plus());
    setup.slicing = Slicing::between_subkeys;
  }
  // Without reduce, nothing can add the words of a file's earlier splits.
  if (setup.map_only && postings_ == Postings::positions && input.documents_are_files()) {
    setup.keep_whole = [](std::string_view /*head*/) { return true; };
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
  const auto& [file, begin] = out.split();
  out.set_subkey(document_keys(out).of_file(file, postings_ == Postings::positions ? begin : 0));
  words_ = terms_ = 0;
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
  if (is_line) out.emit_side(text.document, terms_);
}

void IndexJob::finish_split(Emitter& out) {
  if (!input.documents_are_files()) return;
  if (postings_ == Postings::positions) out.tally(words_);
  out.emit_side(out.split().file.name, terms_);
}

template <Postings kPostings>
void IndexJob::write_postings(Key word, Values& numbers, Output& out) {
  DocumentKeys& keys = document_keys(out);
  bool is_first = !out.key_began_earlier();
  if (is_first) out.text() << word << '\t';
  while (numbers.next_subkey()) {
    const DocumentKeys::Document document = keys.decode(numbers.subkey(), out);
    const PostingWriter<kPostings> writer(out.text(), document.escaped_name);
    if constexpr (kPostings == Postings::counts) {
      writer.write(numbers.of_subkey().sum(), std::exchange(is_first, false));
    } else {
      for (const std::uint64_t number : numbers.of_subkey()) {
        writer.write(document.base + number, std::exchange(is_first, false));
      }
    }
  }
  if (!out.key_ends_later()) out.end_line();
}

void IndexJob::reduce(Key word, Values& numbers, Output& out) {
  with_constant(postings_,
                [&]<Postings kPostings>() { write_postings<kPostings>(word, numbers, out); });
}

void IndexJob::reduce_side(PaddedView name, Values& lengths, Output& out) {
  std::uint64_t length = 0;
  std::uint64_t pieces = 0;
  for (const std::uint64_t piece : lengths) {
    length += piece;
    ++pieces;
  }
  if (pieces > 1 && !input.documents_are_files() && postings_ != Postings::counts) {
    throw Error(fmt::format(
        "the id \"{}\" is on {} lines, so {} within it would be ambiguous; make the ids unique, "
        "or name documents by their place with --id-field ''",
        printable(name, 200), pieces, syntax_of(postings_).name));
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
