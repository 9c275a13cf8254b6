#pragma once

#include <memory>

#include "base/mapping.hpp"
#include "compact/entry.hpp"

namespace mrmpi::compact {

/// A table, read in place. Whatever it hands out has been verified, apart from the bodies.
class Table {
 public:
  /// `bytes` lie in `file`.
  Table(std::shared_ptr<const Mapping> file, std::string_view bytes);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  /// Passes over entries in order. An entry's key lasts until the next one.
  class Cursor {
   public:
    /// On the first entry of the pages from `page` up to `end_page`.
    Cursor(const Table& table, std::uint64_t page, std::uint64_t end_page)
        : table_(table), next_page_(page), end_page_(end_page) {
      advance();
    }

    /// False after the last entry.
    explicit operator bool() const { return !at_end_; }
    const Entry& operator*() const { return entry_; }
    const Entry* operator->() const { return &entry_; }
    void advance();
    /// The entry's address, for Table::at. Addresses rise with the keys.
    [[nodiscard]] std::uint64_t address() const { return address_; }

   private:
    const Table& table_;
    std::uint64_t next_page_;
    std::uint64_t end_page_;
    ByteReader page_;
    ByteReader bodies_;
    PaddedString key_;
    Entry entry_;
    std::uint64_t address_ = 0;
    bool at_end_ = false;
  };

  /// On the first entry whose key isn't less than `key`.
  [[nodiscard]] Cursor from(std::string_view key) const;
  [[nodiscard]] Cursor at(std::uint64_t address) const;
  /// Returns a cursor over the entries that belong to a range of the table's bytes. Ranges that
  /// tile the table give each entry once, and about as much work as they have bytes.
  [[nodiscard]] Cursor share(std::uint64_t begin, std::uint64_t end) const;

  [[nodiscard]] const Mapping& file() const { return *file_; }
  /// Throws the Error for damage at `bytes`.
  [[noreturn]] void fail(std::string_view bytes) const;

 private:
  [[nodiscard]] std::uint64_t page_offset(std::uint64_t page) const {
    return load<std::uint64_t>(offsets_ + 8 * page);
  }
  /// Verifies a page, and returns a reader of its bytes without the checksum.
  [[nodiscard]] ByteReader page(std::uint64_t number) const;
  /// The number of pages for which `holds(number)`, given that those come first.
  template <class Holds>
  std::uint64_t count_pages(Holds holds) const;

  std::shared_ptr<const Mapping> file_;
  /// The bodies and the pages: all that precedes the pages' offsets.
  PaddedView bytes_;
  const char* offsets_ = nullptr;
  std::uint64_t pages_ = 0;
};

}  // namespace mrmpi::compact
