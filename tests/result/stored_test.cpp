#include "result/results.hpp"

// Results that a release wrote must open for ever. Never write these again; add a folder instead.

namespace mrmpi::test {

TEST_CASE("results of each format open") {
  const std::string stored = std::string(kSourceDir) + "/tests/result/format-" + GENERATE("1", "2");
  CHECK_THAT(cat(stored + "/text"), StartsWith("a\t (T2, 3)\nbanana\t (T2, 4)\nis\t (T0, 2)"));
  CHECK(mrmpi(0, {"search", stored + "/text", "\"what is\""}).out == "T1\t0.672292\n");
#if MRMPI_HAVE_HDF5
  CHECK_THAT(cat(stored + "/hdf5"), ContainsSubstring("\nhadoop\t202572271:1 202572272:1\n"));
#endif
}

TEST_CASE("the compact index of format 2 opens") {
  const std::string stored = std::string(kSourceDir) + "/tests/result/format-2/index";
  CHECK_THAT(cat(stored), StartsWith("all\t (d0, 1) (d1, 1) (d10, 1)") && EndsWith(" (d97, 3)\n"));
  CHECK(mrmpi(0, {"search", stored, "\"all w299\" x5", "--top", "2"}).out ==
        "d299\t7.237657\nd103\t1.934349\n");
  CHECK(mrmpi(0, {"show", stored, "d299"}).out == "all w299 x5\n");
}

TEST_CASE("an index whose spellings aren't folded is searched as a reader would") {
  const std::string stored = std::string(kSourceDir) + "/tests/result/format-1/unicode";
  CHECK(mrmpi(0, {"search", stored, "captain's AND café AND italics"}).out.starts_with("a\t"));
}

}  // namespace mrmpi::test
