#include "compact/table_writer.hpp"

#include <utility>

#include "base/hash.hpp"
#include "mrmpi/detail/units.hpp"

// In the list, an entry is its size in 4 bytes, and then as in a page but for `shared`.

namespace mrmpi::compact {

namespace {

/// A page ends once it has kPageEntries, or this many bytes.
constexpr std::size_t kPageBytes = 2 * kKiB;

template <class Use>
void for_each_listed(const File& list, const std::function<void()>& poll, Use use) {
  constexpr std::uint64_t kReadBytes = 64 * kKiB;
  const std::uint64_t size = list.size();
  PaddedString buffer;
  for (std::uint64_t offset = 0, wanted = kReadBytes; offset < size; poll()) {
    const std::size_t count = std::min(wanted, size - offset);
    list.read_exactly(offset, {buffer.resize(count), count});
    ByteReader in(buffer.view());
    const auto next_size = [&] { return 4 + std::uint64_t{load<std::uint32_t>(in.rest().data())}; };
    while (next_size() <= in.rest().size()) use(in.bytes(in.fixed<std::uint32_t>()));
    offset += count - in.rest().size();
    wanted = in.rest().size() < 4 ? kReadBytes : std::max(kReadBytes, next_size());
    require(in.rest().size() < count || (wanted > count && wanted <= size - offset));
  }
}

/// Calls use(bytes) for each page. Returns the size of the entries' bodies.
template <class Use>
std::uint64_t for_each_page(const File& list, const std::function<void()>& poll, Use use) {
  PaddedString page;
  PaddedString last_key;
  std::uint64_t body_offset = 0;
  std::uint32_t pages = 0;
  std::size_t entries = 0;
  const auto end_page = [&] {
    append_fixed(page, checksum(page.view(), pages++));
    use(page.view());
    page.clear();
    last_key.clear();
    entries = 0;
  };
  for_each_listed(list, poll, [&](PaddedView entry) {
    if (entries++ == 0) append_varint(page, body_offset);
    ByteReader in(entry);
    const std::uint64_t shape = in.varint();
    const PaddedView key = in.bytes(shape / 4);
    const std::size_t shared = common_prefix(key, last_key.view());
    append_varint(page, shared);
    append_varint(page, shape - 4 * shared);
    page.append(key.substr(shared));
    page.append(in.rest());
    last_key.assign(key);
    for (in.string(); !in.empty(); in.fixed<std::uint32_t>()) body_offset += in.varint();
    if (entries == kPageEntries || page.size() >= kPageBytes) end_page();
  });
  if (entries > 0) end_page();
  return body_offset;
}

template <class T>
std::string_view bytes_of(const T& value, std::size_t count = sizeof(T)) {
  return {reinterpret_cast<const char*>(&value), count};
}

}  // namespace

void TableWriter::append(std::string_view bytes) {
  bodies_ << bytes;
  body_size_ += bytes.size();
  body_crc_ = checksum(bytes, body_crc_);
}

void TableWriter::end_body() {
  append_varint(body_facts_, std::exchange(body_size_, 0));
  append_fixed(body_facts_, std::exchange(body_crc_, 0));
  ++body_count_;
}

void TableWriter::end_entry(std::string_view key, std::string_view head) {
  entry_.clear();
  append_varint(entry_, 4 * key.size() + std::exchange(body_count_, 0));
  entry_.append(key);
  append_string(entry_, head);
  entry_.append(body_facts_.view());
  body_facts_.clear();
  list_ << bytes_of(static_cast<std::uint32_t>(entry_.size())) << entry_.view();
}

void complete_table(const File& list, std::uint64_t body_bytes, TextBuffer& out,
                    const std::function<void()>& poll) {
  require(for_each_page(list, poll, [&](PaddedView page) { out << page; }) == body_bytes);
  // Making the pages again takes no memory, where keeping their offsets would.
  Footer footer;
  std::uint64_t offset = body_bytes;
  out << bytes_of(offset);
  for_each_page(list, poll, [&](PaddedView page) {
    out << bytes_of(offset += page.size());
    ++footer.pages;
  });
  footer.crc = checksum(bytes_of(footer, offsetof(Footer, crc)));
  out << bytes_of(footer);
}

}  // namespace mrmpi::compact
