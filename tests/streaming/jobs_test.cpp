#include <fmt/format.h>

#include <random>

#include "streaming/streaming.hpp"

namespace mrmpi::test {
namespace {

/// Three files of lines that have at least two words.
void write_text(const TempDir& dir, int lines, unsigned vocabulary) {
  std::mt19937 random(1);
  for (const char* name : {"in/a.txt", "in/b.txt", "in/c.txt"}) {
    std::string text;
    for (int line = 0; line < lines; ++line) {
      for (auto more = 1 + random() % 9; more > 0; --more) {
        text += fmt::format("w{} ", random() % vocabulary);
      }
      text += fmt::format("l{}\n", line % 50);
    }
    dir.write(name, text);
  }
}

std::string pipeline(const TempDir& dir, const std::string& mapper, const std::string& sort_keys,
                     const std::string& reducer) {
  const Result result =
      run({"sh", "-c",
           fmt::format("for f in {}/*; do map_input_file=$f mapreduce_map_input_file=$f {} <$f; "
                       "done | LC_ALL=C sort -s -t '\t' {} | {}",
                       dir / "in", mapper, sort_keys, reducer)});
  REQUIRE(result.err.empty());
  REQUIRE_FALSE(result.out.empty());
  return result.out;
}

TEST_CASE_METHOD(Streaming, "Python and awk jobs give what a pipeline through sort gives",
                 "[unsanitized]") {
  const int ranks = GENERATE(1, 3, 16);
  const std::string form = ranks == 3 ? "python3 -S {}/jobs.py {}" : "awk -f {}/jobs.awk -v job={}";
  CAPTURE(ranks, form);
  const auto script = [&](const char* job) {
    return fmt::format(fmt::runtime(form), kSourceDir + std::string("/tests/streaming/scripts"),
                       job);
  };
  const auto check = [&](const char* mapper, const char* keys, const char* reducer,
                         const Arguments& more) {
    const Arguments flags = {"-mapper",       script(mapper),    "-reducer",
                             script(reducer), "-numReduceTasks", "1"};
    CHECK(parts(flags + more, ranks) ==
          Parts{pipeline(dir, script(mapper), keys, script(reducer))});
  };
  write_text(dir, 300, 200);
  check("words", "-k1,1", "total", {"-combiner", script("total")});
  check("postings", "-k1,1", "join", {});
  check("lengths", "-k1,1 -k2,2nr", "join",
        kByKeyFields + sorted_by("-k1,1 -k2,2nr") +
            Arguments{"-Dstream.num.map.output.key.fields=2",
                      "-Dmapred.text.key.partitioner.options=-k1,1"});
}

TEST_CASE_METHOD(Streaming, "a combiner keeps the order of values when its memory fills") {
  write_text(dir, 30'000, 100'000);
  dir.write("in/b2.txt", "w1 " + std::string(100'000, 'x') + "\n");
  const Arguments flags = {
      "-mapper",         "awk '{ for (i = 1; i < NF; i++) print $i \"\\t\" $NF }'",
      "--memory",        "32M",
      "-numReduceTasks", "2"};
  const Parts expected = parts(flags);
  const Arguments combiner = {"-combiner", "sh -c 'echo reporter:counter:test,runs,1 >&2; cat'"};
  CHECK((parts(flags + combiner) == expected));
  const std::string report = dir.read("out/_meta/report.json");
  CHECK(std::stoi(report.substr(report.find("\"test.runs\":") + 12)) > 3);
}

TEST_CASE_METHOD(Streaming, "lines follow Hadoop's protocol") {
  dir.write("in/a", "b\t2\r\nb\t1\rc\n\na\tx\ty");
  CHECK(parts({"-mapper", "cat", "-reducer", "cat"}) == Parts{"\t\na\tx\ty\nb\t2\nb\t1\nc\t\n"});
  CHECK(std::filesystem::exists(dir / "out/part-00000"));
  CHECK(parts({"-reducer", "wc -l"}) == Parts{"5\t\n"});
  CHECK(parts({"-mapper", "printf 'z\\r\\ny\\tv'", "-reducer", "NONE"}) == Parts{"z\t\ny\tv\n"});
  CHECK(parts({}) == Parts{"0\tb\t2\n5\tb\t1\n9\tc\n11\t\n12\ta\tx\ty\n"});
  CHECK(parts({"-mapper", "grep c", "-reducer", "tr ; =", "-Dstream.reduce.input.field.separator=;",
               "-Dstream.reduce.output.field.separator==", "-Dmapred.textoutputformat.separator=,",
               "-Dmapred.reduce.tasks=2"}) == Parts{"c,\n", ""});
}

TEST_CASE_METHOD(Streaming, "children see Hadoop's variables and not the launcher's") {
  dir.write("in/a", "x\n");
  const std::string seen = parts({"-mapper", "env", "-cmdenv", "GREETING=a b", "-D", "my.limit=3",
                                  "-D", "mapreduce.map.memory.mb=9", "-numReduceTasks", "1"},
                                 2)[0];
  for (const std::string& variable :
       {"mapreduce_map_input_file=" + dir / "in/a", std::string("GREETING=a b"),
        std::string("my_limit=3"), std::string("mapred_task_is_map=true")}) {
    CHECK_THAT(seen, ContainsSubstring(variable + "\t\n"));
  }
  CHECK_THAT(seen, !ContainsSubstring("PMIX_") && !ContainsSubstring("OMPI_COMM"));
  CHECK(occurrences(last.err, "ignored: mapreduce.map.memory.mb\n") == 1);
}

TEST_CASE_METHOD(Streaming, "the guide's jobs on fields") {
  dir.write("in/a", "11.12.1.2\n11.14.2.3\n11.11.4.1\n11.12.1.1\n11.14.2.2\n");
  const Arguments by_dots = {"-D",       "stream.map.output.field.separator=.",
                             "-D",       "stream.num.map.output.key.fields=4",
                             "-D",       "map.output.key.field.separator=.",
                             "-mapper",  "/bin/cat",
                             "-reducer", "/bin/cat"};
  const Arguments by_two =
      kByKeyFields + Arguments{"-Dmapreduce.partition.keypartitioner.options=-k1,2"};
  // "11.11" hashes to 46,758,062, which is even.
  CHECK(parts(by_dots + by_two + Arguments{"-Dmapreduce.job.reduces=2"}) ==
        Parts{"11.11.4.1\t\n", "11.12.1.1\t\n11.12.1.2\t\n11.14.2.2\t\n11.14.2.3\t\n"});
  CHECK(parts(by_dots + sorted_by("-k2,2nr")) ==
        Parts{"11.14.2.3\t\n11.14.2.2\t\n11.12.1.2\t\n11.12.1.1\t\n11.11.4.1\t\n"});

  dir.write("in/a", "a.b.c.d.e.f.g\n0.1.2\n");
  const std::string selection = "org.apache.hadoop.mapred.lib.FieldSelectionMapReduce";
  CHECK(parts(by_two + Arguments{"-Dmapreduce.map.output.key.field.separator=.",
                                 "-Dmapreduce.fieldsel.data.field.separator=.",
                                 "-Dmapreduce.fieldsel.map.output.key.value.fields.spec=6,5,1-3:0-",
                                 "-Dmapreduce.fieldsel.reduce.output.key.value.fields.spec=0-2:5-",
                                 "-Dmapreduce.map.output.key.class=org.apache.hadoop.io.Text",
                                 "-mapper", selection, "-reducer", selection}) ==
        Parts{"..1\t0.1.2\ng.f.b\ta.b.c.d.e.f.g\n"});
}

TEST_CASE_METHOD(Streaming, "the guide's input and output formats") {
  dir.write("in/a", "k <p>1</p> <p>2\n3</p>\nj\tv\n");
  CHECK(parts({"-inputformat", "org.apache.hadoop.mapred.KeyValueTextInputFormat", "-mapper",
               "org.apache.hadoop.mapred.lib.IdentityMapper", "-reducer", "cut -c1"}) ==
        Parts{"3\t\nj\t\nk\t\n"});
  CHECK(parts({"-inputreader", "StreamXmlRecord,begin=<p>,end=</p>", "-mapper", "cat", "-reducer",
               "NONE"}) == Parts{"<p>1</p>\t\n<p>2\t\n3</p>\t\n"});
  CHECK(parts({"-inputformat", "org.apache.hadoop.mapred.lib.NLineInputFormat", "-mapper", "wc -l",
               "-Dmapred.line.input.format.linespermap=2"}) == Parts{"1\t\n2\t\n"});
  REQUIRE(parts({"-mapper", "grep j", "-Dmapreduce.output.fileoutputformat.compress=true",
                 "-Dmapred.output.compression.codec=org.apache.hadoop.io.compress.GzipCodec"})
              .size() == 1);
  CHECK(run({"gzip", "-dc", dir / "out/part-00000.gz"}).out == "j\tv\n");
}

TEST_CASE_METHOD(Streaming, "keyonlytext passes whole lines, and adds no tab") {
  dir.write("in/a", "b\t1\na\n");
  const Arguments flags = {"-mapper", "cat", "-reducer", "cat"};
  CHECK(parts(flags + Arguments{"-Dstream.reduce.output=keyonlytext"}) == Parts{"a\t\nb\t1\n"});
  CHECK(parts({"-mapper", "cat", "-Dstream.map.output=keyonlytext", "-reducer", "NONE"}) ==
        Parts{"b\t1\na\n"});
  CHECK(parts(flags + Arguments{"-io", "keyonlytext", "-inputformat", "KeyValueTextInputFormat"}) ==
        Parts{"a\nb\n"});
}

TEST_CASE_METHOD(Streaming, "slowmatch takes patterns, and passes over CDATA") {
  std::string text;
  std::string expected;
  for (int page = 0; page < 5000; ++page) {
    const std::string record = fmt::format("<p\n n='{}é'><![CDATA[</p>\n<p>]]></p>", page);
    text += "<![CDATA[<p>]]><pre/>" + record;
    expected += record + '\n';
  }
  dir.write("in/a", text);
  CHECK((parts({"-inputreader", R"(StreamXmlRecord,begin=<p(\s[^>]*)?>,end=</p>,slowmatch=true)",
                "-mapper", "cat", "-io", "keyonlytext", "-reducer", "NONE"}) == Parts{expected}));
}

TEST_CASE_METHOD(Streaming, "Hadoop's other ways to name the input") {
  dir.write("in/a", "x\n");
  dir.write("in/sub/b", "y\n");
  const Arguments flat = {
      "-mapper", "cat",
      "-Dmapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs=true"};
  CHECK(parts(flat) == Parts{"x\t\n"});
  CHECK(parts(flat + Arguments{"-Dmapred.input.dir.recursive=true"}) == Parts{"x\t\ny\t\n"});
  CHECK(parts({"-mapper", "cat", "-input", dir / "in/a"}) == Parts{"x\t\nx\t\ny\t\n"});
  CHECK(parts({"-mapper", "cat", "-inputformat",
               "org.apache.hadoop.mapred.lib.CombineTextInputFormat"}) == Parts{"0\tx\n0\ty\n"});
}

TEST_CASE_METHOD(Streaming, "empty properties count as unset, and harmless ones are ignored") {
  dir.write("in/a", "k\tv\n");
  CHECK(parts({"-mapper", "cat", "-Dmapred.textoutputformat.separator=",
               "-Dstream.map.output.field.separator=", "-Dstream.minRecWrittenToEnableSkip_=5",
               "-verbose=false"}) == Parts{"k\tv\n"});
  CHECK_THAT(last.err, ContainsSubstring("ignored: stream.minRec"));
}

TEST_CASE_METHOD(Streaming, "Hadoop's default codec and bzip2 are written, and read back") {
  const auto [codec, name, module] = GENERATE(table<std::string, std::string, std::string>(
      {{"", "out/part-00000.deflate", "zlib"}, {"BZip2Codec", "out/part-00000.bz2", "bz2"}}));
  dir.write("in/a", "k\tv\n");
  REQUIRE(parts({"-mapper", "cat", "-Dmapred.output.compress=true",
                 "-Dmapred.output.compression.codec=" + codec})
              .size() == 1);
  CHECK(run({"python3", "-c",
             fmt::format("import {0}; print({0}.decompress(open('{1}', 'rb').read()))", module,
                         dir / name)})
            .out == "b'k\\tv\\n'\n");
  std::filesystem::rename(dir / name, dir / ("in/" + name.substr(4)));
  CHECK(parts({"-mapper", "cat"}) == Parts{"k\tv\nk\tv\n"});
}

TEST_CASE_METHOD(Streaming, "an archive's names needn't be ASCII") {
  dir.write("in/a", "cache/données/词.txt\n");
  const char* format = GENERATE("zip", "gztar");
  dir.write("packed/données/词.txt", "found\n");
  const Result packed =
      run({"python3", "-c", "import shutil, sys; print(shutil.make_archive(*sys.argv[1:]), end='')",
           dir / "c", format, dir / "packed"});
  CHECK(parts({"-archives", packed.out + "#cache", "-mapper", "xargs cat"}) == Parts{"found\t\n"});
}

TEST_CASE_METHOD(Streaming, "shipped files and archives are in the working folder") {
  dir.write("in/a", "words\ncache/inner.txt\n");
  dir.write("packed/inner.txt", "from the archive\n");
  REQUIRE(run({"tar", "-czf", dir / "c.tgz", "-C", dir / "packed", "."}).status == 0);
  CHECK(parts({"-archives", dir / "c.tgz#cache", "-files",
               "file://" + dir.write("d.txt", "from the file\n") + "#words", "-mapper", "show.sh",
               "-file", dir.write("show.sh", "#!/bin/sh\nxargs cat\n"), "-numReduceTasks", "1"},
              2) == Parts{"from the archive\t\nfrom the file\t\n"});
  CHECK_FALSE(std::filesystem::exists(dir / "out/_temporary"));
}

TEST_CASE_METHOD(Streaming, "aggregate has all of Hadoop's functions") {
  const std::string lines =
      "LongValueSum:s\t2\nLongValueSum:s\t-5\nLongValueMax:x\t-7\nLongValueMax:x\t-9\n"
      "LongValueMin:n\t10\nLongValueMin:n\t9\nDoubleValueSum:d\t0.5\nDoubleValueSum:e\t1e7\n"
      "StringValueMax:X\t9\nStringValueMax:X\t10\nStringValueMin:N\t9\nStringValueMin:N\t10\n"
      "UniqValueCount:u\ta\nUniqValueCount:u\tb\nUniqValueCount:uu\ta\n"
      "ValueHistogram:h\ta\nValueHistogram:h\tb\t3\n";
  dir.write("in/a", lines);
  dir.write("in/b", lines);
  CHECK(parts({"-mapper", "cat", "-reducer", "aggregate", "-numReduceTasks", "3"}, 3).size() == 3);
  CHECK(sorted_lines(dir / "out") == Parts{"N\t10", "X\t9", "d\t1.0", "e\t2.0E7",
                                           "h\t2\t2\t6\t6\t4.0\t2.0", "n\t9", "s\t-6", "u\t2",
                                           "uu\t1", "x\t-7"});
}

TEST_CASE_METHOD(Streaming, "a counter may be negative") {
  dir.write("in/a", "x\n");
  CHECK(parts({"-mapper", "sh -c 'echo reporter:counter:g,n,-1234 >&2; cat'"}) == Parts{"x\t\n"});
  CHECK_THAT(last.err, ContainsSubstring("g.n: -1,234"));
  CHECK_THAT(dir.read("out/_meta/report.json"), ContainsSubstring("-1234"));
}

TEST_CASE_METHOD(Streaming, "the limit on counters spans a rank's splits") {
  dir.write("in/a", "a\n");
  dir.write("in/b", "a\n");
  const Arguments flags = {"-mapper", "sh -c 'read g; seq -f reporter:counter:$g,%g,1 1000 >&2'"};
  CHECK(parts(flags) == Parts{""});
  dir.write("in/b", "b\n");
  std::filesystem::remove_all(dir / "out");
  CHECK_THAT(failure(flags), ContainsSubstring("over 1000 counters"));
}

TEST_CASE_METHOD(Streaming, "--format hdf5 is refused before a command runs") {
  dir.write("in/a", "x\n");
  CHECK_THAT(failure({"-mapper", "false", "--format", "hdf5"}, 2),
             ContainsSubstring("--format hdf5"));
}

}  // namespace
}  // namespace mrmpi::test
