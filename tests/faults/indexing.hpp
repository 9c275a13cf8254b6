#pragma once

#include <thread>

#include "base/file.hpp"
#include "support/catch.hpp"
#include "support/jobs.hpp"
#include "support/model.hpp"
#include "support/report.hpp"

namespace mrmpi::test {

/// An input, and a job on it that can be given the faults of programs/faults.cpp.
class Indexing {
 public:
  explicit Indexing(std::size_t bytes, std::uint32_t reducers = 2) : reducers_(reducers) {
    std::mt19937 random(1);
    text = random_text(random, bytes);
    dir.write("input", text);
  }

  [[nodiscard]] Process start(int ranks, Arguments options, const Environment& faults = {}) const {
    options.insert(options.begin(), {"positionindex", "--reducers", std::to_string(reducers_)});
    options.insert(options.end(), {dir / "input", out});
    return start_ranks(ranks, kTestJobsProgram, options, faults);
  }
  Result run(int ranks, const Arguments& options = {}, const Environment& faults = {}) const {
    return start(ranks, options, faults).wait();
  }

  /// Puts another input's result in OUTPUT, and returns its parts.
  std::vector<std::string> make_earlier_result() const {
    const std::string input = dir.write("earlier", "an earlier result of three parts");
    REQUIRE(test_jobs(0, {"positionindex", "--reducers", "3", input, out}).status == 0);
    return read_parts(out);
  }

  [[nodiscard]] bool has_success() const { return std::filesystem::exists(out + "/_SUCCESS"); }
  [[nodiscard]] bool has_right_parts() const {
    if (expected_.empty()) expected_ = model_parts("positionindex", {{"input", text}}, reducers_);
    return read_parts(out) == expected_;
  }
  /// The job succeeded, and left nothing but its result.
  void check_finished(const Result& result) const {
    INFO(result.err);
    REQUIRE(result.status == 0);
    CHECK(has_success());
    CHECK(has_right_parts());
    CHECK(names_in(out).size() == reducers_ + 2);
  }

  TempDir dir;
  std::string out = dir / "out";
  std::string text;

 private:
  std::uint32_t reducers_;
  mutable std::vector<std::string> expected_;
};

inline Environment fault(const std::string& what, int rank = 0) {
  return {"FAULT=" + what, "FAULT_RANK=" + std::to_string(rank)};
}

/// Waits until a process with the fault "pause" has met it.
inline void await_pause(pid_t process) {
  const std::string stat = "/proc/" + std::to_string(process) + "/stat";
  REQUIRE(eventually([&] { return run({"cat", stat}).out.find(") T ") != std::string::npos; }));
}

/// The bytes of each file below `folder`.
inline std::map<std::string, std::string> snapshot(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path()] = read_file(entry.path());
  }
  return files;
}

}  // namespace mrmpi::test
