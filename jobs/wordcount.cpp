#include <functional>
#include <mrmpi/text_job.hpp>

namespace {

struct WordCount : mrmpi::TextJob<std::string, std::uint64_t> {
  WordCount() { input.documents.reads_tables = false; }

  void configure(Setup& setup) override {
    input.independent_words = true;
    setup.combine_with(std::plus());
    setup.slicing = mrmpi::Slicing::between_keys;
  }

  void map(const Text& text, Emitter& out) override {
    for (const auto& word : text.words) out.emit(word.text, 1);
  }

  void reduce(Key word, Values& counts, Output& out) override { out.write(word, counts.sum()); }
};

MRMPI_JOB("wordcount", "Count how often each word occurs", WordCount);

}  // namespace
