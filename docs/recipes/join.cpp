#include <mrmpi/pipeline.hpp>
using Film = std::uint32_t;

/// A line's first field is its key, and all the rest its value.
struct ByFilm : mrmpi::Job<Film, std::string> {
  void map(const Record& line, Emitter& out) override {
    Film film = 0;
    if (!line.parse('\t', film)) return out.skip(line, "it starts with no film's number");
    const std::size_t tab = line.text.find('\t');
    out.emit(film,
             tab == std::string_view::npos ? "" : std::string_view(line.text).substr(tab + 1));
  }
};

struct Name : mrmpi::PairJob<std::string, std::string> {
  static void map(Film /*film*/, Group<std::string>& ratings, Group<std::string>& titles,
                  Emitter& out) {
    if (const auto title = titles.first()) {
      for (const std::string& rating : ratings) out.emit(*title, rating);
    } else {
      ++out.counter("films without a title");
    }
  }
};

struct Join : mrmpi::Pipeline {
  void run(Flow& flow) const override {
    const auto [ratings, titles] = flow.inputs("RATINGS", "TITLES");
    const auto rated = ratings.run<ByFilm>();
    join(rated, titles.run<ByFilm>()).write<Name>();
  }
};
MRMPI_JOB("join", "Put each film's title in place of its number: RATINGS TITLES OUTPUT", Join);
