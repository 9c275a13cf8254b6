#include <mrmpi/pipeline.hpp>
#include <mrmpi/text_job.hpp>

namespace {

struct CountNgrams : mrmpi::TextJob<std::string, std::uint64_t> {
  static constexpr unsigned kMostWords = 64;

  unsigned n = 2;
  std::uint64_t min_count = 1;
  /// `words` has the latest words, each with a space after it. `starts` is a ring of their offsets.
  mrmpi::PaddedString words;
  std::array<std::size_t, kMostWords> starts{};

  CountNgrams() {
    input.tokens = {.tokens = "unicode", .letter_case = "lower", .stem = "", .stopwords = ""};
  }

  mrmpi::Options options() override {
    mrmpi::Options all = {{"--n", &n, "How many words make an n-gram"},
                          {"--min-count", &min_count, "Leave out those that occur less often"}};
    std::ranges::move(TextJob::options(), std::back_inserter(all));
    return all;
  }

  void configure(Setup& setup) override {
    if (n < 1 || n > kMostWords) throw mrmpi::UsageError("--n takes a number from 1 to 64");
    input.independent_words = n == 1;
    input.keeps_words = false;
    setup.combine_with(std::plus());
    setup.slicing = mrmpi::Slicing::between_keys;
  }

  void map(const Text& text, Emitter& out) override {
    std::uint64_t in_a_row = 0;
    std::uint64_t next_position = 0;
    for (const auto& word : text.words) {
      // A stop word, or the end of a field, leaves a gap.
      if (std::exchange(next_position, word.position + 1) != word.position) in_a_row = 0;
      if (words.size() > 4096) forget_all_but(std::min<std::uint64_t>(in_a_row, n - 1), in_a_row);
      const std::size_t start = starts[in_a_row++ % kMostWords] = words.size();
      *copy_padded<32>(word.text, words.resize(start + word.text.size() + 1) + start) = ' ';
      if (in_a_row < n) continue;
      const std::size_t first = starts[(in_a_row - n) % kMostWords];
      out.emit(words.view().substr(first, words.size() - 1 - first), 1);
    }
  }

  void forget_all_but(std::uint64_t count, std::uint64_t in_a_row) {
    const std::size_t cut = count > 0 ? starts[(in_a_row - count) % kMostWords] : words.size();
    words.assign(std::string(words.view().substr(cut)));
    for (std::size_t& start : starts) start -= cut;
  }

  void reduce(Key ngram, Values& counts, Output& out) override {
    if (const std::uint64_t count = counts.sum(); count >= min_count) out.write(ngram, count);
  }
};

struct Ngrams : mrmpi::Pipeline {
  std::uint64_t top = 0;

  mrmpi::Options options() override {
    return options_of<CountNgrams>(
        {{"--top", &top, "Only the N most frequent, in falling order; 0 for all"}});
  }

  void run(Flow& flow) const override {
    if (top > 0) return flow.input().run<CountNgrams>().top(top).write();
    flow.input().write<CountNgrams>();
  }
};

MRMPI_JOB("ngrams", "Count each sequence of --n words", Ngrams);

}  // namespace
