#include <mrmpi/pipeline.hpp>

namespace {

struct Titles : mrmpi::Job<std::uint32_t, std::string> {
  void map(const Record& line, Emitter& out) override {
    std::uint32_t film = 0;
    std::string_view title;
    line.parse('\t', film, title) ? out.emit(film, title) : out.skip(line);
  }
};

struct CountRatings : mrmpi::Job<std::string, std::uint64_t> {
  mrmpi::SmallTable<std::uint32_t, std::string> titles;
  explicit CountRatings(decltype(titles) table) : titles(std::move(table)) {}

  void configure(Setup& setup) override {
    setup.combine_with(std::plus());
    setup.slicing = mrmpi::Slicing::between_keys;
  }
  void map(const Record& line, Emitter& out) override {
    std::uint32_t film = 0;
    if (!line.parse('\t', film)) return out.skip(line);
    if (const std::string* title = titles.find(film)) out.emit(*title, 1);
  }
  void reduce(Key title, Values& counts, Output& out) override { out.write(title, counts.sum()); }
};

struct MostRated : mrmpi::Pipeline {
  void run(Flow& flow) const override {
    const auto [ratings, titles] = flow.inputs("RATINGS", "TITLES");
    const auto counts = ratings.run<CountRatings>(titles.run<Titles>().table());
    counts.write_to("all");
    counts.top(3).write_to("top");
  }
};

MRMPI_JOB("mostrated", "Count each title's ratings: RATINGS TITLES OUTPUT", MostRated);

}  // namespace
