#include "document_file.hpp"
#include "support/catch.hpp"

namespace mrmpi::test {
namespace {

Corpus documents_in(std::string_view name, std::string_view bytes,
                    std::vector<std::string> id_fields = {},
                    std::vector<std::string> text_fields = {}) {
  return DocumentFile(name, bytes, {"lines", std::move(id_fields), std::move(text_fields)})
      .read_all();
}

TEST_CASE("a line document is an id, a tab and text") {
  CHECK(documents_in("f", " 7 \t a\tb\n8\t\n\nno tab\n \tno id") ==
        Corpus{{"7", " a\tb"}, {"8", ""}, {"!", "it has no tab"}, {"!", "its id is empty"}});
  CHECK(documents_in("f", "a\tb", {""}) == Corpus{{"", "a\tb"}});
  CHECK(documents_in("f", "a\tb\rno tab\rc\td").size() == 2);
  CHECK(documents_in("f", "a\tb\rc\td\rno tab").back().first == "!");
}

TEST_CASE("a .tsv file is a table only if its header names a text column") {
  CHECK(documents_in("f.tsv", "PID\tPassage\n1\t\"a\"") == Corpus{{"1", "a"}});
  CHECK(documents_in("f.tsv", "id;text\n1;a") == Corpus{{"1", "a"}});
  CHECK(documents_in("f.tsv", "1\ttext\n2\t\"a\"") == Corpus{{"1", "text"}, {"2", "\"a\""}});
  CHECK(documents_in("f.tsv", "q1\t\nq2\ttext\n") == Corpus{{"q1", ""}, {"q2", "text"}});
  CHECK(documents_in("f.tsv", "a\tred\nb\ttext\n") == Corpus{{"a", "red"}, {"b", "text"}});
  CHECK(documents_in("f.tsv", "a\tform, content, style\n") ==
        Corpus{{"a", "form, content, style"}});
  CHECK(documents_in("f.tsv", "key\tsentence\na\tb\n", {"key"}, {"sentence"}) ==
        Corpus{{"a", "b"}});
}

TEST_CASE("a table is read as people and spreadsheets save it") {
  const std::string table = GENERATE(
      as<std::string>{}, "id,text\na,\"red, fox\"\nb,\"5\"\" disk\"\n",
      "id,text\ra,\"red, fox\"\rb,5\" disk",
      "\xef\xbb\xbf\"ID\" , \"Text\"\r\n a , \"red, fox\" \r\n\r\nb,5\" disk,,\r\n,\r\n",
      "My texts, 2020;;\n;;\nyear;text;doc_id\n1,5;red, fox;a\n;5\" disk;b\n",
      "# by a script, of course\n,id,text\n0,a,\"red, fox\"\n\xef\xbb\xbf,id,text\n0,b,5\" disk\n",
      "id\ttext\tnote\na\tred, fox\t\"open\nb\t5\" disk\t\"so\" they say\n");
  CHECK(documents_in("f.csv", table) == Corpus{{"a", "red, fox"}, {"b", "5\" disk"}});
}

TEST_CASE("quotes are escaped with backslashes only if the first rows rule out RFC 4180") {
  const std::string rows = R"(a,"5\", or 6\""
b,"say \"hi\"
and go"
c,"C:\\, \d \\"
d,C:\\
e,""
)";
  CHECK(documents_in("f.csv", "id,text\n" + rows) == Corpus{{"a", R"(5", or 6")"},
                                                            {"b", "say \"hi\"\nand go"},
                                                            {"c", R"(C:\, \d \)"},
                                                            {"d", R"(C:\\)"},
                                                            {"e", ""}});
  CHECK(documents_in("f.csv", "text\r\"5\\\"\"") == Corpus{{"", "5\""}});
  CHECK(documents_in("f.csv",
                     "id,text\n"
                     R"(a,"C:\")"
                     "\n"
                     R"(b,"\\ \""hi\""")") == Corpus{{"a", R"(C:\)"}, {"b", R"(\\ \"hi\")"}});

  // The first rows end inside this cell.
  const std::string filler(256 * kKiB, 'x');
  CHECK(documents_in("f.csv", R"(text)"
                              "\n"
                              R"("\""a)" +
                                  filler + '"') == Corpus{{"", R"(\"a)" + filler}});
  const std::string doubled = R"(f,"5"" disk")"
                              "\n";
  const std::string long_row = "g," + filler + "\n";
  const std::string two_lines = "h,\"on\nthe \\\"next\\\" line\"\n";
  const std::vector<std::string> refused = {rows + doubled, rows + long_row + doubled,
                                            long_row + rows, long_row + two_lines};
  for (const std::string& body : refused)
    CHECK_THROWS_WITH(documents_in("f.csv", "id,text\n" + body), ContainsSubstring("backslash"));
}

TEST_CASE("a table's text is its title and its first body, unless columns are named") {
  const std::string table = "body,title,text,url\nb,t,x,u\n";
  CHECK(documents_in("f.csv", table) == Corpus{{"", "t|x"}});
  CHECK(documents_in("f.csv", table, {"URL"}, {"url", "body"}) == Corpus{{"u", "u|b"}});
  CHECK(documents_in("f.csv", "text\none, two; three\n\"a\nb\"\ntext\n") ==
        Corpus{{"", "one, two; three"}, {"", "a\nb"}, {"", "text"}});
  CHECK(documents_in("f.csv", "id,text\na,red\rfox\n") == Corpus{{"a", "red\rfox"}});
}

TEST_CASE("a table that doesn't fit is refused for its cause") {
  CHECK(
      documents_in("f.csv", "id,text\na\nb,c,d\n") ==
      Corpus{{"!", "it has 1 cell, and the header 2"}, {"!", "it has 3 cells, and the header 2"}});
  CHECK(documents_in("f.csv", "id,text\na,\"cut off") ==
        Corpus{{"!", "a quote in it is never closed"}});
  CHECK_THROWS_WITH(
      documents_in("f.tsv", "id\ttext\na\t\"open" + std::string(20, '\n') + "b\t12\"\tc\n"),
      ContainsSubstring("one row of 21 lines"));
  CHECK_THROWS_WITH(documents_in("f.csv", "id;abstract\n1;a\n"),
                    ContainsSubstring("only id, abstract") && ContainsSubstring("--text-field"));
  CHECK_THROWS_WITH(documents_in("f.csv", "id,text\n", {}, {"text", "titel"}),
                    ContainsSubstring("no column titel"));
  CHECK_THROWS_WITH(documents_in("f.csv", "id,text\n", {"key"}), ContainsSubstring("--id-field"));
  CHECK_THROWS_WITH(documents_in("f.csv", "id,text\na,b\ntext,id\nc,d\n"),
                    ContainsSubstring("another order"));
}

TEST_CASE("JSON is read as Python and pandas write it") {
  const auto [line, id, text] = GENERATE(table<std::string, std::string, std::string>({
      {R"( {"text": "a\n\u00e9", "\u0069d": "x y"} )", "x y", "a\né"},
      {R"({"id": -12 , "text": ""} ,)", "-12", ""},
      {R"({"id":123456789012345678901234,"text":"a"})", "123456789012345678901234", "a"},
      {R"({"id":1.0,"title":null,"text":"a","x":[NaN,Infinity,-Infinity],"y":NaN})", "1", "a"},
      {R"({"pid":2,"_id":"k","body":"b","title":1984,"contents":["c","d"]})", "k", "1984|c|d"},
      {R"({"id":NaN,"text":"\ud83d \ud83d\ude00 \\ud83d \ude00"})", "", "\ufffd 😀 \\ud83d \ufffd"},
      {R"({"text":"\ude00","x":[{"id":2,"text":"b"},null,true,1.5,[]]})", "", "\ufffd"},
  }));
  CHECK(documents_in("f.jsonl", line) == Corpus{{id, text}});
}

TEST_CASE("a JSON field may be a dotted path") {
  CHECK(documents_in("f.json",
                     R"({"m":{"id":"a"},"s":[{"t":"x"},{"t":"y","u":"z"}],"t":"w","v.w":"v"})",
                     {"m.id"}, {"v.w", "s.t"}) == Corpus{{"a", "v|x|y"}});
  CHECK(documents_in("f.json", R"({"id":"a","text":"x"})", {"m.id"}) ==
        Corpus{{"!", "it has no m.id"}});
}

TEST_CASE("a JSON line that is faulty anywhere is skipped") {
  const std::string whole = R"({"id":1,"text":"a")";
  const std::string line =
      GENERATE_COPY(as<std::string>{}, "7", "[]", "{}", R"({"id":1})", R"({"id":1,"text":null})",
                    R"({"id":01,"text":"a"})", whole, whole + ",}", whole + "}}", whole + "}{}",
                    whole + R"(,"x":nul})", whole + ",\"x\":null\v}", whole + R"(,"x":[1,]})",
                    whole + R"(,"x":"\q"})", whole + ",\"x\":\"\xe9\"}",
                    whole + ",\"x\":" + std::string(100000, '[') + std::string(100000, ']') + "}");
  INFO(printable(line, 60));
  const Corpus found = documents_in("f.jsonl", whole + "}\n" + line);
  REQUIRE(found.size() == 2);
  CHECK(found[1].first == "!");
}

TEST_CASE("a JSON object that is cut short costs no other") {
  const std::string start =
      GENERATE(R"({"id":1,"text":"cut)", R"({"id":1,"text":"cut")", R"({"id":1,"x":{"y":2})");
  const Corpus found =
      documents_in("f.json", start + GENERATE("\n", ",\n") +
                                 "{\"id\":2,\n\"text\":\"a\"}{\"id\":3,\"text\":\"b\"}");
  REQUIRE(found.size() == 3);
  CHECK(found[0].first == "!");
  CHECK(Corpus(found.begin() + 1, found.end()) == Corpus{{"2", "a"}, {"3", "b"}});
}

TEST_CASE("a TREC document's words are those that a reader would see") {
  CHECK(
      documents_in(
          "f.trec",
          "<?xml version='1.0'?>\n<!-- a note -->\n<DOC>\n<DOCNO> AP-1 </DOCNO><FILEID>x</FILEID>\n"
          "<HEAD>Caf&eacute; &amp; co&hyph;op</HEAD>\n<TEXT>\n<P>1 < 2</P><P>AT&T "
          "&#x41;&odd;</P><!-- a > b -->\n</TEXT>\n</DOC>\n"
          "<doc type=x id='b'><DOCHDR>\nhttp://a <b>\n</DOCHDR><html><script>if (a<b) "
          "c</script>shown</html></doc>") ==
      Corpus{{"AP-1", "Café & co-op|1 < 2  AT&T A&odd;"}, {"b", "shown"}});
  CHECK(documents_in(
            "f.trec",
            "<DOC id=a><![CDATA[a <b>]]> x<y and so z>3<script/>c<script>d</script></DOC>") ==
        Corpus{{"a", "a <b> x<y and so z>3 c"}});
  CHECK(documents_in("f.trec", "stray\n<DOC id=a>cut\n<DOC id=b></DOC>") ==
        Corpus{{"!", "it lies outside any <DOC>"}, {"!", "it has no </DOC>"}, {"b", ""}});
}

TEST_CASE("a WET file's documents are its conversion records") {
  const std::string info =
      "WARC/1.0\r\nWARC-Type: warcinfo\r\nContent-Length: 6\r\n\r\na: b\r\n\r\n\r\n";
  const std::string page =
      "WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: u\r\nwarc-record-id: "
      "<urn:1>\r\nContent-Length: 12\r\n\r\nred\r\nfox\r\nzz\r\n\r\n";
  CHECK(documents_in("f.wet", info + page) == Corpus{{"<urn:1>", "red\r\nfox\r\nzz"}});
  CHECK(documents_in("f.wet", boost::replace_all_copy(page, "conversion", "response"))[0].first ==
        "!");
  CHECK(documents_in("f.wet", page, {"WARC-Target-URI"})[0].first == "u");
  CHECK(documents_in("f.wet", boost::replace_all_copy(info + page + page, "\r", "")).size() == 2);
  CHECK(documents_in("f.wet", page.substr(0, page.size() - 12)) ==
        Corpus{{"!", "it is cut short"}});
}

}  // namespace
}  // namespace mrmpi::test
