#include <mrmpi/pipeline.hpp>
using Page = std::uint32_t;

struct Links : mrmpi::Job<Page, Page> {
  void map(const Record& line, Emitter& out) override {
    std::pair<Page, Page> link;
    line.parse('\t', link.first, link.second) ? out.emit(link.first, link.second) : out.skip(line);
  }
};
struct Spread : mrmpi::PairJob<Page, std::uint64_t> {
  static constexpr double kUnit = 0x1p-32;  // Whole units add up alike in any order.
  std::vector<Page> targets;
  void configure(Setup& setup) override { setup.combine_with(std::plus()); }
  static void map(Page from, Page to, Emitter& out) { out.emit(from, 0), out.emit(to, 0); }
  void map(Page page, Group<Page>& links, Group<double>& rank, Emitter& out) {
    targets.assign(links.begin(), links.end());
    const double share = *rank.begin() / kUnit / static_cast<double>(targets.size());
    for (const Page target : targets) out.emit(target, static_cast<std::uint64_t>(share));
    out.emit(page, 0);
  }
  void reduce(Key page, Values& shares, Output& out) override {
    const double rank = 0.15 + 0.85 * kUnit * static_cast<double>(shares.sum());
    out.total("rank") += rank;
    out.write(page, rank);
  }
};
struct PageRank : mrmpi::Pipeline {
  int rounds = 15;
  mrmpi::Options options() override { return {{"--rounds", &rounds, "How many"}}; }
  void run(Flow& flow) const override {
    const auto links = flow.input().run<Links>();
    auto ranks = links.run<Spread, Page, double>();
    for (int i = 0; i < rounds; ++i) ranks = join(links, ranks).run<Spread, Page, double>();
    ranks.write();
  }
};
MRMPI_JOB("pagerank", "Rank pages by lines of from<TAB>to", PageRank);
