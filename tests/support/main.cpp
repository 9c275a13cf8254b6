#include <cstdlib>

#include "support/catch.hpp"
#include "support/temp_dir.hpp"

int main(int argc, char** argv) {
  // Launches of Open MPI 4 race to make and remove one folder, so each test program has its own.
  const mrmpi::test::TempDir sessions;
  std::filesystem::permissions(sessions.path(), std::filesystem::perms::all);
  setenv("OMPI_MCA_orte_tmpdir_base", sessions.path().c_str(), 1);
  return mrmpi::test::run_cases(argc, argv);
}
