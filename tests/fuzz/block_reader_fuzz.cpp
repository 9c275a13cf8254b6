// However a text is cut, its blocks follow each other without gap or overlap, and end at records.

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>

#include "input/reading.hpp"
#include "support/temp_dir.hpp"

namespace mrmpi::test {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void read_in_ranges(FuzzedDataProvider data) {
  static const TempDir dir;
  const bool lines = data.ConsumeBool();
  const RecordRules rules{lines ? std::nullopt : std::optional(kWhitespace),
                          data.ConsumeIntegralInRange<std::uint64_t>(1, 64),
                          data.ConsumeIntegralInRange<std::size_t>(1, 64)};
  const auto range_bytes = data.ConsumeIntegralInRange<std::uint64_t>(1, 200);
  const std::string text = data.ConsumeRemainingBytesAsString();
  const ByteSet separators = rules.separators.value_or(ByteSet("\r\n"));

  std::uint64_t longest = 0;
  for (std::uint64_t run = 0; const char byte : text) {
    run = separators.contains(byte) ? 0 : run + 1;
    longest = std::max(longest, run);
  }
  // The BOM keeps the text from being taken for another format.
  const FileTable files = list_alone(inputs({dir.write("f.txt", std::string(kUtf8Bom) + text)}));
  BlockReader reader(files, rules, [] {});
  std::string joined;
  try {
    for (std::uint64_t begin = 0; begin < files[0].size; begin += range_bytes) {
      for (reader.open(0, begin, begin + range_bytes); const auto block = reader.next();) {
        require(block->offset == kUtf8Bom.size() + joined.size());
        require(!lines || !joined.ends_with('\r') || !block->text.starts_with('\n'));
        require(joined.empty() || separators.contains(joined.back()));
        joined += block->text;
      }
    }
    require(joined == text && longest <= rules.limit_bytes);
  } catch (const Error&) {
    require(longest > rules.limit_bytes);
  }
}

}  // namespace
}  // namespace mrmpi::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // A tar's signature lies further in than this.
  if (size < 256) mrmpi::test::read_in_ranges({data, size});
  return 0;
}
