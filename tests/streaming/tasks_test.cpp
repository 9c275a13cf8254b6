// Tasks are laid out, tried again and kept apart as on Hadoop.

#include "base/file.hpp"
#include "streaming/streaming.hpp"

namespace mrmpi::test {

TEST_CASE_METHOD(Streaming, "a small file is one split and a job has one reducer, on any ranks") {
  dir.write("in/a", "header\n1\n2\n3\n4\n5\n6\n7\n");
  CHECK(parts({"-mapper", "tail -n +2", "-reducer", "wc -l"}, 4) == Parts{"7\t\n"});
  CHECK_THAT(last.err, ContainsSubstring("-D mapreduce.job.maps=4") &&
                           ContainsSubstring("-numReduceTasks 4"));
}

TEST_CASE_METHOD(Streaming, "splits fall where Hadoop puts them") {
  dir.write("in/a", "aaa\nbbb\nccc\nddd\neee\nfff\n");
  const Arguments flags = {"-reducer", "NONE", "-mapper",
                           script("echo $map_input_start $mapreduce_map_input_length $(cat)")};
  const Parts thirds = {"0 8 aaa bbb ccc\t\n", "8 8 ddd eee\t\n", "16 8 fff\t\n"};
  CHECK(parts(flags + Arguments{"-Dmapred.map.tasks=3"}, 2) == thirds);
  CHECK(parts(flags + Arguments{"-Dmapreduce.input.fileinputformat.split.maxsize=8"}) == thirds);
  CHECK(parts(flags + Arguments{"-Dmapred.map.tasks=9", "-Dmapred.min.split.size=8"}, 4) == thirds);
}

TEST_CASE_METHOD(Streaming, "a task has four attempts, and the failed ones leave nothing") {
  const std::string role = GENERATE("-mapper", "-combiner", "-reducer");
  CAPTURE(role);
  dir.write("in/a", "b\t1\n");
  dir.write("in/b", "a\t2\n");
  const Arguments flags = {"-mapper", "cat", role, script(R"(
      cat; echo reporter:counter:test,runs,1 >&2
      touch $mapreduce_task_output_dir/${mapred_task_id#*_*_*_}
      [ ${mapred_task_id##*_} = 3 ])")};
  CHECK(parts(flags, 2) == Parts{"a\t2\nb\t1\n"});
  const Names side_files =
      role == "-reducer" ? Names{"r_000000_3"} : Names{"m_000000_3", "m_000001_3"};
  CHECK(counter(dir / "out", "test.runs") == side_files.size());
  CHECK(counter(dir / "out", "failed_attempts") == 3 * side_files.size());
  Names names = names_in(dir / "out");
  std::erase_if(names, [](const std::string& name) { return name[1] != '_'; });
  CHECK(names == side_files);

  std::filesystem::remove_all(dir / "out");
  CHECK_THAT(
      failure(flags + Arguments{"-Dmapred.map.max.attempts=3", "-Dmapreduce.reduce.maxattempts=3"}),
      ContainsSubstring("attempt 3"));
}

TEST_CASE_METHOD(Streaming, "a silent task times out, and one that reports its status doesn't") {
  dir.write("in/a", "x\n");
  CHECK_THAT(failure({"-mapper", "sleep 600", "-Dmapreduce.task.timeout=100"}),
             ContainsSubstring("mapreduce.task.timeout") && ContainsSubstring("attempt 4"));
  const std::string slow =
      script("for i in $(seq 25); do echo reporter:status:on >&2; sleep 0.1; done; cat");
  CHECK(parts({"-mapper", slow, "-Dmapred.task.timeout=2000"}) == Parts{"x\t\n"});
}

TEST_CASE_METHOD(Streaming, "side files join the result, and go with it") {
  dir.write("in/a", "x\n");
  dir.write("in/b", "y\n");
  const std::string mapper = script("read x; cd $mapred_work_output_dir; mkdir d; echo $x >d/$x");
  CHECK(parts({"-mapper", mapper}, 2) == Parts{""});
  CHECK(dir.read("out/d/x") + dir.read("out/d/y") == "x\ny\n");
  CHECK(parts({"-mapper", "true"}) == Parts{""});
  CHECK_FALSE(std::filesystem::exists(dir / "out/d"));

  std::filesystem::remove_all(dir / "out");
  CHECK_THAT(failure({"-mapper", script("touch $mapred_work_output_dir/same")}),
             ContainsSubstring("same of m_000001"));
}

TEST_CASE_METHOD(Streaming, "each task has a fresh folder, and can't change the user's files") {
  dir.write("in/a", "x\n");
  dir.write("in/b", "y\n");
  const std::string mapper =
      "sh -c 'cat >>seen; cat seen small; echo more | tee -a small large folder/large >/dev/null; "
      "true'";
  const std::string large(2'000'000, 'l');
  const Arguments flags = {"-file",   dir.write("small", "original\n"),
                           "-files",  dir.write("folder/large", large) + ',' + dir / "folder",
                           "-mapper", mapper};
  CHECK(parts(flags) == Parts{"original\t\noriginal\t\nx\t\ny\t\n"});
  CHECK(dir.read("small") == "original\n");
  CHECK((dir.read("folder/large") == large));
}

TEST_CASE_METHOD(Streaming, "a leftover file that a command names isn't shared or overwritten") {
  dir.write("in/a", "x\n");
  dir.write("in/b", "y\n");
  dir.write("old", "precious\n");
  const std::string mapper = GENERATE("sh -c 'cat >>old; tail -n 2 old | grep -v precious'",
                                      "sh -c 'tee -a old >/dev/null; grep -v precious old'");
  const Arguments job = command({"-file", dir.write("shipped", ""), "-mapper", mapper});
  REQUIRE(start_ranks(0, "env", Arguments{"-C", dir.path(), kMrmpiProgram} + job).wait().status ==
          0);
  CHECK(read_parts(dir / "out") == Parts{"x\t\ny\t\n"});
  CHECK(dir.read("old") == "precious\n");
}

TEST_CASE_METHOD(Streaming, "a shipped file that becomes a side file outlasts the working folder") {
  dir.write("in/a", "x\n");
  const std::string large(2'000'000, 'l');
  const Arguments flags = {"-file", dir.write("model", large), "-mapper",
                           "sh -c 'mv model $mapreduce_task_output_dir'"};
  for (int run = 0; run < 2; ++run) CHECK(parts(flags) == Parts{""});
  CHECK((dir.read("out/model") == large));
}

TEST_CASE_METHOD(Streaming, "more patience doesn't cost the checkpoint") {
  dir.write("in/a", "x\n");
  const Arguments flags = {"--checkpoint", "-mapper", script("echo >>mapped; cat", "map"),
                           "-reducer", script("[ -e go ] || sleep 600; cat", "reduce")};
  CHECK_THAT(
      failure(flags + Arguments{"-Dmapred.task.timeout=400", "-Dmapreduce.reduce.maxattempts=1"}),
      ContainsSubstring("the reducer"));
  const std::string mapped = dir.read("mapped");
  dir.write("go", "");
  CHECK(parts(flags) == Parts{"x\t\n"});
  CHECK(dir.read("mapped") == mapped);
}

TEST_CASE_METHOD(Streaming, "a side file whose name starts as _SUCCESS does is kept") {
  dir.write("in/a", "x");
  CHECK(parts({"-mapper", script("echo done >$mapreduce_task_output_dir/_SUCCESS.txt")}) ==
        Parts{""});
  CHECK(dir.read("out/_SUCCESS.txt") == "done\n");
}

TEST_CASE_METHOD(Streaming, "a stop keeps each finished split, though the next never ends",
                 "[unsanitized]") {
  for (const char* name : {"a", "b", "c"}) dir.write(std::string("in/") + name, name);
  const Arguments flags = {"--checkpoint", "-mapper", script(R"(
      read x; echo $x | tee -a mapped; touch $mapred_work_output_dir/$x
      if [ $x = c ] && mkdir stopped; then kill -USR1 $PPID; sleep 600; fi)")};
  CHECK_THAT(failure(flags, 75), ContainsSubstring("run the same command"));
  CHECK(parts(flags) == Parts{"a\t\nb\t\nc\t\n"});
  CHECK(dir.read("mapped") == "a\nb\nc\nc\n");
  CHECK(names_in(dir / "out") == Names{"_SUCCESS", "_meta", "a", "b", "c", "part-00000"});
}

}  // namespace mrmpi::test
