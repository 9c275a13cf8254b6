#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "base/region.hpp"
#include "mrmpi/columns.hpp"
#include "result/postings.hpp"

namespace mrmpi {

/// Fills two columns of an HDF5 part: the documents' names, and for each posting the row of its
/// name. When its table of names outgrows `memory_bytes` it starts afresh, so a name may get
/// several rows.
class DocumentRows {
 public:
  DocumentRows(Column<std::string> names, Column<std::uint64_t> rows, std::uint64_t memory_bytes);

  /// The next `postings` belong to the document `name`.
  void add(PaddedView name, std::uint64_t postings);
  /// Writes the rows that add() has held back. Call it after the last add().
  void flush();

 private:
  /// A slot identifies a short name by its bytes and size, and a longer one by 95 bits of its hash.
  struct Slot {
    std::uint64_t low = 0;
    std::uint32_t high = 0;
    /// Counts from 1 at `first_row_`; 0 in an empty slot.
    std::uint32_t number = 0;
  };
  /// Names wait for a batch, so that their slots can be fetched from memory together.
  struct Waiting {
    Slot key;
    std::uint64_t postings = 0;
    std::size_t size = 0;
    std::array<char, 2 * kPadding> name{};
  };

  static Slot key_of(PaddedView name);
  [[nodiscard]] std::size_t home_of(const Slot& key) const;
  [[nodiscard]] Slot* slots() const { return reinterpret_cast<Slot*>(table_->data()); }
  [[nodiscard]] Slot& find(const Slot& key) const;
  void write_rows(const Slot& key, PaddedView name, std::uint64_t postings);
  void make_table(std::size_t slots);
  void make_room(std::uint64_t name_bytes);

  Column<std::string> names_;
  Column<std::uint64_t> rows_;
  std::uint64_t memory_bytes_;
  std::unique_ptr<Region> table_;
  std::size_t mask_ = 0;
  std::uint64_t first_row_ = 0;
  std::uint32_t known_ = 0;
  std::uint64_t known_bytes_ = 0;
  std::array<Waiting, 128> waiting_;
  std::size_t waiting_count_ = 0;
};

}  // namespace mrmpi
