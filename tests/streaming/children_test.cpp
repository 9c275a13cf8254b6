#include <fmt/format.h>

#include <csignal>
#include <fstream>

#include "streaming/streaming.hpp"

namespace mrmpi::test {
namespace {

bool has_died(const std::string& pid) {
  std::string stat;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", std::stoi(pid))), stat);
  return stat.empty() || stat.find(") Z") != std::string::npos;
}

/// Its input is several times what a pipe holds.
struct Children : Streaming {
  Children() {
    std::string text;
    for (int line = 0; line < kLines; ++line) text += fmt::format("{:0100}\n", line);
    dir.write("in/a", text);
  }

  static constexpr int kLines = 20'000;
};

TEST_CASE_METHOD(Children, "what we can't do as Hadoop would is refused before any work") {
  const std::vector<std::pair<Arguments, std::string>> cases = {
      {{"-mapper", "com.example.Mapper"}, "Java classes"},
      {{"-mapper", dir.write("plain.py", "")}, "chmod +x"},
      {{"-mapper"}, "-mapper needs a value"},
      {{"-partitioner", "com.example.Mine"}, "com.example.Mine"},
      {{"-inputformat", "SequenceFileInputFormat"}, "SequenceFileInputFormat"},
      {{"-io", "typedbytes"}, "typedbytes"},
      {{"-files", "hdfs://host/a"}, "isn't a local path"},
      {{"-cmdenv", "NAME"}, "NAME=VALUE"},
      {{"-D", "textinputformat.record.delimiter=;"}, "would change the result"},
      {{"-D", "mapreduce.job.output.group.comparator.class=Mine"}, "would change the result"},
      {{"-D", "stream.num.map.output.key.fields=0"}, "a number from 1"},
      {{"-Dmapred.output.compress=true", "-Dmapred.output.compression.codec=Lz4Codec"},
       "GzipCodec"},
      {{"-D", "stream.map.input.writer.class=Mine"}, "would change the result"},
      {{"-inputreader", "StreamXmlRecord,begin=(,end=),slowmatch=true"}, "regular expression"},
      {sorted_by("-k2,2g"), "-k2,2g"},
  };
  for (const auto& [flags, message] : cases) {
    CHECK_THAT(failure(flags, 2), ContainsSubstring(message));
    CHECK_FALSE(std::filesystem::exists(dir / "out"));
  }
}

TEST_CASE_METHOD(Children, "a failing child is named once, with its status and last words") {
  const std::string role = GENERATE("mapper", "combiner", "reducer");
  const std::string command = script("seq 50000 >&2; echo reporter:status:busy >&2; exit 3");
  const std::string message = failure({"-mapper", "cat", "-" + role, command}, 1, 3);
  CHECK(occurrences(message, fmt::format("the {} \"{}\" exited with status 3", role, command)) ==
        1);
  CHECK_THAT(message, ContainsSubstring("49999\n    50000\n") && ContainsSubstring("\"busy\"") &&
                          !ContainsSubstring("49000") && !ContainsSubstring("pipe"));
}

TEST_CASE_METHOD(Children, "other failures name their cause") {
  CHECK_THAT(failure({"-mapper", script("kill -PIPE $$")}), ContainsSubstring("signal 13"));
  CHECK_THAT(failure({"-mapper", "cat /dev/zero", "--memory", "32M"}),
             ContainsSubstring("wrote a line of over 1 MiB"));
  CHECK_THAT(failure({"-mapper", "cat", "-reducer", "aggregate"}),
             ContainsSubstring("FUNCTION:ID"));
  CHECK_THAT(failure({"-mapper", "dos.sh", "-file", dir.write("dos.sh", "#!/bin/sh\r\n")}),
             ContainsSubstring("CRLF"));
  CHECK_THAT(failure({"-archives", dir.write("bad.zip", "no zip")}), ContainsSubstring("bad.zip"));
}

TEST_CASE_METHOD(Children, "pipes don't deadlock") {
  CHECK(parts({"-mapper", "true"}) == Parts{""});
  CHECK(parts({"-mapper", "false", "-Dstream.non.zero.exit.is.failure=false"}) == Parts{""});
  CHECK(parts({"-mapper", "cat", "-reducer", "head -c 3"}) == Parts{"000\t\n"});
  const std::string flood = script("seq 200000; seq 200000 >&2; cat");
  CHECK(occurrences(parts({"-mapper", flood, "-reducer", flood})[0], "\n") == 400'000 + kLines);
}

TEST_CASE_METHOD(Children, "no grandchild outlives the job", "[unsanitized]") {
  const std::string start = "sleep 600 & echo $! >draft; mv draft pid\n";
  const std::string start_in_own_group =
      "timeout 600 sh -c 'echo $$ >draft; mv draft pid; exec sleep 600' &\n";
  SECTION("that succeeds") {
    CHECK(parts({"-mapper", script(start + "echo a")}) == Parts{"a\t\n"});
  }
  SECTION("that fails on another rank") {
    const std::string body = "if [ $map_input_start = 0 ]; then " + start_in_own_group +
                             "wait; fi; until [ -e pid ]; do sleep 0.01; done; exit 4";
    CHECK_THAT(failure({"-mapper", script(body), "-Dmapreduce.job.maps=2"}, 1, 2),
               ContainsSubstring("status 4"));
  }
  SECTION("that is killed") {
    Process job =
        start_ranks(0, kMrmpiProgram, command({"-mapper", script(start_in_own_group + "wait")}));
    REQUIRE(appears("pid"));
    job.signal(SIGKILL);
    CHECK(job.wait().status == 128 + SIGKILL);
  }
  CHECK(eventually([&] { return has_died(dir.read("pid")); }));
}

TEST_CASE_METHOD(Children, "a checkpoint survives SIGUSR1 to all, and notices a changed script") {
  const std::string mapper = script("echo >>maps; head -n 1 | cut -c 1", "map");
  const std::string reducer =
      script("[ -e stopped ] || { touch stopped; kill -USR1 $$ $PPID; sleep 600; }; cat", "reduce");
  const Arguments flags = {"-mapper", mapper, "-reducer", reducer, "--checkpoint"};
  CHECK_THAT(failure(flags, 75), ContainsSubstring("run the same command"));
  const std::string maps = dir.read("maps");

  SECTION("unchanged") {
    CHECK_THAT(parts(flags)[0], StartsWith("0\t\n"));
    CHECK(dir.read("maps") == maps);
  }
  SECTION("changed") {
    REQUIRE(script("echo new", "map") == mapper);
    CHECK_THAT(parts(flags)[0], StartsWith("new\t\n"));
    CHECK_THAT(last.err, ContainsSubstring(dir / "map"));
  }
}

}  // namespace
}  // namespace mrmpi::test
