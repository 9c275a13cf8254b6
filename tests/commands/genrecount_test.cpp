#include "support/catch.hpp"
#include "support/jobs.hpp"

namespace mrmpi::test {
namespace {

using Lines = std::vector<std::string>;

struct Counted {
  Result run;
  Lines lines;
};

Counted count_genres(std::string_view input, int ranks = 0) {
  const TempDir folder;
  const Result run = mrmpi(ranks, {"genrecount", folder.write("movies", input), folder / "out"});
  return {run, run.status == 0 ? sorted_lines(folder / "out") : Lines()};
}

std::string repeat(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST_CASE("genrecount counts the trimmed genres of the last field") {
  const Counted counted = count_genres(
      "1::Toy Story (1995)::Animation|Comedy\r\n"
      "2::Mis\xe9rables, Les:: Drama | Comedy \n"
      "\n"
      "3::2001::A Space Odyssey::Sci-Fi||\n"
      "4::No Genre::\n"
      "5::Nor Here::(no genres listed)");
  CHECK(counted.lines ==
        Lines{"(no genres listed)\t1", "Animation\t1", "Comedy\t2", "Drama\t1", "Sci-Fi\t1"});
  CHECK_THAT(counted.run.err, !ContainsSubstring("warning"));
}

TEST_CASE("genrecount skips and counts other lines") {
  const Counted counted = count_genres("1::A::War\n2::War\n3:::War\n4::1::5::978\n5::B::War\tx\n");
  CHECK(counted.lines == Lines{"War\t1"});
  CHECK_THAT(counted.run.err, ContainsSubstring("4 of 5 lines"));
}

TEST_CASE("genrecount refuses a file of ratings") {
  CHECK(count_genres("note\r1::A::War\r").lines == Lines{"War\t1"});
  const Result run = count_genres("1::1193::5::978300760\n\n1::661::3::978302109\r\n\r\n").run;
  CHECK(run.status == 1);
  CHECK_THAT(run.err, ContainsSubstring("movies.dat"));
}

TEST_CASE("genrecount reads movies.csv as spreadsheets save it") {
  const std::string table =
      GENERATE(as<std::string>{},
               "movieId,title,genres\n1,\"Birds, \"\"The\"\"\",War|Drama\n2,A::B::C,War\n",
               "\xef\xbb\xbfMy films;;\r\n;;\r\nid;title;Genres\r\n1;Birds, "
               "The;War|Drama\r\n2;B;War\r\n;;\r\n",
               "genres\ttitle\n\"War|Drama\"\t\"Two\nlines\"\ngenres\ttitle\nWar\tB\n");
  CHECK(count_genres(table).lines == Lines{"Drama\t1", "War\t2"});
}

TEST_CASE("genrecount reads the genres however they are listed") {
  const std::string input =
      GENERATE(as<std::string>{}, "MovieID::Title::Genres\n1::A::War|Drama\n2::B::War\n",
               "1|A "
               "(1995)|01-Jan-1995||http://"
               "a|0|0|0|0|0|0|0|0|1|0|0|0|0|0|0|0|0|1|0\r\n2|B::C|||x|0|0|0|0|0|0|0|0|0|0|0|0|0|0|"
               "0|0|0|1|0\r\n",
               "tconst\ttitle\tgenres\n1\t\"Open\tWar,Drama\n2\tB\t\\N\n3\t12\"\tWar\n",
               "genre,genres\nx,\"c(\"\"War\"\", \"\"Drama\"\")\"\nx,{War}\nx,None\n",
               "title,genre\nA,\"['War', 'Drama']\"\nB,['War']\nC,[]\n",
               "title,genres\nA,\"[{\"\"id\"\": 1, \"\"name\"\": \"\"War\"\"}, {'name': "
               "'Drama'}]\"\nB,\"[{'id': 1, 'name': 'War'}]\"\n");
  const Counted counted = count_genres(input);
  CHECK(counted.lines == Lines{"Drama\t1", "War\t2"});
  CHECK_THAT(counted.run.err, !ContainsSubstring("warning"));
}

TEST_CASE("genrecount refuses a list that names no genres") {
  CHECK_THAT(count_genres("title,genres\nA,\"[28, 12]\"\n").run.err,
             ContainsSubstring("[28, 12] aren't a list of plain names"));
}

TEST_CASE("genrecount counts more distinct lists than it holds at once") {
  std::string input;
  for (int movie = 0; movie < 70000; ++movie) {
    input += "1::A::War" + std::string(movie % 70, ' ');
    for (int bit = 0; bit < 17; ++bit) input += (movie >> bit & 1) != 0 ? '|' : ' ';
    input += '\n';
  }
  CHECK(count_genres(input).lines == Lines{"War\t70000"});
}

TEST_CASE("genrecount's map output follows the input") {
  const TempDir folder;
  const std::string input = folder.write("movies", "1::A::War|Drama\n2::B::War|Drama\n");
  REQUIRE(mrmpi(0, {"genrecount", "--reducers", "0", input, folder / "out"}).status == 0);
  CHECK(read_parts(folder / "out") == Lines{"War\t1\nDrama\t1\nWar\t1\nDrama\t1\n"});
}

TEST_CASE("genrecount gives the same counts on several ranks") {
  const std::string input = GENERATE(repeat("1::A::War|Drama\n", 50000),
                                     "title,genres\n" + repeat("\"A,B\nC\",War|Drama\n", 50000));
  CHECK(count_genres(input, 3).lines == Lines{"Drama\t50000", "War\t50000"});
}

TEST_CASE("genrecount passes over a repeated header in any case") {
  CHECK(count_genres("id,Genres\n1,War\nid,Genres\nid, GENRES \n2,War\n").lines == Lines{"War\t2"});
}

}  // namespace
}  // namespace mrmpi::test
