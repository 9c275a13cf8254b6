#include "document_file.hpp"
#include "sources/frame_search.hpp"
#include "support/catch.hpp"
#include "support/world.hpp"

namespace mrmpi::test {
namespace {

TEST_CASE("the ranks find the frames that one reader finds from the start") {
  const std::string name = GENERATE(from_range(kWrittenNames));
  if (name == "lines.jsonl") return;
  // Some documents span the starts of several ranks.
  const std::string bytes =
      written_as(name, GENERATE(tricky_corpus(1, 200, 20), tricky_corpus(2, 4, 3000)));
  const DocumentFile file(name, bytes);
  std::vector<SplitStart> starts;
  std::vector<std::uint64_t> expected;
  FileReader alone = file.reader();
  for (std::uint64_t offset = 97; offset < bytes.size(); offset += 97) {
    starts.push_back({0, offset});
    expected.push_back(alone.framed().find_frame(0, offset, 0));
  }
  FileReader reader = file.reader(500);
  CHECK(search_frames(world(), starts, reader.framed()) == expected);
}

}  // namespace
}  // namespace mrmpi::test
