#include <cmath>
#include <mrmpi/pipeline.hpp>
#include <mrmpi/text_job.hpp>

namespace {

/// A document's name, and how often it has a word.
using Use = std::pair<std::string, std::uint64_t>;

struct CountUses : mrmpi::TextJob<std::string, std::uint64_t, std::string> {
  void configure(Setup& setup) override {
    setup.combine_with(std::plus());
    setup.slicing = mrmpi::Slicing::between_keys;
  }
  void map(const Text& text, Emitter& out) override {
    ++out.counter("documents");
    out.set_subkey(text.document);
    for (const auto& word : text.words) out.emit(word.text, 1);
  }
  void reduce(Key word, Values& counts, Output& out) override {
    while (counts.next_subkey()) {
      const std::string document(counts.subkey());
      out.keep(word, Use(document, counts.of_subkey().sum()));
    }
  }
};

struct CountDocuments : mrmpi::PairJob<std::string, double> {
  static void map(const std::string& word, const Use& /*use*/, Emitter& out) { out.emit(word, 1); }
  void reduce(Key word, Values& ones, Output& out) override { out.write(word, ones.sum()); }
};

struct Weigh : mrmpi::PairJob<std::string, double, std::string> {
  double all;
  explicit Weigh(std::int64_t documents) : all(static_cast<double>(documents)) {}

  void map(const std::string& word, Group<Use>& uses, Group<double>& having, Emitter& out) const {
    const double rarity = std::log(all / *having.begin());
    out.set_subkey(word);
    for (const auto& [document, count] : uses)
      out.emit(document, static_cast<double>(count) * rarity);
  }
  void reduce(Key document, Values& weights, Output& out) override {
    for (const double weight : weights) out.write(document, weights.subkey(), weight);
  }
};

struct TfIdf : mrmpi::Pipeline {
  mrmpi::Options options() override { return options_of<CountUses>(); }
  void run(Flow& flow) const override {
    const auto uses = flow.input().run<CountUses, std::string, Use>();
    join(uses, uses.run<CountDocuments>()).write<Weigh>(uses.counter("documents"));
  }
};

MRMPI_JOB("tfidf", "Weigh each word of each document", TfIdf);

}  // namespace
