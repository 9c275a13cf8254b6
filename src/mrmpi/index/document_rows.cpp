#include "mrmpi/index/document_rows.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <span>

namespace mrmpi {

DocumentRows::DocumentRows(Column<std::string> names, Column<std::uint64_t> rows,
                           std::uint64_t memory_bytes)
    : names_(names), rows_(rows), memory_bytes_(memory_bytes) {
  make_table(1024);
}

void DocumentRows::add(PaddedView name, std::uint64_t postings) {
  const XXH128_hash_t bits = XXH3_128bits(name.data(), name.size());
  const Slot hash = {bits.low64, static_cast<std::uint32_t>(bits.high64)};
  if (name.size() > kPadding) [[unlikely]] {
    flush();
    return write_rows(hash, name, postings);
  }
  __builtin_prefetch(slots() + (hash.low & mask_));
  Waiting& next = waiting_[waiting_count_++];
  next.hash = hash;
  next.postings = postings;
  next.size = name.size();
  copy_padded(name, next.name.data());
  if (waiting_count_ == waiting_.size()) flush();
}

void DocumentRows::flush() {
  for (const Waiting& next : std::span(waiting_.data(), waiting_count_)) {
    write_rows(next.hash, {next.name.data(), next.size}, next.postings);
  }
  waiting_count_ = 0;
}

inline DocumentRows::Slot& DocumentRows::find(const Slot& hash) const {
  for (std::size_t at = hash.low;; ++at) {
    Slot& slot = slots()[at & mask_];
    if ((slot.low == hash.low && slot.high == hash.high) || slot.number == 0) return slot;
  }
}

inline void DocumentRows::write_rows(const Slot& hash, PaddedView name, std::uint64_t postings) {
  Slot* slot = &find(hash);
  if (slot->number == 0) {
    if (known_ > mask_ / 2 || known_bytes_ + name.size() + 8 > kRecentBytes) {
      make_room(name.size() + 8);
      slot = &find(hash);
    }
    *slot = {hash.low, hash.high, ++known_};
    known_bytes_ += name.size() + 8;
    names_.add(name);
  }
  const std::uint64_t row = first_row_ + slot->number - 1;
  for (std::uint64_t i = 0; i < postings; ++i) rows_.add(row);
}

void DocumentRows::make_table(std::size_t slots) {
  table_ = std::make_unique<Region>(slots * sizeof(Slot));
  mask_ = slots - 1;
}

void DocumentRows::make_room(std::uint64_t name_bytes) {
  const std::span<Slot> old(slots(), mask_ + 1);
  if (3 * old.size_bytes() > memory_bytes_ || known_bytes_ + name_bytes > kRecentBytes) {
    std::ranges::fill(old, Slot());
    first_row_ += known_;
    known_bytes_ = known_ = 0;
    return;
  }
  const std::unique_ptr<Region> old_table = std::move(table_);
  make_table(2 * old.size());
  for (const Slot& slot : old) {
    if (slot.number != 0) find(slot) = slot;
  }
}

}  // namespace mrmpi
