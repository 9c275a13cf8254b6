#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "cluster/launch.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"
#include "support/catch.hpp"
#include "support/scoped_environment.hpp"
#include "support/world.hpp"

using namespace mrmpi;
using test::ScopedEnvironment;
using test::world;

namespace {

/// The message of check_world()'s refusal, if these variables tell of the launch.
std::optional<std::string> refusal(ScopedEnvironment::Variables launch) {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS", "SLURM_PTY_PORT"}) {
    launch.try_emplace(name);
  }
  const ScopedEnvironment environment(launch);
  try {
    check_world(world());
  } catch (const UsageError& error) {
    return error.what();
  }
  return std::nullopt;
}

}  // namespace

TEST_CASE("several tasks are refused only if each is a world of one") {
  const auto srun = refusal({{"SLURM_STEP_NUM_TASKS", "4"}, {"SLURM_PROCID", "0"}});
  const auto later_task = refusal({{"SLURM_STEP_NUM_TASKS", "4"}, {"SLURM_PROCID", "3"}});
  const auto hydra = refusal({{"MPI_LOCALNRANKS", "1"}, {"PMI_SIZE", "2"}, {"PMI_RANK", "0"}});
  if (world().size() > 1) {
    CHECK_FALSE((srun || later_task || hydra));
    return;
  }
  CHECK_THAT(srun.value(), ContainsSubstring("4 tasks") && ContainsSubstring("srun --mpi=pmix"));
  CHECK(later_task.value().empty());
  CHECK_THAT(hydra.value(), ContainsSubstring("another MPI library"));
}

TEST_CASE("one task inside a larger allocation is accepted") {
  CHECK_FALSE(refusal({{"SLURM_NTASKS", "64"}, {"SLURM_PROCID", "0"}}));
  CHECK_FALSE(refusal({{"SLURM_NTASKS", "64"}, {"SLURM_STEP_NUM_TASKS", "1"}}));

  CHECK_FALSE(refusal({{"SLURM_STEP_NUM_TASKS", "4"}, {"OMPI_COMM_WORLD_SIZE", "1"}}));
}

TEST_CASE("every rank's default memory is the poorest rank's share of its node") {
  const std::uint64_t mebibytes_a_rank = world().rank() + 1 == world().size() ? 124 : 1000;
  const ScopedEnvironment slurm(ScopedEnvironment::Variables{
      {"SLURM_MEM_PER_NODE", std::to_string(mebibytes_a_rank * world().size())}});
  CHECK(default_memory(world()) == 40 * kMiB);
}

TEST_CASE("a rank's connections over the loopback come to send at once") {
  sockaddr_in address{
      .sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
  auto* const name = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  const int client = socket(AF_INET, SOCK_STREAM, 0);
  REQUIRE((bind(server, name, size) == 0 && listen(server, 1) == 0 &&
           getsockname(server, name, &size) == 0 && connect(client, name, size) == 0));
  const auto sends_at_once = [](int descriptor) {
    int value = 0;
    socklen_t value_size = sizeof value;
    REQUIRE(getsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &value, &value_size) == 0);
    return value != 0;
  };
  CHECK_FALSE(sends_at_once(client));
  hasten_launcher_messages();
  CHECK(sends_at_once(client));
  CHECK_FALSE(sends_at_once(server));
  close(client);
  close(server);
}
