#include "support/catch.hpp"

int main(int argc, char** argv) { return mrmpi::test::run_cases(argc, argv); }
