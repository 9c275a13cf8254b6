#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "mrmpi/api/columns.hpp"
#include "mrmpi/base/region.hpp"

namespace mrmpi {

/// Gives each posting of a part its document's row in a column of names, in bounded memory. Once
/// that is full it forgets the names so far, and those that come again get new rows.
class DocumentRows {
 public:
  /// A posting's row is among the last names that, with 8 bytes more for each, take this much.
  static constexpr std::uint64_t kRecentBytes = 192 * kMiB;

  DocumentRows(Column<std::string> names, Column<std::uint64_t> rows, std::uint64_t memory_bytes);

  /// The next `postings` belong to the document `name`.
  void add(PaddedView name, std::uint64_t postings);
  /// Rows lag behind add() until this is called.
  void flush();

 private:
  /// A name is known by 96 bits of its hash. All zero is an empty slot.
  struct Slot {
    std::uint64_t low = 0;
    std::uint32_t high = 0;
    /// Counts from 1 at `first_row_`.
    std::uint32_t number = 0;
  };
  /// A short name whose slot is on its way into the cache.
  struct Waiting {
    Slot hash;
    std::uint64_t postings = 0;
    std::size_t size = 0;
    std::array<char, 2 * kPadding> name{};
  };

  [[nodiscard]] Slot* slots() const { return reinterpret_cast<Slot*>(table_->data()); }
  [[nodiscard]] Slot& find(const Slot& hash) const;
  void write_rows(const Slot& hash, PaddedView name, std::uint64_t postings);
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
  std::array<Waiting, 32> waiting_;
  std::size_t waiting_count_ = 0;
};

}  // namespace mrmpi
