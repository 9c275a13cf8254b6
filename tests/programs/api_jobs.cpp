// Jobs that each lean on one part of the public API.

#include <algorithm>
#include <boost/serialization/utility.hpp>
#include <boost/serialization/vector.hpp>
#include <chrono>
#include <csignal>
#include <functional>
#include <thread>

#include "mrmpi/text_job.hpp"

namespace {

/// Each line's place, under its length.
struct Places : mrmpi::Job<int, std::string> {
  void configure(Setup& setup) override {
    setup.partition_with(
        [](int length, std::uint32_t parts) { return length < -2 ? 0 : parts - 1; });
  }
  void map(const Record& line, Emitter& out) override {
    out.emit(-static_cast<int>(line.text.size()),
             std::string(line.file) + ':' + std::to_string(line.offset));
    ++out.counter("lines");
  }
};
MRMPI_JOB("places", "Number keys, a partitioner, a counter and values in input order", Places);

/// Each line's first byte and length, and the offsets of all such lines.
struct Shapes : mrmpi::Job<std::pair<std::string, double>, std::vector<std::uint64_t>> {
  using Offsets = std::vector<std::uint64_t>;
  void configure(Setup& setup) override {
    setup.combine_with([](Offsets all, const Offsets& more) {
      all.insert(all.end(), more.begin(), more.end());
      return all;
    });
  }
  void map(const Record& line, Emitter& out) override {
    out.emit({std::string(line.text.substr(0, 1)), static_cast<double>(line.text.size()) / 2},
             {line.offset});
  }
  void reduce(Key shape, Values& lists, Output& out) override {
    out.text() << shape.first << '\t' << shape.second;
    for (const Offsets& list : lists) {
      for (const std::uint64_t offset : list) out.text() << ' ' << offset;
    }
    out.end_line();
  }
};
MRMPI_JOB("shapes", "Serialized keys and values, with a combiner", Shapes);

struct Count : mrmpi::TextJob<std::string, std::uint64_t> {
  void configure(Setup& setup) override {
    input.independent_words = true;
    setup.combine_with(std::plus());
  }
  void map(const Text& text, Emitter& out) override {
    for (const auto& word : text.words) out.emit(word.text, 1);
  }
  void reduce(Key word, Values& counts, Output& out) override { out.write(word, counts.sum()); }
};

/// Reads "word<TAB>count". Keeps state from key to key, so it must see its whole part.
class Top : public mrmpi::Job<std::int64_t, std::string, std::string> {
  mrmpi::Options options() override { return {{"--top", &top_, "How many words"}}; }
  void map(const Record& line, Emitter& out) override {
    const std::size_t tab = line.text.find('\t');
    out.set_subkey(line.text.substr(0, tab));
    out.emit(-std::stoll(std::string(line.text.substr(tab))), "");
  }
  void start_part(Output& out) override {
    out.write("word", "count");
    words_ = 0;
  }
  void reduce(Key count, Values& values, Output& out) override {
    while (values.next_subkey()) {
      if (words_++ < top_) out.write(values.subkey(), -count);
    }
  }
  void finish_part(Output& out) override { out.write("words", words_); }

  unsigned top_ = 10;
  unsigned words_ = 0;
};
MRMPI_JOB("top", "A chain, an option, a secondary sort and a reducer with state", Count, Top);

/// Obeys its input: "throw", "hang", "crash" and "exit" in map, and "reject" in reduce.
struct Obey : mrmpi::Job<std::string, int> {
  void map(const Record& line, Emitter& out) override {
    if (line.text == "throw") throw std::runtime_error("told to throw");
    if (line.text == "hang") std::this_thread::sleep_for(std::chrono::hours(1));
    if (line.text == "crash") std::raise(SIGSEGV);
    if (line.text == "exit") std::exit(0);
    out.emit(line.text, 1);
  }
  void reduce(Key key, Values& values, Output& out) override {
    if (key == "reject") throw std::runtime_error("told to reject");
    out.write(key, values.sum());
  }
};
MRMPI_JOB("obey", "Exceptions in a job's code", Obey);

}  // namespace
