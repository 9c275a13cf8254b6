#include "compact/table.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "mrmpi/detail/error.hpp"
#include "result/manifest.hpp"

namespace mrmpi::compact {

void fail_malformed() { fail_damaged_result("the index", "it is not what a job writes"); }

PaddedView Body::verified() const {
  if (table != nullptr && checksum(unverified) != crc) table->fail(unverified);
  return unverified;
}

Table::Table(std::shared_ptr<const Mapping> file, std::string_view bytes) : file_(std::move(file)) {
  if (bytes.size() < sizeof(Footer) + 8) fail(bytes);
  const std::string_view end = bytes.substr(bytes.size() - sizeof(Footer));
  const auto footer = load<Footer>(end.data());
  if (footer.magic != Footer::kMagic ||
      footer.crc != checksum(end.substr(0, offsetof(Footer, crc)))) {
    fail(end);
  }
  if (footer.version > Footer::kVersion) fail_later_version(file_->path());
  pages_ = footer.pages;
  if (pages_ >= (bytes.size() - end.size()) / 8) fail(end);
  bytes_ = {bytes.data(), bytes.size() - end.size() - 8 * (pages_ + 1)};
  offsets_ = bytes_.data() + bytes_.size();
}

void Table::fail(std::string_view bytes) const {
  fail_damaged_result(file_->path(), fmt::format("near byte {}, it is not what the job wrote",
                                                 bytes.data() - file_->bytes().data()));
}

ByteReader Table::page(std::uint64_t number) const {
  const std::uint64_t begin = page_offset(number);
  const std::uint64_t end = page_offset(number + 1);
  if (end > bytes_.size() || begin > end || end - begin < 4) fail({offsets_ + 8 * number, 16});
  const PaddedView bytes = bytes_.substr(begin, end - begin - 4);
  if (checksum(bytes, static_cast<std::uint32_t>(number)) != load<std::uint32_t>(bytes.end()))
    fail(bytes);
  return ByteReader(bytes);
}

template <class Holds>
std::uint64_t Table::count_pages(Holds holds) const {
  std::uint64_t low = 0;
  for (std::uint64_t high = pages_; low < high;) {
    const std::uint64_t middle = low + (high - low) / 2;
    holds(middle) ? low = middle + 1 : high = middle;
  }
  return low;
}

Table::Cursor Table::from(std::string_view key) const {
  const std::uint64_t earlier = count_pages([&](std::uint64_t number) {
    ByteReader in = page(number);
    in.varint();
    in.varint();
    return in.bytes(in.varint() / 4) < key;
  });
  Cursor cursor(*this, earlier - std::min<std::uint64_t>(earlier, 1), pages_);
  while (cursor && cursor->key < key) cursor.advance();
  return cursor;
}

Table::Cursor Table::share(std::uint64_t begin, std::uint64_t end) const {
  const auto pages_before = [&](std::uint64_t place) {
    return count_pages([&](std::uint64_t number) {
      const std::uint64_t body_bytes = page(number).varint();
      return body_bytes + (page_offset(number) - page_offset(0)) < place;
    });
  };
  if (pages_ > 0) std::ignore = page(0);
  return {*this, pages_before(begin), pages_before(end)};
}

Table::Cursor Table::at(std::uint64_t address) const {
  Cursor cursor(*this, address / kPageEntries, pages_);
  while (cursor && cursor.address() < address) cursor.advance();
  require(cursor && cursor.address() == address);
  return cursor;
}

void Table::Cursor::advance() {
  ++address_;
  if (page_.empty()) {
    address_ = next_page_ * kPageEntries;
    at_end_ = next_page_ >= end_page_;
    if (at_end_) return;
    page_ = table_.page(next_page_++);
    bodies_ = ByteReader(table_.bytes_);
    bodies_.bytes(page_.varint());
    key_.clear();
  }
  const std::uint64_t shared = page_.varint();
  const std::uint64_t shape = page_.varint();
  page_.front_coded(key_, shared, shape / 4);
  entry_.key = key_.view();
  entry_.head = page_.string();
  entry_.body_count = shape % 4;
  for (Body& body : std::span(entry_.bodies.data(), entry_.body_count)) {
    body = {&table_, bodies_.bytes(page_.varint()), page_.fixed<std::uint32_t>()};
  }
}

}  // namespace mrmpi::compact
