#pragma once

#include <algorithm>
#include <string>

#include "support/catch.hpp"
#include "support/jobs.hpp"

namespace mrmpi::test {

/// Runs a job that must succeed, with `more` after its other arguments.
inline void make_result(int ranks, Arguments arguments, const Arguments& more,
                        const char* program = kMrmpiProgram) {
  arguments.insert(arguments.end(), more.begin(), more.end());
  const Result result = start_ranks(ranks, program, arguments).wait();
  INFO(result.err);
  REQUIRE(result.status == 0);
}

/// What `mrmpi cat` prints, which must succeed.
inline std::string cat(const std::string& output) {
  const Result result = mrmpi(0, {"cat", output});
  INFO(result.err);
  REQUIRE(result.status == 0);
  return result.out;
}

/// Runs a shell command in which "$0" is the program and "$1"... are `arguments`.
inline Result shell(const std::string& command, Arguments arguments) {
  arguments.insert(arguments.begin(), {"-c", command, kMrmpiProgram});
  return start_ranks(0, "bash", arguments).wait();
}

/// Changes a bit in the middle of a file.
inline void damage(const TempDir& dir, const std::string& name) {
  std::string bytes = dir.read(name);
  bytes[bytes.size() / 2] ^= 1;
  dir.write(name, bytes);
}

/// Lines of an id and three words, one of which is on every line.
inline std::string many_documents(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += "d" + std::to_string(i) + "\tall w" + std::to_string(i % 1000) + " x" +
            std::to_string(i % 7) + "\n";
  }
  return text;
}

/// The message must be the only line, so a job that may last seconds needs --quiet.
inline void check_fails(const Result& result, int status, const std::string& message) {
  CHECK(result.status == status);
  CHECK_THAT(result.err, ContainsSubstring(message));
  CHECK(std::ranges::count(result.err, '\n') == 1);
}

}  // namespace mrmpi::test
