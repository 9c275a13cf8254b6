#include <array>
#include <boost/serialization/map.hpp>
#include <boost/serialization/vector.hpp>
#include <fstream>
#include <numeric>
#include <random>
#include <tuple>
#include <utility>

#include "base/divide.hpp"
#include "base/hash.hpp"
#include "base/region.hpp"
#include "mrmpi/detail/archive.hpp"
#include "mrmpi/detail/padded.hpp"
#include "mrmpi/detail/text_buffer.hpp"
#include "mrmpi/detail/units.hpp"
#include "support/catch.hpp"
#include "support/model.hpp"

using namespace mrmpi;
using namespace mrmpi::test;
using namespace std::string_literals;

namespace {

/// Numbers of every size, and those on either side of each power of 2 and of 10.
std::vector<std::uint64_t> awkward_numbers() {
  std::vector<std::uint64_t> numbers = {0, UINT64_MAX};
  for (const std::uint64_t base : {2U, 10U}) {
    for (std::uint64_t power = 1; power <= UINT64_MAX / base; power *= base) {
      numbers.insert(numbers.end(), {power * base - 1, power * base});
    }
  }
  std::mt19937_64 random(1);
  for (int i = 0; i < 20'000; ++i) numbers.push_back(random() >> (random() % 64));
  return numbers;
}

struct Fields {
  std::string name;
  int year = 0;
  double weight = 0;

  auto operator<=>(const Fields&) const = default;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& name& BOOST_SERIALIZATION_NVP(year) & weight;
  }
};

}  // namespace

TEST_CASE("varints read back as they were written") {
  for (const std::uint64_t number : awkward_numbers()) {
    std::array<char, kVarintRoom> bytes{};
    const char* end = put_small_varint(bytes.data(), number);
    const char* quick = bytes.data();
    const char* general = bytes.data();
    REQUIRE(std::tuple(take_small_varint(quick), take_varint(general)) ==
            std::tuple(number, number));
    REQUIRE((quick == end && general == end && put_varint(bytes.data(), number) == end));
  }
}

TEST_CASE("decimals are spelled as the standard library spells them") {
  for (const std::uint64_t number : awkward_numbers()) {
    std::array<char, kDecimalRoom> bytes{};
    REQUIRE(std::string(bytes.data(), put_decimal(bytes.data(), number)) == std::to_string(number));
  }
}

TEST_CASE("ordered archives sort as their fields do") {
  std::mt19937 random(2);
  const auto draw = [&] {
    return Fields{random_join(random, {"\0"s, "a", "\xff"}, 3),
                  static_cast<int>(random() % 5) * 200 - 400,
                  static_cast<double>(random() % 7) / 4 - 0.75};
  };
  PaddedString first;
  PaddedString second;
  for (int i = 0; i < 5000; ++i) {
    const Fields a = draw();
    const Fields b = draw();
    const std::string_view bytes = pack_into<Layout::ordered>(first, a);
    REQUIRE((bytes < pack_into<Layout::ordered>(second, b)) == (a < b));
    REQUIRE(unpack<Fields, Layout::ordered>(bytes) == a);
  }
}

TEST_CASE("archives take Boost's adapters for containers, and refuse too few bytes") {
  using Table = std::map<std::string, std::vector<Fields>>;
  const Table table = {{"", {}}, {"x", {{"a\0b"s, -1, 0.5}, {"", 7, -2}}}};
  const std::string bytes = pack(table);
  CHECK(unpack<Table>(bytes) == table);
  CHECK_THROWS_AS(unpack<Table>(bytes.substr(0, bytes.size() - 1)), Error);
}

TEST_CASE("work is divided evenly, and around what can't be cut") {
  using Starts = std::vector<std::size_t>;
  using Weights = std::vector<std::uint64_t>;
  CHECK(divide(Weights(12, 1), 4) == Starts{0, 3, 6, 9, 12});
  CHECK(divide(Weights(2, 1), 4) == Starts{0, 1, 2, 2, 2});
  CHECK(divide(Weights{5, 5, 90, 10, 10}, 4) == Starts{0, 2, 3, 4, 5});
  CHECK(divide(Weights{5, 1, 1, 3}, 2) == Starts{0, 1, 4});
  CHECK(divide({}, 2) == Starts{0, 0, 0});
}

TEST_CASE("checksums of pieces join to that of the whole") {
  CHECK(checksum("123456789") == 0xcbf43926);
  std::mt19937 random(1);
  std::string text(70'000, '\0');
  for (char& byte : text) byte = static_cast<char>(random());
  for (const std::size_t cut : {0U, 1U, 37'232U, 69'999U, 70'000U}) {
    CHECK(join_checksums(checksum(text.substr(0, cut)), checksum(text.substr(cut)),
                         text.size() - cut) == checksum(text));
  }
}

TEST_CASE("sizes are read as people type them") {
  CHECK(parse_size("512M") == 512 * kMiB);
  CHECK(parse_size("1.5g") == 1536 * kMiB);
  CHECK(parse_size("2GiB") == 2 * kGiB);
  CHECK(parse_size("64MB") == 64 * kMiB);
  CHECK(parse_size("4096") == 4096U);
  for (const char* wrong : {"", "M", "-1G", "12X", "1,5G", "nan", "99999999T"}) {
    CHECK_FALSE(parse_size(wrong));
  }
}

TEST_CASE("messages show any bytes as harmless text") {
  CHECK(printable("a\x1b[2J\xe9\n\xc3\xa9") == "a\\x1b[2J\\xe9\\x0a\xc3\xa9");
  CHECK(printable("abcdef", 3) == "abc...");
}

TEST_CASE("a large region starts at a huge page, and gives all of its addresses back") {
  const auto mapped_pages = [] {
    std::int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages;
  };
  const std::int64_t before = mapped_pages();
  REQUIRE(before > 0);
  for (std::size_t size = kMiB; size < 6 * kMiB; size += 10'007) {
    const Region region(size);
    REQUIRE(std::exchange(region.data()[size - 1], 'x') == 0);
    if (size >= 2 * kMiB)
      REQUIRE(reinterpret_cast<std::uintptr_t>(region.data()) % (2 * kMiB) == 0);
  }
  CHECK(mapped_pages() - before < 100);
}
