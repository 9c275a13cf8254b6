#include "core/schedule.hpp"
#include "input/packing.hpp"
#include "sources/file_source.hpp"
#include "sources/listing.hpp"
#include "support/catch.hpp"
#include "support/temp_dir.hpp"
#include "support/world.hpp"

using namespace mrmpi;
using namespace mrmpi::test;

TEST_CASE("progress through any kind of file adds up to the total that was announced") {
  const std::string extension = GENERATE("txt", "gz", "bz2", "xz", "tar.gz", "zip");
  CAPTURE(extension);
  const TempDir dir;
  const std::string text = random_text(600'000, 1);
  const bool is_archive = extension == "tar.gz" || extension == "zip";
  InputOptions input;
  input.paths = {world().from_root([&] {
    return dir.write("f." + extension, extension == "txt" ? text
                                       : is_archive       ? archived({{"a", text}}, extension)
                                                          : compressed(text, extension));
  })};
  input.copies = world().broadcast(dir.path());
  input.memory_bytes = 64 * kMiB;
  const Settings settings;
  FileSource source(world(), list_inputs(world(), input), settings);
  source.prepare(world(), source.bundles(10), {kMiB}, [](std::uint64_t /*bytes*/) {});

  std::uint64_t progress = 0;
  const std::unique_ptr<SplitReader> reader = source.reader({kMiB}, [] {});
  for (const Bundle& bundle : source.bundles(10)) {
    for (auto number = bundle.splits.begin; number < bundle.splits.end;
         number = reader->close().following) {
      reader->open(number);
      while (const auto block = reader->next()) progress += block->progress;
    }
  }
  CHECK(progress == bytes_in(source.bundles(10)));
  world().together([] {});
}

TEST_CASE("the ranks of a node share one copy of a large table") {
  const std::string table = random_text(3 * kMiB, 1);
  const SharedBytes shared = world().share(world().is_root() ? table : "");
  CHECK((shared.bytes == table));
  world().together([] {});
  world().on_root([&] { *const_cast<char*>(shared.bytes.data()) = '!'; });
  CHECK(shared.bytes[0] == '!');
}
