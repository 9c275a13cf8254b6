#include "core/work_queue.hpp"
#include "support/catch.hpp"
#include "support/world.hpp"

using namespace mrmpi;
using test::world;

TEST_CASE("a rank that is stuck in one bundle loses all its others, and each is done once") {
  const std::size_t stuck = GENERATE(std::size_t{0}, world().size() - 1);
  std::vector<Bundle> all;
  while (all.size() < 20 * world().size()) all.push_back({{all.size(), all.size() + 1}, 100, 100});
  std::vector<std::uint64_t> times_done(all.size());
  std::size_t done_here = 0;
  {
    WorkQueue queue(world(), all);
    world().together([&] {
      while (const std::optional<WorkQueue::Work> work = queue.next()) {
        ++times_done[std::get<Bundle>(*work).splits.begin];
        ++done_here;
        if (world().rank() == stuck && world().size() > 1)
          world().wait([] { return !world().any_backlog(); });
      }
    });
  }
  world().sum(times_done);
  CHECK(times_done == std::vector<std::uint64_t>(all.size(), 1));
  if (world().rank() == stuck && world().size() > 1) CHECK(done_here == 1);
}
