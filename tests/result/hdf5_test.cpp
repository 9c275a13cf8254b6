#include <filesystem>

#include "result/results.hpp"

namespace mrmpi::test {

namespace fs = std::filesystem;

#if MRMPI_HAVE_HDF5

namespace {

using namespace std::string_literals;

/// Leaves the HDF5 result in dir/"out".
void check_same_as_text(const TempDir& dir, const Arguments& job, const std::vector<int>& ranks,
                        const char* program = kMrmpiProgram) {
  CAPTURE(job);
  make_result(0, job, {"--overwrite", dir / "out"}, program);
  const std::string expected = cat(dir / "out");
  CHECK(!expected.empty());
  for (const int count : ranks) {
    CAPTURE(count);
    make_result(count, job, {"--format", "hdf5", "--overwrite", dir / "out"}, program);
    CHECK(!fs::exists(dir / "out/part-r-00000"));
    CHECK((cat(dir / "out") == expected));
  }
}

/// Runs the manual's example in `dir`, and then `more`.
Result run_example(const TempDir& dir, const std::string& more) {
  static const std::string python =
      run({"python3", "-c", "import h5py, scipy"}).status == 0 ? "python3" : "/usr/bin/python3";
  return shell(R"(cd "$1"; { sed -n '/^```python/,/^```$/{/^```/!p}' "$2"; echo "$3"; } | "$4")",
               {dir.path(), kSourceDir + "/docs/hdf5.md"s, more, python});
}

}  // namespace

TEST_CASE("each built-in job's HDF5 holds what its text does") {
  const TempDir dir;
  const std::string long_name(200, 'n');
  dir.write("in/a, (b) 100%.txt", "1 %\tit is \xff\xfe what\0it is\n"s);
  dir.write("in/\xe9\t" + long_name, long_name + "\twhat " + std::string(600'000, 'k') + "\n");
  dir.write("in/plain", "x,y)\xe9\tit is a banana\nnothing\t\n");
  for (const char* job : {"invertedindex", "frequencyindex", "positionindex", "wordcount"}) {
    check_same_as_text(dir, {job, dir / "in"}, {0, 3});
  }
  check_same_as_text(dir, {"genrecount", dir.write("movies", "1::A::Drama|\xe9\n2::B::Drama\n")},
                     {0, 3});
  check_same_as_text(dir, {"positionindex", "--documents", "lines", "--reducers", "20", dir / "in"},
                     {2});
}

TEST_CASE("h5py doesn't take a missing part from a result in the current folder") {
  const TempDir dir;
  for (const char* name : {"out", "other"}) {
    make_result(0, {"frequencyindex", "--format", "hdf5", dir.write("in", "d\ta\n")}, {dir / name});
  }
  fs::remove(dir / "other/part-r-00000.h5");
  const Result result = run_example(dir, R"(import os; os.chdir("out")
print([h5py.File(path + "/result.h5")["parts"].get("part-r-00000") is None for path in (".", "../other")]))");
  CHECK_THAT(result.out, EndsWith("[False, True]\n"));
}

TEST_CASE("an index with more documents than a rank remembers") {
  const TempDir dir;
  const std::string input = dir.write("in", many_documents(70'000));
  check_same_as_text(dir, {"frequencyindex", "--memory", "32M", "--checkpoint", input}, {2});
  CHECK(run_example(dir, R"(print(matrix.shape, matrix.sum(), matrix[:, number[b"d8"]].nnz,
                                  sum(len(p["names/starts"]) for p in parts) > 150000))")
            .out == "(1008, 70000) 210000 3 True\n");

  damage(dir, "out/part-r-00001.h5");
  check_fails(mrmpi(0, {"cat", dir / "out"}), 1, "part-r-00001.h5 is damaged");
}

TEST_CASE("a user's job writes typed pairs, or its own columns") {
  const TempDir dir;
  const std::string input = dir.write("in", "10\n-9000000000\n3\n-1\n");
  const std::string header = R"(h5dump -H "$1"/out/part-r-00000.h5)";
  const auto check_types = [&](const Arguments& job, const Arguments& types) {
    check_same_as_text(dir, job, {0}, kTestJobsProgram);
    const std::string dump = shell(header, {dir.path()}).out;
    for (const std::string& type : types) CHECK_THAT(dump, ContainsSubstring(type));
  };
  check_types({"typed-twice", "--reducers", "40", input}, {"H5T_STD_I64LE", "H5T_IEEE_F64LE"});
  check_types({"typed", "--write", "columns", input}, {"thirds", "H5T_IEEE_F32LE"});
  check_types({"typed", "--write", "growing", input}, {"H5T_STD_U32LE", "H5T_STD_U64LE"});

  const auto write = [&](const char* kind) {
    return test_jobs(
        0, {"typed", "--quiet", "--write", kind, "--format", "hdf5", input, dir / "refused"});
  };
  check_fails(write("text"), 2, "writes lines of text");
  check_fails(write("mixed"), 2, "rows of more than one type");
  CHECK(!fs::exists(dir / "refused"));
}

TEST_CASE("h5py and h5dump read a moved result, but not one that lacks a part") {
  const TempDir dir;
  const std::string input = dir.write("in", "b\tto be or not to be\na\tbe\n");
  make_result(2, {"frequencyindex", "--format", "hdf5", "--reducers", "7", input}, {dir / "made"});
  fs::rename(dir / "made", dir / "out");

  const Result matrix = run_example(dir, R"(
print(result.attrs["format_version"], result.attrs["job"], result["options"].attrs["case"])
print(list(number), sorted(zip(terms, matrix.toarray().tolist()))))");
  INFO(matrix.err);
  CHECK(matrix.out ==
        "1 frequencyindex lower\n"
        "[b'a', b'b'] [(b'be', [1, 2]), (b'not', [0, 1]), (b'or', [0, 1]), (b'to', [0, 2])]\n");
  const Arguments dump = {"h5dump", "-d", "/parts/part-r-00003/term_starts", dir / "out/result.h5"};
  CHECK_THAT(run(dump).out, ContainsSubstring("(0): 0"));

  fs::remove(dir / "out/part-r-00003.h5");
  CHECK_THAT(run_example(dir, "").err, ContainsSubstring("KeyError"));
  CHECK(run(dump).status != 0);
  check_fails(mrmpi(0, {"cat", dir / "out"}), 1, "part-r-00003.h5 is missing");
}

TEST_CASE("a write that fails, early or at the very end, gives one message and no result") {
  const TempDir dir;
  const std::string input = dir.write("in", many_documents(70'000));
  make_result(0, {"frequencyindex", "--format", "hdf5", input}, {dir / "whole"});
  const std::uintmax_t kib = fs::file_size(dir / "whole/part-r-00000.h5") / 1024;
  for (const std::uintmax_t limit : {kib / 2, kib - 1}) {
    // MPI is kept from using shared memory, whose files the limit would also stop.
    const Result result = shell(R"(ulimit -f "$1"; export PMIX_MCA_gds=hash OMPI_MCA_btl=self; )"
                                R"("$0" frequencyindex --quiet --format hdf5 "$2" "$3")",
                                {std::to_string(limit), input, dir / "out"});
    check_fails(result, 1, "part-r-00000.h5: File too large");
    CHECK(!fs::exists(dir / "out"));
  }
}

TEST_CASE("HDF5 is refused with compression, and without reduce") {
  check_fails(mrmpi(0, {"wordcount", "--format", "hdf5", "--compress", "gzip", "in", "out"}), 2,
              "--compress is for text");
  check_fails(mrmpi(0, {"wordcount", "--format", "hdf5", "--reducers", "0", "in", "out"}), 2,
              "--reducers 0 writes");
}

#else

TEST_CASE("a build without HDF5 refuses the option") {
  const TempDir dir;
  check_fails(mrmpi(0, {"wordcount", "--format", "hdf5", dir.write("in", "a"), dir / "out"}), 2,
              "built without");
  CHECK(!fs::exists(dir / "out"));
}

#endif

}  // namespace mrmpi::test
