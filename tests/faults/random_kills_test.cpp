#include <csignal>
#include <thread>

#include "faults/indexing.hpp"

using namespace mrmpi::test;
using Clock = std::chrono::steady_clock;

TEST_CASE("100 kills at random moments never leave a wrong result or lose one", "[.large]") {
  const Indexing job(30'000'000, 3);
  const Clock::time_point start = Clock::now();
  const Result first = job.run(2, {"--memory", "32M", "--checkpoint"});
  const Clock::duration whole_run = Clock::now() - start;
  job.check_finished(first);

  std::mt19937 random(1);
  for (int kills = 0; kills < 100;) {
    CAPTURE(kills);
    std::filesystem::remove_all(job.out);
    Arguments options = {"--memory", "32M"};
    std::vector<std::string> earlier;
    if (kills % 2 == 0) options.emplace_back("--checkpoint");
    if (kills % 4 < 2) {
      options.emplace_back("--overwrite");
      earlier = job.make_earlier_result();
    }

    Process process = job.start(2, options);
    std::this_thread::sleep_for(whole_run * up_to(random, 1000) / 1000);
    std::vector<pid_t> victims = process.children();
    if (victims.empty()) continue;
    if (random() % 2 == 0) victims = {victims[random() % victims.size()]};
    for (const pid_t victim : victims) kill(victim, SIGKILL);
    if (process.wait().status == 0) continue;
    ++kills;

    const bool completed = job.has_success() && job.has_right_parts();
    if (job.has_success())
      REQUIRE((completed || (!earlier.empty() && read_parts(job.out) == earlier)));
    if (!job.has_success() && !earlier.empty()) {
      test_jobs(0, {"positionindex", job.dir / "missing", job.out});
      REQUIRE(job.has_success());
    }
    if (completed) options.emplace_back("--overwrite");
    job.check_finished(job.run(1 + kills % 3, options));
  }
}
