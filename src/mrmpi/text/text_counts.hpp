#pragma once

#include <cstdint>
#include <vector>

#include "mrmpi/base/hash.hpp"
#include "mrmpi/base/padded.hpp"
#include "mrmpi/base/units.hpp"
#include "mrmpi/text/memo.hpp"

namespace mrmpi {

/// Counts texts that repeat, so that a mapper works on each distinct one once. Drained when it is
/// full, it takes about 3 MiB and the last text.
class TextCounts {
 public:
  /// The count of `text`, which is 0 if it is new. Valid until the next call.
  std::uint64_t& operator[](PaddedView text) {
    // Short texts are hashed and compared with no branch on their size, which would be
    // mispredicted.
    const ShortText head(text);
    const ShortText tail({text.data() + head.size(), text.size() - head.size()});
    const bool is_long = text.size() > 2 * ShortText::kCapacity;
    const std::uint64_t hash = is_long ? hash_bytes(text) : head.hash() + 3 * tail.hash();
    std::size_t slot = hash / (UINT64_MAX / kSlots + 1);
    for (; slots_[slot] != 0; slot = (slot + 1) % kSlots) {
      Entry& entry = entries_[slots_[slot] - 1];
      if (entry.head == head && entry.tail == tail && entry.size == text.size() &&
          (!is_long || text == text_of(entry))) {
        return entry.count;
      }
    }
    entries_.push_back({head, tail, texts_.size(), text.size(), slot, 0});
    texts_.append(text);
    slots_[slot] = static_cast<std::uint16_t>(entries_.size());
    return entries_.back().count;
  }

  /// Once it is, drain it before the next text.
  [[nodiscard]] bool full() const { return entries_.size() >= kSlots / 4 || texts_.size() >= kMiB; }

  /// Calls use(PaddedView text, count) in the order of first appearance, and forgets them all.
  template <class Use>
  void drain(Use use) {
    for (const Entry& entry : entries_) {
      use(text_of(entry), entry.count);
      slots_[entry.slot] = 0;
    }
    entries_.clear();
    texts_.clear();
  }

 private:
  static constexpr std::size_t kSlots = 1 << 16;

  struct Entry {
    ShortText head;
    ShortText tail;
    std::size_t start;
    std::size_t size;
    std::size_t slot;
    std::uint64_t count;
  };

  [[nodiscard]] PaddedView text_of(const Entry& entry) const {
    return {texts_.view().data() + entry.start, entry.size};
  }

  /// Open addressing: 0, or an entry's number from 1.
  std::vector<std::uint16_t> slots_ = std::vector<std::uint16_t>(kSlots);
  std::vector<Entry> entries_;
  PaddedString texts_;
};

}  // namespace mrmpi
