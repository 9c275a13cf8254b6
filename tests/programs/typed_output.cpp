// Jobs that write each kind of output. Their input is a number on each line.

#include <limits>
#include <mrmpi/job.hpp>
#include <optional>

namespace {

struct Point {
  std::int64_t x;
  std::int64_t y;
};

std::ostream& operator<<(std::ostream& stream, const Point& point) {
  return stream << point.x << ',' << point.y;
}

struct TypedOutput : mrmpi::Job<std::int64_t, double> {
  std::string kind = "pairs";
  std::optional<mrmpi::Column<std::int64_t>> numbers;
  std::optional<mrmpi::Column<float>> thirds;
  std::optional<mrmpi::Column<std::string>> points;

  mrmpi::Options options() override { return {{"--write", &kind, "What to write"}}; }

  void map(const Record& record, Emitter& out) override {
    const std::int64_t number = std::stoll(std::string(record.text));
    out.emit(number, static_cast<double>(number) / 7);
  }

  void start_part(Output& out) override {
    if (kind != "columns" || out.columns() == nullptr) return;
    numbers = out.columns()->add<std::int64_t>("numbers");
    thirds = out.columns()->add<float>("thirds");
    points = out.columns()->add<std::string>("points");
  }

  void reduce(Key number, Values& values, Output& out) override {
    const float third = static_cast<float>(number) / 3;
    if (numbers && thirds && points) {
      numbers->add(number);
      thirds->add(third);
      points->add(Point{number, 1});
      out.count_record();
    } else if (kind == "columns") {
      out.text() << number << '\t' << third << '\t' << Point{number, 1};
      out.end_line();
    } else if (kind == "text") {
      out.text() << number;
      out.end_line();
    } else if (kind == "mixed") {
      out.write(number, 1);
      out.write(number, "one");
    } else if (kind == "growing") {
      for (std::uint64_t i = 0; i < 100'000; ++i) out.write('k', i * i);
      out.write("k", std::numeric_limits<std::uint64_t>::max());
    } else {
      out.write(number, values.sum());
    }
  }
};

MRMPI_JOB("typed", "Write numbers in several ways", TypedOutput);
MRMPI_JOB("typed-twice", "The same, from its own text", TypedOutput, TypedOutput);

}  // namespace
