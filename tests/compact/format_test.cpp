#include <map>
#include <random>

#include "base/file_writer.hpp"
#include "compact/documents.hpp"
#include "compact/postings.hpp"
#include "compact/postings_writer.hpp"
#include "compact/stored_text.hpp"
#include "compact/table_writer.hpp"
#include "support/catch.hpp"
#include "support/temp_dir.hpp"

namespace mrmpi::compact {
namespace {

/// A table with the entries that `write` gives.
std::unique_ptr<Table> table_of(const std::function<void(EntrySink&)>& write) {
  const test::TempDir dir;
  FileWriter table_file(File::create(dir / "table"));
  FileWriter list_file(File::create(dir / "list"));
  TextBuffer bodies(table_file);
  TextBuffer list(list_file);
  TableWriter writer(bodies, list);
  write(writer);
  bodies.flush();
  list.flush();
  complete_table(File::open(dir / "list"), std::filesystem::file_size(dir / "table"), bodies,
                 [] {});
  bodies.flush();
  const auto mapping = std::make_shared<Mapping>(File::open(dir / "table"));
  return std::make_unique<Table>(mapping, mapping->bytes());
}

TEST_CASE("a pack gives its numbers back, at every width and with wide ones among them") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::vector<std::uint32_t> numbers(1 + random() % kBlock);
    for (std::uint32_t& number : numbers) {
      const unsigned width = random() % 20 == 0 ? round / 33 % 33 : round % 33;
      number = static_cast<std::uint32_t>(random() % (std::uint64_t{1} << width));
    }
    PaddedString bytes;
    pack_numbers(numbers, bytes);
    ByteReader in(bytes.view());
    const Pack pack(in, numbers.size());
    Numbers found;
    pack.unpack(found);
    CAPTURE(round);
    REQUIRE(in.empty());
    REQUIRE(std::equal(numbers.begin(), numbers.end(), found.begin()));
    REQUIRE((!pack.is_even() || pack[numbers.size() - 1] == numbers.back()));
  }
}

TEST_CASE("a rough number is at most an eighth less") {
  for (std::uint64_t number = 0; number < std::uint64_t{1} << 33U; number += 1 + number / 50) {
    REQUIRE(least_of(rough(number)) <= number);
    REQUIRE(least_of(rough(number)) >= number - number / 8);
  }
  CHECK(length_code(kMostWords) < 128);
}

TEST_CASE("a table finds each key, and ranges of its bytes give each entry once") {
  std::mt19937 random(2);
  std::multimap<std::string, std::string> entries;
  while (entries.size() < 1500) {
    const std::string key =
        std::to_string(random() % 900) + std::string(random() % 200 == 0 ? 70'000 : 0, 'k');
    entries.emplace(key, std::string(random() % 300, static_cast<char>(entries.size())));
  }
  const auto table = table_of([&](EntrySink& sink) {
    for (const auto& [key, body] : entries) {
      sink.add_body(body);
      sink.end_entry(key, "head");
    }
  });
  for (int number = 0; number < 999; ++number) {
    const auto expected = entries.lower_bound(std::to_string(number));
    const Table::Cursor found = table->from(std::to_string(number));
    REQUIRE(static_cast<bool>(found) == (expected != entries.end()));
    REQUIRE((!found || table->at(found.address())->body(0).verified() == expected->second));
  }
  std::multimap<std::string, std::string> shared;
  for (std::uint64_t begin = 0; begin < table->file().bytes().size(); begin += 5000) {
    for (auto entry = table->share(begin, begin + 5000); entry; entry.advance())
      shared.emplace(entry->key, entry->body(0).verified());
  }
  CHECK((shared == entries));
}

TEST_CASE("postings of every density come back, with document numbers past 32 bits") {
  using Positions = std::map<DocumentNumber, std::vector<std::uint32_t>>;
  const auto [documents, spread, most_count] =
      GENERATE(table<std::size_t, std::uint64_t, std::uint32_t>({{1, 1, 1},
                                                                 {129, 1, 2},
                                                                 {17'000, 3, 2},
                                                                 {700, 100'000, 5},
                                                                 {300, 1U << 26U, 1},
                                                                 {5, 9, 200'000}}));
  CAPTURE(documents, spread);
  std::mt19937_64 random(documents);
  Positions expected;
  for (DocumentNumber next = (std::uint64_t{1} << 40U) - 900; expected.size() < documents;) {
    std::vector<std::uint32_t>& positions = expected[next += 1 + random() % spread];
    std::uint32_t position = random() % 50 == 0 ? 3'000'000'000 : 0;
    for (std::uint64_t left = 1 + random() % most_count; left > 0; --left)
      positions.push_back(position += static_cast<std::uint32_t>(1 + random() % 4000));
  }
  const auto table = table_of([&](EntrySink& sink) {
    PostingsWriter writer(sink, {});
    writer.start_term("term");
    for (const auto& [document, positions] : expected) {
      for (const std::uint32_t position : positions) writer.add_position(document, 0, position);
    }
    writer.end_chunk();
  });
  Positions found;
  for (auto entry = table->from("term"); entry; entry.advance()) {
    for_each_posting({*entry, {}, UINT64_MAX}, {}, true, [&](const Posting& posting) {
      std::ranges::copy(posting.positions, std::back_inserter(found[posting.document]));
    });
  }
  CHECK((found == expected));
}

TEST_CASE("documents have their names and places, however long and however high their numbers") {
  constexpr DocumentNumber kFirst = std::uint64_t{5} << 32U;
  std::mt19937 random(3);
  std::vector<std::string> names;
  while (names.size() < 5000)
    names.push_back(std::string(random() % 700 == 0 ? 70'000 : random() % 90, 'n') +
                    std::to_string(names.size()));
  const auto table = table_of([&](EntrySink& sink) {
    RowsWriter writer(sink);
    for (std::uint64_t i = 0; i < names.size(); ++i)
      writer.add(kFirst + i,
                 {PaddedString(names[i]).view(), kMostWords - i, i / 100, i % 100 << 33U});
    writer.end_entry();
    CHECK_THROWS_WITH(writer.add(0, {.name = {}, .length = kMostWords + 1}),
                      ContainsSubstring("cut it into several"));
  });
  Documents documents(*table);
  for (std::uint64_t i = 0; i < names.size(); ++i) REQUIRE(documents.name(kFirst + i) == names[i]);
  const DocumentRow row = documents.row(kFirst + 4321);
  CHECK(std::array{row.length, row.file, row.place} ==
        std::array<std::uint64_t, 3>{kMostWords - 4321, 43, std::uint64_t{21} << 33U});
  const auto found = documents.find(std::vector<std::string>{names[4999], "n", names[7]});
  CHECK((found ==
         std::vector<std::optional<DocumentNumber>>{kFirst + 4999, std::nullopt, kFirst + 7}));
}

}  // namespace
}  // namespace mrmpi::compact
