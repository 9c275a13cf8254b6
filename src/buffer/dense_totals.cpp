#include "buffer/dense_totals.hpp"

#include "runs/run_writer.hpp"

namespace mrmpi {

namespace {

constexpr std::size_t kWordBytes = sizeof(std::uint64_t);

/// The first `size` bytes, from 1 to 8, as a big-endian number.
std::uint64_t number_in(const KeyCell& key, std::size_t size) {
  return __builtin_bswap64(load<std::uint64_t>(&key)) >> 8 * (kWordBytes - size);
}

}  // namespace

DenseTotals::DenseTotals(const PairFormat& format, std::uint64_t memory_bytes)
    : format_(format),
      capacity_(memory_bytes / kWordBytes),
      memory_(memory_bytes + capacity_ / 8),
      totals_(reinterpret_cast<std::uint64_t*>(memory_.data())),
      seen_(totals_ + capacity_, capacity_ / 64) {}

std::span<const std::uint32_t> DenseTotals::take(std::span<const KeyCell> keys,
                                                 const std::uint64_t* values) {
  if (empty() && !keys.empty() && keys[0].tail > 0 && keys[0].tail <= kWordBytes) {
    key_bytes_ = keys[0].tail;
    first_key_ = number_in(keys[0], key_bytes_) & ~(capacity_ - 1);
  }
  const std::size_t size = std::max<std::size_t>(key_bytes_, 1);
  const std::uint64_t capacity = empty() ? 0 : capacity_;
  const std::uint64_t first_key = first_key_;
  std::uint64_t* const totals = totals_;

  // All fetches start before the first total is needed.
  std::array<std::uint64_t, PairBatch::kMostPairs> slots;  // NOLINT(*-member-init)
  for (std::size_t i = 0; i < keys.size(); ++i) {
    slots[i] = keys[i].tail == size ? number_in(keys[i], size) - first_key : capacity;
    prefetch(totals + std::min(slots[i], capacity));
  }
  const bool adds = format_.combiner_adds;
  std::size_t others = 0;
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    const std::uint64_t slot = slots[i];
    if (slot >= capacity) {
      others_[others++] = i;
      continue;
    }
    std::uint64_t& word = seen_[slot / 64];
    const std::uint64_t bit = std::uint64_t{1} << slot % 64;
    totals[slot] = adds || (word & bit) == 0 ? totals[slot] + values[i]
                                             : format_.combine_numbers(totals[slot], values[i]);
    word |= bit;
  }
  return {others_.data(), others};
}

void DenseTotals::drain(RunWriter* writer) {
  const std::size_t size = std::exchange(key_bytes_, 0);
  if (size == 0) return;
  const std::size_t unused_bits = 8 * (kWordBytes - size);
  std::array<char, kWordBytes + kPadding> bytes{};
  std::uint64_t previous = 0;
  for (std::size_t word = 0; word < seen_.size(); ++word) {
    if (seen_[word] == 0) continue;  // An untouched page stays so.
    for (std::uint64_t bits = std::exchange(seen_[word], 0); bits != 0; bits &= bits - 1) {
      const std::uint64_t slot = 64 * word + static_cast<unsigned>(std::countr_zero(bits));
      const std::uint64_t total = std::exchange(totals_[slot], 0);
      if (writer == nullptr) continue;
      const std::uint64_t key = (first_key_ + slot) << unused_bits;
      const auto shared =
          static_cast<std::size_t>(std::countl_zero(key ^ std::exchange(previous, key)) / 8);
      store(bytes.data(), __builtin_bswap64(key));
      writer->start_key({bytes.data(), size}, writer->values() > 0 ? shared : 0);
      writer->add_one({}, total);
    }
  }
}

}  // namespace mrmpi
