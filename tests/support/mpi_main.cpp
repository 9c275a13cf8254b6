#include <vector>

#include "support/catch.hpp"
#include "support/world.hpp"

namespace {

mrmpi::World* the_world = nullptr;

}  // namespace

mrmpi::World& mrmpi::test::world() { return *the_world; }

int main(int argc, char** argv) {
  mrmpi::World world;
  the_world = &world;
  // Newer versions of Catch2 shuffle the cases, which would mismatch the ranks' collectives.
  std::string order = "--order=decl";
  std::vector<char*> arguments(argv, argv + argc);
  arguments.push_back(order.data());
  return mrmpi::test::run_cases(static_cast<int>(arguments.size()), arguments.data());
}
