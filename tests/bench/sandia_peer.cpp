// Three of our jobs on Sandia's MR-MPI, tuned for a race: all in memory, on a flat folder whose
// words and lines are under 64 KiB.
//   mpirun sandia_peer invertedindex|wordcount|wordstats INPUT OUTPUT

#include <mpi.h>
#include <mrmpi/keyvalue.h>
#include <mrmpi/mapreduce.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;
using MAPREDUCE_NS::KeyValue;
using Number = std::uint64_t;

constexpr Number kChunkBytes = 1 << 20;
constexpr Number kOverlapBytes = 1 << 16;
constexpr int kOffsetBits = 40;

enum class Job : std::uint8_t { invertedindex, wordcount, wordstats };

struct Chunk {
  Number file, begin, end;
};

struct Sighting {
  Number offset;
  std::uint32_t line_length;
};

Job job;
std::vector<fs::path> files;
std::vector<std::string> names;
std::vector<Chunk> chunks;
std::FILE* out;

bool is_space(char c) { return c == ' ' || static_cast<unsigned char>(c - '\t') < 5; }

template <class T>
void add(KeyValue* pairs, char* key, std::size_t key_size, T value) {
  pairs->add(key, static_cast<int>(key_size), reinterpret_cast<char*>(&value), sizeof value);
}

template <class T>
std::span<T> as(char* values, int count) {
  return {reinterpret_cast<T*>(values), static_cast<std::size_t>(count)};
}

/// Adds each word that starts in [at, end), ended by the NUL that MR-MPI sorts by.
void add_words(KeyValue* pairs, std::string& text, Number at, Number end, auto value_at) {
  for (; at < end; ++at) {
    if (is_space(text[at])) continue;
    const Number start = at;
    while (!is_space(text[at])) ++at;
    text[at] = 0;
    add(pairs, &text[start], at - start + 1, value_at(start));
  }
}

void map_chunk(int task, KeyValue* pairs, void* /*context*/) {
  const Chunk chunk = chunks[static_cast<std::size_t>(task)];
  const Number from = chunk.begin > 0 ? chunk.begin - 1 : 0;
  const Number end = chunk.end - from;
  std::string text(end + kOverlapBytes, '\n');
  std::ifstream(files[chunk.file], std::ios::binary)
      .seekg(static_cast<std::streamoff>(from))
      .read(text.data(), static_cast<std::streamsize>(text.size() - 1));

  if (job == Job::wordstats) {
    for (Number at = chunk.begin > 0 ? text.find('\n') + 1 : 0; at < end;) {
      const Number line_end = text.find('\n', at);
      const auto length = static_cast<std::uint32_t>(line_end - at);
      add_words(pairs, text, at, line_end, [&](Number i) { return Sighting{from + i, length}; });
      at = line_end + 1;
    }
    return;
  }
  Number at = 0;
  while (chunk.begin > 0 && !is_space(text[at])) ++at;
  add_words(pairs, text, at, end, [&](Number i) {
    return job == Job::wordcount ? 1 : chunk.file << kOffsetBits | (from + i);
  });
}

void reduce(char* key, int size, char* values, int count, int* /*sizes*/, KeyValue* pairs,
            void* /*context*/) {
  const auto key_size = static_cast<std::size_t>(size);
  const std::span numbers = as<Number>(values, count);
  if (job == Job::wordcount) {
    add(pairs, key, key_size, std::accumulate(numbers.begin(), numbers.end(), Number{0}));
  } else if (job == Job::invertedindex) {
    std::sort(numbers.begin(), numbers.end());
    pairs->add(key, size, values, static_cast<int>(numbers.size_bytes()));
  } else {
    Number least_offset = UINT64_MAX;
    Number longest_line = 0;
    for (const Sighting& sighting : as<Sighting>(values, count)) {
      least_offset = std::min(least_offset, sighting.offset);
      longest_line = std::max<Number>(longest_line, sighting.line_length);
    }
    add(pairs, key, key_size, std::array<Number, 3>{numbers.size(), least_offset, longest_line});
  }
}

void print(char* key, int size, char* values, int bytes, void* /*context*/) {
  static std::string line;
  line.assign(key, static_cast<std::size_t>(size - 1)) += '\t';
  for (const Number number : as<Number>(values, bytes / 8)) {
    if (job == Job::invertedindex) (line += names[number >> kOffsetBits]) += ':';
    char digits[24];
    const Number low_bits = number & ((Number{1} << kOffsetBits) - 1);
    line.append(digits, std::to_chars(digits, std::end(digits), low_bits).ptr) += ',';
  }
  line.back() = '\n';
  std::fwrite(line.data(), 1, line.size(), out);
}

void list_chunks(const fs::path& folder) {
  files.assign(fs::directory_iterator(folder), {});
  std::sort(files.begin(), files.end());
  for (Number file = 0; file < files.size(); ++file) {
    names.push_back(files[file].filename());
    for (Number at = 0, size = fs::file_size(files[file]); at < size; at += kChunkBytes) {
      chunks.push_back({file, at, std::min(size, at + kChunkBytes)});
    }
  }
}

void run() {
  MAPREDUCE_NS::MapReduce engine(MPI_COMM_WORLD);
  engine.memsize = 2000;  // MB a page, so that one page holds everything.
  engine.outofcore = -1;
  engine.valuealign = 8;
  engine.map(static_cast<int>(chunks.size()), map_chunk, nullptr);
  if (job == Job::wordcount) engine.compress(reduce, nullptr);
  engine.collate(nullptr);
  engine.reduce(reduce, nullptr);
  engine.sort_keys(5);  // With strcmp.
  engine.scan(print, nullptr);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const std::string name = argv[1];
  job = name == "wordcount"   ? Job::wordcount
        : name == "wordstats" ? Job::wordstats
                              : Job::invertedindex;
  list_chunks(argv[2]);
  fs::create_directories(argv[3]);
  out = std::fopen((fs::path(argv[3]) / ("part-" + std::to_string(rank))).c_str(), "w");
  std::setvbuf(out, nullptr, _IOFBF, 1 << 20);
  run();
  std::fclose(out);
  return MPI_Finalize();
}
