
#include "core/step.hpp"
#include "sources/file_source.hpp"
#include "sources/listing.hpp"
#include "support/catch.hpp"
#include "support/index.hpp"
#include "support/model.hpp"
#include "support/temp_dir.hpp"
#include "support/world.hpp"

using namespace mrmpi;
using namespace mrmpi::test;

namespace {

/// Another source's splits in a random order, each for a random rank.
class Scattered final : public Source {
 public:
  Scattered(const Source& source, unsigned seed) : source_(source), seed_(seed) {}

  [[nodiscard]] std::vector<Bundle> bundles(std::uint64_t /*wanted*/) const override {
    std::mt19937 random(seed_);
    std::vector<Bundle> all = source_.bundles(seed_ % 2 == 0 ? UINT64_MAX : 20);
    std::ranges::shuffle(all, random);
    for (Bundle& bundle : all) bundle.home = random() % world().size();
    return all;
  }
  [[nodiscard]] const InputFiles& files() const override { return source_.files(); }
  [[nodiscard]] std::unique_ptr<SplitReader> reader(ReadLimits limits,
                                                    std::function<void()> poll) const override {
    return source_.reader(limits, poll);
  }
  [[nodiscard]] std::uint64_t memory_bytes() const override { return 0; }
  [[nodiscard]] std::uint64_t fingerprint() const override { return 0; }

 private:
  const Source& source_;
  unsigned seed_;
};

/// Keeps each slice's text as its details.
class MemorySink final : public Sink {
  struct Writer final : SliceWriter, ByteSink {
    explicit Writer(std::string& into) : bytes(into) {}
    Destination destination() override { return {text}; }
    void write(std::string_view more) override { bytes += more; }
    void finish() override { text.flush(); }

    std::string& bytes;
    TextBuffer text{*this};
  };

  [[nodiscard]] Slicing finest_slicing() const override { return Slicing::between_values; }
  std::unique_ptr<SliceWriter> open(WrittenSlice& slice) override {
    return std::make_unique<Writer>(slice.details);
  }
};

}  // namespace

TEST_CASE("splits that are mapped in any order on any ranks give the same bytes") {
  const unsigned seed = GENERATE(range(0U, 18U));
  const std::string name = std::array{"invertedindex", "positionindex", "frequencyindex"}[seed % 3];
  CAPTURE(seed, name);
  std::mt19937 random(seed);
  const TempDir dir;
  Corpus corpus;
  for (const char* file : {"a", "b", "c"}) {
    dir.write(file, corpus[file] = random_text(random, up_to(random, 30'000)));
  }

  Index job(name, 200 + up_to(random, 2000));
  Settings defaults;
  defaults.memory_bytes = 64 * kMiB;
  defaults.job_bytes = 4 * kMiB;
  Settings settings = static_cast<AnyJob&>(job).make_settings(defaults);

  InputOptions input;
  input.paths = {world().broadcast(dir.path())};
  input.memory_bytes = settings.memory_bytes;
  FileTable table = list_inputs(world(), input);
  static_cast<AnyJob&>(job).fit_to_input(&table, settings);
  const FileSource files(world(), std::move(table), settings);

  Scattered source(files, seed);
  MemorySink sink;
  const Partitions partitions(1 + seed % 4);
  Budget budget = plan_budget(settings, 0, {}, world().size());
  budget.map.run_bytes = up_to(random, 100) * kKiB;
  budget.map.quick_run_bytes = seed % 2 * budget.map.run_bytes;
  budget.most_runs = up_to(random, 100);
  budget.least_slicing_gain = 0;
  PageStore store(budget.store_bytes, dir.path());
  Recorder recorder(world(), /*quiet=*/true);
  recorder.begin_step({name});
  const StepResult result =
      run_step(world(), recorder, {job, settings, source, sink, partitions, budget}, store,
               [](const MapFacts&) {});

  std::vector<WrittenSlice> slices = world().all_gather_items(result.slices);
  std::ranges::sort(slices, {}, &WrittenSlice::index);
  std::vector<std::string> parts(partitions.end());
  for (const WrittenSlice& slice : slices) parts[slice.partition] += slice.details;
  parts.pop_back();
  CHECK((parts == model_parts(name, corpus, partitions.parts())));
}
