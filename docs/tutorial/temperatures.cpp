#include <algorithm>
#include <mrmpi/job.hpp>
#include <sstream>

namespace {

struct Summary {
  double total = 0;
  double highest = 0;
  std::uint64_t readings = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& total& highest& readings;
  }
};

Summary merge(const Summary& a, const Summary& b) {
  return {a.total + b.total, std::max(a.highest, b.highest), a.readings + b.readings};
}

// The key is the station, the value a Summary, and the secondary sort is by year.
class Temperatures : public mrmpi::Job<std::string, Summary, int> {
  mrmpi::Options options() override { return {{"--since", &since_, "Ignore earlier years"}}; }

  void configure(Setup& setup) override {
    setup.combine_with(merge);
    setup.slicing = mrmpi::Slicing::between_keys;
    setup.skip_advice = "Each line should be STATION YEAR DEGREES";
  }

  void map(const Record& line, Emitter& out) override {
    std::istringstream fields{std::string(line.text)};
    std::string station;
    int year = 0;
    double degrees = 0;
    if (!(fields >> station)) return;
    if (!(fields >> year >> degrees)) return out.skip(line);
    if (year < since_) return;
    if (degrees < 0) ++out.counter("frosts");
    out.set_subkey(year);
    out.emit(station, {degrees, degrees, 1});
  }

  void reduce(Key station, Values& values, Output& out) override {
    while (values.next_subkey()) {
      std::optional<Summary> year;
      for (const Summary& next : values.of_subkey()) year = year ? merge(*year, next) : next;
      out.text() << station << '\t' << values.subkey() << '\t' << year->highest << '\t'
                 << year->total / static_cast<double>(year->readings);
      out.end_line();
    }
  }

  int since_ = 0;
};

MRMPI_JOB("temperatures", "Find each station's highest and mean temperature by year", Temperatures);

}  // namespace
