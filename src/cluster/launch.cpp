#include "cluster/launch.hpp"

#include <fmt/format.h>
#include <mpi.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

#include "base/environment.hpp"
#include "cluster/world.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace {

/// How a launcher tells a task about the launch.
struct Launcher {
  /// A variable that only this launcher sets.
  const char* mark;
  const char* task_count;
  const char* task_number;
  const char* fix;
};

constexpr const char* kMpirunFix =
    "this mpirun belongs to another MPI library than mrmpi was built with; use that library's "
    "mpirun (load the modules that you built with)";
constexpr Launcher kOpenMpi{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK",
                            kMpirunFix};
constexpr Launcher kHydra{"MPI_LOCALNRANKS", "PMI_SIZE", "PMI_RANK", kMpirunFix};
constexpr Launcher kSrun{"SLURM_STEP_ID", "SLURM_STEP_NUM_TASKS", "SLURM_PROCID",
                         "use `srun --mpi=pmix` (`srun --mpi=list` shows what there is) or mpirun"};

/// The innermost launcher: an mpirun may itself run inside a Slurm step.
const Launcher& find_launcher() {
  if (environment_text(kOpenMpi.mark)) return kOpenMpi;
  return environment_text(kHydra.mark) ? kHydra : kSrun;
}

std::uint64_t launched_tasks(const Launcher& launcher) {
  // Of the tasks of `srun --pty bash`, only the first runs what the user types. An srun typed there
  // passes the variable on to its own tasks, but they have no terminal.
  if (&launcher == &kSrun && environment_text("SLURM_PTY_PORT") && std::ifstream("/dev/tty"))
    return 1;
  return environment_number(launcher.task_count).value_or(1);
}

[[noreturn]] void refuse(const Launcher& launcher) {
  if (environment_number(launcher.task_number).value_or(0) != 0) throw UsageError("");
  throw UsageError(fmt::format("MPI cannot join the {} tasks that were launched into one job: {}",
                               launched_tasks(launcher), launcher.fix));
}

/// Whether MPI_Init would abort in a Slurm step that offers no PMIx. Open MPI 4 does, unless it was
/// built with one of the older PMI libraries. Other MPIs start, and check_world() sees the outcome.
bool mpi_needs_pmix() {
#if defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION < 5
  int threading = 0;
  if (MPI_T_init_thread(MPI_THREAD_SINGLE, &threading) != MPI_SUCCESS) return false;
  const auto has_setting = [](const char* name) {
    int index = 0;
    return MPI_T_cvar_get_index(name, &index) == MPI_SUCCESS;
  };
  const bool has_pmi = std::ranges::any_of(
      std::array{"pmix_s1_major_version", "pmix_s2_major_version", "pmix_cray_major_version"},
      has_setting);
  MPI_T_finalize();
  return !has_pmi;
#else
  return false;
#endif
}

}  // namespace

void check_launcher() {
  const Launcher& launcher = find_launcher();
  if (&launcher != &kSrun || !environment_text(kSrun.mark) || environment_text("PMIX_RANK")) {
    return;
  }
  if (launched_tasks(launcher) == 1) {
    // A lone task has nobody to join, and without this Open MPI 4 looks for a PMI all the same.
    ::unsetenv(kSrun.mark);
  } else if (mpi_needs_pmix()) {
    refuse(launcher);
  }
}

void hasten_launcher_messages() {
  // MPI_Init has opened few files, so its connections are among the first descriptors.
  constexpr int kDescriptors = 128;
  for (int descriptor = STDERR_FILENO + 1; descriptor < kDescriptors; ++descriptor) {
    sockaddr_in peer{};
    socklen_t size = sizeof peer;
    if (getpeername(descriptor, reinterpret_cast<sockaddr*>(&peer), &size) == 0 &&
        peer.sin_family == AF_INET && peer.sin_addr.s_addr == htonl(INADDR_LOOPBACK)) {
      const int on = 1;
      setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    }
  }
}

void check_world(const World& world) {
  const Launcher& launcher = find_launcher();
  if (world.size() == 1 && launched_tasks(launcher) > 1) refuse(launcher);
}

}  // namespace mrmpi
