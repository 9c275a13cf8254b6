#include "trial.hpp"

namespace mrmpi::test {
namespace {

TEST_CASE("a pipeline starts over if it finds kept pairs gone when it makes a table") {
  Trial trial({"a\t1\n", "b\t2\n"});
  trial.config.checkpoint = true;
  bool fails = true;
  const auto steps = [&](Flow& flow) {
    const auto [first, second] = flow.inputs("A", "B");
    const auto earlier = first.run<ByKey>();
    const auto later = second.run<ByKey>();
    if (std::exchange(fails, false)) throw Error("not yet");
    const auto table = earlier.table();
    CHECK(*table.find("a") == "1");
    later.write();
  };
  CHECK_THROWS_WITH(trial(steps), "not yet");
  world().on_root([&] {
    REQUIRE(
        run({"sh", "-c", R"(rm "$0"/_temporary/*/saved/step-0/result/rows-*)", trial.config.output})
            .status == 0);
  });
  trial(steps);
  CHECK(trial.text() == "b\t2\n");
}

TEST_CASE("a driver that fails or strays on one rank ends all of them") {
  Trial trial({"a\tb\n"});
  const bool is_last = world().rank() + 1 == world().size();
  CHECK_THROWS_WITH(trial([&](Flow& flow) {
                      const auto pairs = flow.input().run<ByKey>();
                      if (is_last) throw std::runtime_error("no luck");
                      pairs.write();
                    }),
                    "no luck");
  if (world().size() == 1) return;
  CHECK_THROWS_WITH(trial([&](Flow& flow) { flow.input().write_to<ByKey>(is_last ? "a" : "b"); }),
                    ContainsSubstring("different steps"));
}

}  // namespace
}  // namespace mrmpi::test
