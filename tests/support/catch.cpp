#if MRMPI_CATCH_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#endif

#include "support/catch.hpp"

namespace mrmpi::test {

int run_cases(int argc, char** argv) { return Catch::Session().run(argc, argv); }

}  // namespace mrmpi::test
