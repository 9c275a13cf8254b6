#include "document_file.hpp"
#include "input/packing.hpp"
#include "support/catch.hpp"
#include "support/jobs.hpp"

namespace mrmpi::test {
namespace {

TEST_CASE("Parquet is never read as text") {
  const TempDir folder;
  const std::string input = folder.write("part-0", "PAR1\x15\x04 red fox PAR1");
  CHECK_THAT(mrmpi(0, {"genrecount", input, folder / "out"}).err, ContainsSubstring("is Parquet"));
  CHECK_THAT(mrmpi(2, {"wordcount", input, folder / "out"}).err,
             ContainsSubstring(MRMPI_HAVE_ARROW ? "part-0 is damaged" : "needs Apache Arrow"));
  CHECK_THAT(mrmpi(0, {"wordcount", folder.write("a.parquet", "red"), folder / "out"}).err,
             ContainsSubstring("isn't a Parquet file"));
}

/// A build without Arrow leaves out the tests below.
constexpr const char* kNeedsArrow = MRMPI_HAVE_ARROW ? "[arrow]" : "[.arrow]";

std::string as_parquet(std::string_view jsonl, const Arguments& options = {}) {
  const TempDir folder;
  Arguments command = {"python3", kSourceDir + std::string("/tests/documents/write_parquet.py"),
                       folder.write("in", jsonl), folder / "out"};
  command.insert(command.end(), options.begin(), options.end());
  const Result written = run(command);
  INFO(written.err);
  REQUIRE(written.status == 0);
  return folder.read("out");
}

TEST_CASE("a Parquet file that is cut at any byte gives each row once", kNeedsArrow) {
  const Corpus corpus = tricky_corpus(1, 20, 12);
  const std::string bytes = as_parquet(written_as("lines.jsonl", corpus), {"row_group_size=7"});
  const DocumentFile file("a.parquet", bytes);
  for (std::uint64_t cut = 0; cut <= bytes.size(); ++cut) {
    Corpus found;
    Corpus later;
    FileReader reader = file.reader(1 + cut % 200);
    file.read(reader, cut, kEndOfFile, later);
    file.read(reader, 0, cut, found);
    found.insert(found.end(), later.begin(), later.end());
    REQUIRE(found == corpus);
  }
}

TEST_CASE("Parquet's columns may be numbers, lists, nested or null", kNeedsArrow) {
  const std::string bytes = as_parquet(
      R"({"ID":1.0,"title":"t","text":["a","b"],"m":{"n":7,"s":[{"t":"x"},{"t":"y"}]},"ok":true})"
      "\n"
      R"({"ID":null,"title":null,"text":["c",null],"m":{"n":-8,"s":[]},"ok":false})"
      "\n");
  CHECK(DocumentFile("a", bytes).read_all() == Corpus{{"1", "t|a|b"}, {"", "c"}});
  CHECK(DocumentFile("a", bytes, {"files", {"m.n"}, {"m.s.t"}}).read_all() ==
        Corpus{{"7", "x|y"}, {"!", "its text is null, or it has no m.s.t"}});
  CHECK_THROWS_WITH(DocumentFile("a", bytes, {"files", {}, {"url"}}).read_all(),
                    ContainsSubstring("only ID, title, text, m.n, m.s.t, ok"));
  CHECK_THROWS_WITH(DocumentFile("a", bytes, {"files", {"ok"}}).read_all(),
                    ContainsSubstring("neither strings nor numbers"));
}

TEST_CASE("Parquet's decimals and UUIDs read as Python prints them", kNeedsArrow) {
  const std::string uuid = "00112233-4455-6677-8899-aabbccddeeff";
  const std::string wide = "-" + std::string(50, '9');
  const std::string bytes =
      as_parquet(fmt::format(R"({{"id":{{"uuid":"{}"}},"text":"a","small":{{"decimal":"-12.50"}},)"
                             R"("long":{{"decimal":"12345678901.0"}},"wide":{{"decimal":"{}"}}}})",
                             uuid, wide),
                 {GENERATE("store_decimal_as_integer=false", "store_decimal_as_integer=true")});
  CHECK(DocumentFile("a", bytes, {"files", {}, {"small", "long", "wide"}}).read_all() ==
        Corpus{{uuid, "-12.50|12345678901.0|" + wide}});
}

TEST_CASE("Parquet's spare columns may hold anything, and an empty list is empty text",
          kNeedsArrow) {
  const std::string jsonl = R"({"pid":true,"id":"a","text":[],"body":true,"m":{"t":[["x"]]}})"
                            "\n"
                            R"({"pid":true,"id":null,"text":["b"],"body":true,"m":{"t":[[]]}})"
                            "\n"
                            R"({"pid":true,"id":"c","text":null,"body":true,"m":{"t":[]}})"
                            "\n"
                            R"({"pid":true,"id":"d","text":[null],"body":true,"m":null})"
                            "\n";
  const std::string bytes = as_parquet(jsonl);
  const Corpus found = DocumentFile("a", bytes).read_all();
  CHECK(found.at(0) == Corpus::value_type("a", ""));
  CHECK(found == DocumentFile("a.jsonl", jsonl).read_all());
  CHECK(DocumentFile("a", bytes, {"files", {}, {"m.t"}}).read_all() ==
        Corpus{{"a", "x"}, {"", ""}, {"c", ""}, {"!", "its text is null, or it has no m.t"}});
}

TEST_CASE("Parquet gives JSON's index, at any ranks and however it is packed", kNeedsArrow) {
  const std::string jsonl = written_as("lines.jsonl", tricky_corpus(3, 3000, 60));
  const std::string parquet =
      as_parquet(jsonl, GENERATE(Arguments{"data_page_size=4096"},
                                 Arguments{"row_group_size=100", "compression=\"zstd\""}));
  const TempDir folder;
  const auto index = [&](int ranks, std::string_view name, std::string_view bytes) {
    const Result result = mrmpi(ranks, {"invertedindex", "--overwrite", "--reducers", "2",
                                        folder.write(name, bytes), folder / "out"});
    INFO(result.err);
    REQUIRE(result.status == 0);
    return read_parts(folder / "out");
  };
  const std::vector<std::string> expected = index(0, "a.jsonl", jsonl);
  CHECK(index(0, "a.parquet", parquet) == expected);
  CHECK(index(5, "a.parquet.gzip", parquet) == expected);
  CHECK(index(2, "a.parquet.gz", compressed(parquet, "gz")) == expected);
  CHECK(index(3, "a.tar", archived({{"a.parquet", parquet}}, "tar")) == expected);
  CHECK(index(2, "a.zip", archived({{"a.parquet", parquet}}, "zip")) == expected);
}

TEST_CASE("show reads a Parquet row again", kNeedsArrow) {
  const Corpus corpus = tricky_corpus(4, 300, 20);
  const TempDir folder;
  const std::string input = folder.write(
      "a.parquet", as_parquet(written_as("lines.jsonl", corpus), {"row_group_size=70"}));
  REQUIRE(mrmpi(0, {"index", input, folder / "out"}).status == 0);
  CHECK(mrmpi(0, {"show", folder / "out", "d222"}).out == corpus[222].second + '\n');
}

TEST_CASE("Parquet pages that outgrow --memory are refused, with one that will do", kNeedsArrow) {
  const std::string jsonl = fmt::format(R"({{"text":"{}"}})", std::string(600 * kKiB, 'a'));
  DocumentFile file("a.parquet", as_parquet(jsonl));
  file.files.facts().memory_limit_bytes = 2 * kMiB;
  CHECK_THROWS_WITH(file.read_all(), ContainsSubstring("a.parquet take over a quarter") &&
                                         ContainsSubstring("give --memory 15M"));
  file.files.facts().memory_limit_bytes = 15 * kMiB;
  CHECK(file.read_all().size() == 1);
}

TEST_CASE("a Parquet row that is small only as stored is refused before it is built", kNeedsArrow) {
  const TempDir folder;
  REQUIRE(run({"python3", "-c", R"(import sys, pyarrow as pa, pyarrow.parquet as pq
texts = pa.DictionaryArray.from_arrays([0] * 1000000, ["x" * 100000])
pq.write_table(pa.table({"text": pa.ListArray.from_arrays([0, len(texts)], texts)}), sys.argv[1],
               write_statistics=False))",
               folder / "a.parquet"})
              .status == 0);
  CHECK_THAT(mrmpi(0, {"wordcount", "--memory", "128M", folder / "a.parquet", folder / "out"}).err,
             ContainsSubstring("row 1 is longer than the limit"));
}

TEST_CASE("a Parquet page with a wrong checksum fails the job", kNeedsArrow) {
  std::string bytes =
      as_parquet(R"({"text":"a red fox"})", {"compression=null", "write_page_checksum=true"});
  bytes[bytes.find("red")] = 'b';
  CHECK_THROWS_WITH(DocumentFile("a.parquet", bytes).read_all(),
                    ContainsSubstring("a.parquet is damaged"));
}

}  // namespace
}  // namespace mrmpi::test
