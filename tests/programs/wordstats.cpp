// The benchmark's stand-in for a user's job: a struct value, no combiner and no tuning.
// tests/bench/sandia_peer.cpp has the same job.

#include <algorithm>
#include <mrmpi/job.hpp>

namespace {

struct Sighting {
  std::uint64_t offset = 0;
  std::uint32_t line_length = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& offset& line_length;
  }
};

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

struct WordStats : mrmpi::Job<std::string, Sighting> {
  void map(const Record& line, Emitter& out) override {
    const std::string_view text = line.text;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const std::size_t start = at;
      while (at < text.size() && !is_space(text[at])) ++at;
      if (at == start) continue;
      out.emit(text.substr(start, at - start),
               {line.offset + start, static_cast<std::uint32_t>(text.size())});
    }
  }

  void reduce(Key word, Values& sightings, Output& out) override {
    std::uint64_t count = 0;
    std::uint64_t least_offset = UINT64_MAX;
    std::uint32_t longest_line = 0;
    for (const Sighting& sighting : sightings) {
      ++count;
      least_offset = std::min(least_offset, sighting.offset);
      longest_line = std::max(longest_line, sighting.line_length);
    }
    out.text() << word << '\t' << count << ',' << least_offset << ',' << longest_line;
    out.end_line();
  }
};

MRMPI_JOB("wordstats", "Give each word's count, least offset and longest line", WordStats);

}  // namespace
