#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <sstream>

#include "result/results.hpp"

namespace mrmpi::test {
namespace {

/// Puts a field's tag before each message, which makes them a `File` of ciff.proto.
std::string as_one_message(std::string_view ciff, std::size_t lists) {
  std::string framed;
  for (std::size_t number = 0; !ciff.empty(); ++number) {
    std::size_t size = 0;
    std::size_t at = 0;
    do {
      size |= static_cast<std::size_t>(ciff[at] & 127) << 7 * at;
    } while ((ciff[at++] & 128) != 0);
    framed += number == 0 ? '\x0a' : number <= lists ? '\x12' : '\x1a';
    framed += ciff.substr(0, at + size);
    ciff.remove_prefix(at + size);
  }
  return framed;
}

/// As protoc prints it, which is not at all if it is 0.
std::string field(const char* name, std::size_t value) {
  return value == 0 ? "" : fmt::format("{}: {} ", name, value);
}

TEST_CASE("protoc decodes an export to the documents' postings") {
  constexpr std::size_t kDocuments = 700;
  std::map<std::string, std::map<std::size_t, std::size_t>> counts;
  std::string lines;
  std::string records;
  for (std::size_t document = 0; document < kDocuments; ++document) {
    lines += fmt::format("d{}\t", document);
    for (std::size_t word = 0; word < document % 5; ++word) {
      const std::string term = fmt::format("w{}", document * word % 150 / (word + 1));
      lines += term + ' ';
      ++counts[term][document];
    }
    lines += '\n';
    records += fmt::format("record {{ {}collection_docid: \"d{}\" {}}} ", field("docid", document),
                           document, field("doclength", document % 5));
  }
  std::string expected = fmt::format(
      "header {{ version: 1 num_postings_lists: {0} num_doc_records: 700 total_postings_lists: {0} "
      "total_docs: 700 total_terms_in_collection: 1400 average_doclength: 2 description: \"mrmpi "
      "index --tokens unicode --case lower\" }} ",
      counts.size());
  for (const auto& [term, by_document] : counts) {
    std::string postings;
    std::size_t total = 0;
    for (std::size_t before = 0; const auto& [document, count] : by_document) {
      postings += fmt::format("postings {{ {}tf: {} }} ", field("docid", document - before), count);
      before = document;
      total += count;
    }
    expected += fmt::format("list {{ term: \"{}\" df: {} cf: {} {}}} ", term, by_document.size(),
                            total, postings);
  }

  const TempDir dir;
  make_result(0, {"index", "--reducers", "3", dir.write("in.tsv", lines)}, {dir / "out"});
  const Arguments command = {"export", "--ciff", dir / "out", dir / "ciff"};
  REQUIRE(mrmpi(0, command).status == 0);
  const Result decoded =
      shell(R"(protoc -I "$1" --decode File ciff.proto <"$2" | tr -s ' \n' ' ')",
            {std::string(kSourceDir) + "/tests/compact",
             dir.write("framed", as_one_message(dir.read("ciff"), counts.size()))});
  CHECK(decoded.err.empty());
  CHECK((decoded.out == expected + records));

  check_fails(mrmpi(0, command), 1, "give --overwrite");
  CHECK((shell(R"("$0" export --ciff "$1" "$1.gz" && gzip -dc "$1.gz")", {dir / "out"}).out ==
         dir.read("ciff")));
  damage(dir, "out/part-r-00001.idx");
  check_fails(mrmpi(0, {"export", "--ciff", dir / "out", dir / "other"}), 1, "is damaged");
  CHECK(shell(R"(echo "$1"*)", {dir / "other"}).out == dir / "other*\n");
}

}  // namespace
}  // namespace mrmpi::test
