#include "framing.hpp"

#include "document_file.hpp"
#include "support/catch.hpp"
#include "text/generators.hpp"

namespace mrmpi::test {
namespace {

TEST_CASE("a file that is cut at any byte gives each document once") {
  const std::string name = GENERATE(from_range(kWrittenNames));
  const Corpus corpus = tricky_corpus(GENERATE(1U, 2U), 8, 12);
  const std::string bytes = written_as(name, corpus);
  const DocumentFile file(name, bytes);
  for (std::uint64_t cut = 0; cut <= bytes.size(); ++cut) {
    CAPTURE(name, cut);
    Corpus found;
    FileReader first = file.reader(1 + cut % 50);
    FileReader second = file.reader(1 + cut % 70);
    file.read(first, 0, cut, found);
    file.read(cut % 2 == 0 ? first : second, cut, kEndOfFile, found);
    REQUIRE(found == corpus);
  }
}

TEST_CASE("any text is framed alike, wherever a read ends") {
  const auto [form, header, pieces] = GENERATE(table<FileForm, std::string, Strings>({
      {FileForm::table, "id,text\n", {"\"", "\"", ",", "\n", "\r", " ", "a", "\\", "\xef\xbb\xbf"}},
      {FileForm::table, "id,text\n\"\\\"a\"\n", {"\"", "\"", "\\", ",", "\n", " ", "a"}},
      {FileForm::table, "id\ttext\r", {"\"", "\t", "\n", "\r", "a"}},
      {FileForm::json,
       "",
       {"{", "{\"", "}", "\"", "\\", "\n", "[", ",", ":", " ", "a", "\xef\xbb\xbf"}},
      {FileForm::trec,
       "",
       {"<DOC>", "<doc id=a>", "</DOC>", "</DOC", "<DOCNO>", "<", ">", "\n", " ", "a"}},
      {FileForm::wet,
       "",
       {"WARC/1.0\n", "WARC/1.0\nContent-Length: 4\n\n", "WARC-Type: info\n",
        "Content-Length: 12\n", "\n", "\r\n", "ab", "WARC-", "\xef\xbb\xbf"}},
  }));
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    const std::string text = random_text(random, pieces, random() % 120);
    const Framed whole = frame(form, header, text, 0);
    for (std::size_t seen = 1; seen <= text.size(); ++seen) {
      CAPTURE(text, seen);
      REQUIRE(frame(form, header, text, seen) == whole);
    }
  }
}

TEST_CASE("a CR inside a line document is text, wherever the file is cut") {
  const std::string bytes =
      "a\tred\rfox\r\nb\tblue\r\r\nc\tone\rd\ttwo\n\xef\xbb\xbf"
      "e\tthree\rand four\tfive";
  const DocumentFile file("in.tsv", bytes);
  for (std::uint64_t cut = 0; cut <= bytes.size(); ++cut) {
    Corpus found;
    FileReader first = file.reader(1 + cut % 7);
    FileReader second = file.reader();
    file.read(first, 0, cut, found);
    file.read(second, cut, kEndOfFile, found);
    REQUIRE(found == Corpus{{"a", "red\rfox"},
                            {"b", "blue\r"},
                            {"c", "one"},
                            {"d", "two"},
                            {"e", "three\rand four\tfive"}});
  }
}

TEST_CASE("a record past the limit is refused with its place") {
  const std::string text(2 * kMiB, 'x');
  const std::string name = GENERATE("commas.csv", "array.json", "news.trec", "crawl.wet");
  CHECK_THROWS_WITH(DocumentFile(name, written_as(name, {{"a", "b"}, {"c", text}})).read_all(),
                    ContainsSubstring(name) && ContainsSubstring("longer than the limit"));
}

}  // namespace
}  // namespace mrmpi::test
