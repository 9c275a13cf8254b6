// Any bytes are read as the compact index's entries or refused with an Error. Checksums would stop
// nearly all input, so they are made to fit.

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>

#include "base/hash.hpp"
#include "compact/documents.hpp"
#include "compact/postings.hpp"
#include "compact/stored_text.hpp"
#include "support/temp_dir.hpp"

namespace {

using namespace mrmpi;
using namespace mrmpi::compact;

void read_postings(const Entry& entry, compact::Layout layout) {
  const Chunk chunk(entry, layout, UINT64_MAX);
  const PostingList list({&chunk, 1}, layout);
  PostingCursor cursor(list);
  for (Place place = 0; cursor.seek(place); place = std::max(place + 37, cursor.block().start)) {
    if (!cursor.seek(place)) break;
    const std::size_t i = cursor.find(place);
    if (i == PostingCursor::kAbsent) continue;
    if (i >= cursor.block().documents) std::abort();
    cursor.count(i);
    if (layout.has_positions) cursor.start_positions(i);
    if (layout.has_positions) cursor.next_position();
  }
  // Searches index an array by these, and rely on their order.
  DocumentNumber next = chunk.first;
  for_each_posting(chunk, layout, false, [&](const Posting& posting) {
    if (posting.document < next || posting.document > chunk.last) std::abort();
    next = posting.document + 1;
  });
  if (layout.has_positions) for_each_posting(chunk, layout, true, [](const Posting&) {});
}

void read_rows(const Entry& entry) {
  Rows rows(entry);
  std::vector<float> lengths(rows.end() - rows.first());
  rows.read_lengths(lengths.data());
  PaddedString name;
  rows.read_name(rows.end() - 1, name);
  rows.for_each([](auto /*document*/, const DocumentRow& /*row*/) {});
}

/// As a table of one page. The page's bodies lie in `bodies`.
void read_table(const std::string& bodies, const std::string& page) {
  static const test::TempDir dir;
  static const auto file = std::make_shared<Mapping>(File::open(dir.write("table", "")));
  PaddedString bytes(bodies + page);
  append_fixed(bytes, checksum(page));
  append_fixed(bytes, std::array<std::uint64_t, 2>{bodies.size(), bytes.size()});
  Footer footer = {.pages = 1};
  footer.crc = checksum({reinterpret_cast<const char*>(&footer), offsetof(Footer, crc)});
  append_fixed(bytes, footer);
  const std::vector<char> exact(bytes.view().begin(), bytes.view().end());
  const Table table(file, {exact.data(), exact.size()});
  for (auto entry = table.share(0, UINT64_MAX); entry; entry.advance()) {
  }
  if (const auto text = read_stored_text(table, 0)) text->text->skip(UINT64_MAX);
  Documents(table).name(1);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  const int kind = input.ConsumeIntegralInRange(0, 4);
  Entry entry;
  entry.body_count = input.ConsumeIntegralInRange<std::size_t>(0, Entry::kMostBodies);
  const PaddedString key(numbered_key(kRowsKey, input.ConsumeIntegral<std::uint16_t>()));
  const PaddedString head(input.ConsumeRandomLengthString());
  std::array<PaddedString, Entry::kMostBodies> bodies;
  for (std::size_t i = 0; i < entry.body_count; ++i)
    entry.bodies[i].unverified = bodies[i].assign(input.ConsumeRandomLengthString());
  entry.key = key.view();
  entry.head = head.view();
  try {
    if (kind < 2) read_postings(entry, {kind == 1, 16});
    if (kind == 2) read_rows(entry);
    if (kind == 3) SourceFile::decode(entry.head);
    if (kind == 4) read_table(std::string(bodies[0].view()), std::string(head.view()));
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
