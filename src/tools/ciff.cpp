#include "tools/ciff.hpp"

#include <fmt/format.h>

#include "base/utf8.hpp"
#include "compact/postings.hpp"

// CIFF is protobuf messages, each after a varint of its size:
//
//     Header        version, postings lists and documents (here, then in all), terms, mean length,
//                   description
//     PostingsList  term, df, cf, Posting*         for each term, in order
//     Posting       gap from the document before, tf
//     DocRecord     number, name, length           for each document

namespace mrmpi {

namespace {

/// Protobuf's limit on a message, and CIFF's on its counts.
constexpr std::uint64_t kMostInt32 = INT32_MAX;

/// A message's fields, which are numbered from 1 in the order in which they are added. As protobuf
/// does, it leaves out those that are 0.
class Message {
 public:
  Message& number(std::uint64_t value) { return value == 0 ? skip() : tag(kVarint).varint(value); }
  Message& real(double value) {
    if (value == 0) return skip();
    tag(kFixed64).bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }
  Message& text(std::string_view value) {
    tag(kSized).varint(value.size()).bytes_ += value;
    return *this;
  }
  /// Leaves out the next fields.
  Message& skip(unsigned count = 1) {
    field_ += count;
    return *this;
  }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  /// With its size before it, counting `more` bytes that the caller will write.
  void write(TextBuffer& out, std::uint64_t more = 0) const {
    out << Message().varint(bytes_.size() + more).bytes_ << bytes_;
  }

 private:
  enum Wire : std::uint8_t { kVarint = 0, kFixed64 = 1, kSized = 2 };

  Message& tag(Wire wire) { return varint(++field_ << 3U | wire); }
  Message& varint(std::uint64_t value) {
    for (; value >= 128; value >>= 7U) bytes_ += static_cast<char>(value | 128U);
    bytes_ += static_cast<char>(value);
    return *this;
  }

  std::string bytes_;
  unsigned field_ = 0;
};

/// Protobuf refuses a string that isn't UTF-8.
std::string as_utf8(std::string_view bytes) {
  return is_clean_utf8(bytes) ? std::string(bytes) : printable(bytes, SIZE_MAX);
}

void insist_on_int32(std::uint64_t number, std::string_view what) {
  if (number <= kMostInt32) return;
  throw Error(fmt::format("CIFF counts in 31 bits, which is too few for {}", what));
}

void write_list(PaddedView term, std::span<const compact::Chunk> chunks, compact::Layout layout,
                TextBuffer& out) {
  const auto for_each_field = [&](auto use) {
    compact::DocumentNumber before = 0;
    for (const compact::Chunk& chunk : chunks) {
      for_each_posting(chunk, layout, false, [&](const compact::Posting& posting) {
        const std::uint64_t gap = posting.document - std::exchange(before, posting.document);
        use(Message().skip(3).text(Message().number(gap).number(posting.count).bytes()).bytes(),
            posting.count);
      });
    }
  };
  std::uint64_t documents = 0;
  std::uint64_t occurrences = 0;
  std::uint64_t bytes = 0;
  for_each_field([&](const std::string& field, std::uint32_t count) {
    ++documents;
    occurrences += count;
    bytes += field.size();
  });
  insist_on_int32(bytes + term.size() + 64, "the bytes of the postings of " + printable(term, 60));
  Message().text(as_utf8(term)).number(documents).number(occurrences).write(out, bytes);
  for_each_field([&](const std::string& field, std::uint32_t /*count*/) { out << field; });
}

}  // namespace

void write_ciff(compact::Index& index, TextBuffer& out) {
  const compact::Facts& facts = index.facts();
  insist_on_int32(facts.documents, "the index's documents");
  std::uint64_t lists = 0;
  index.for_each_term([&](auto /*term*/, auto /*chunks*/) { ++lists; });
  insist_on_int32(lists, "the index's terms");

  Message()
      .number(1)
      .number(lists)
      .number(facts.documents)
      .number(lists)
      .number(facts.documents)
      .number(facts.terms)
      .real(static_cast<double>(facts.terms) / std::max(static_cast<double>(facts.documents), 1.0))
      .text("mrmpi index" + facts.options())
      .write(out);
  index.for_each_term([&](auto term, auto chunks) { write_list(term, chunks, facts.layout, out); });
  index.documents().for_each([&](auto document, const compact::DocumentRow& row) {
    insist_on_int32(row.length, "a document's length");
    Message().number(document).text(as_utf8(row.name)).number(row.length).write(out);
  });
}

}  // namespace mrmpi
