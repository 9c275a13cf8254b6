#include "index/compact_pairs.hpp"

namespace mrmpi {

namespace {

constexpr unsigned kQuickBits = 31;
/// A new subkey gives positions as many bits as the last one did, within these limits, so that the
/// following documents are likely to fit in it too.
constexpr unsigned kLeastPositionBits = 7;
constexpr unsigned kMostKeptPositionBits = 12;
constexpr std::size_t kRowsBytes = 32 * kKiB;

}  // namespace

std::uint64_t PairWriter::prepare(const Origin& origin, std::uint64_t ordinal, std::uint8_t length,
                                  std::uint32_t last_position) {
  unsigned bits = origin_.position_bits;
  const bool fits = std::uint64_t{last_position} >> bits == 0 && bits + kLengthBits < kQuickBits &&
                    (ordinal - ordinal_) >> (kQuickBits - kLengthBits - bits) == 0;
  if (!is_open_ || !fits || origin.stripe != origin_.stripe || origin.words > 0) {
    if (has_positions_) {
      bits = std::max(static_cast<unsigned>(std::bit_width(last_position)),
                      std::clamp(bits, kLeastPositionBits, kMostKeptPositionBits));
    }
    origin_ = origin;
    origin_.position_bits = static_cast<std::uint8_t>(bits);
    ordinal_ = ordinal;
    // Reduce adds `words` to every position of the subkey, so no later document may share it.
    is_open_ = origin.words == 0;
    is_set_ = false;
  }
  if (!std::exchange(is_set_, true)) {
    origin_.encode(subkey_);
    out_->set_subkey(subkey_.view());
  }
  return ((ordinal - ordinal_) << kLengthBits | length) << bits;
}

void PairWriter::finish() {
  emit_rows();
  is_set_ = false;
}

void PairWriter::emit_with(PaddedView key, const Origin& origin, std::string_view rest,
                           std::uint64_t value) {
  origin.encode(subkey_);
  subkey_.append(rest);
  out_->set_subkey(subkey_.view());
  out_->emit_side(key, value);
  is_set_ = false;
}

void PairWriter::add_name(PaddedView name, std::uint64_t place) {
  char* const key = key_.resize(1 + name.size());
  *key = kNameKey;
  copy_padded(name, key + 1);
  out_->emit_side(key_.view(), place);
}

void PairWriter::add_row(const Origin& origin, const compact::DocumentRow& row) {
  if (rows_.size() >= kRowsBytes || origin.stripe != rows_origin_.stripe) emit_rows();
  if (rows_.size() == 0) rows_origin_ = origin;
  compact::append_string(rows_, row.name);
  for (const std::uint64_t number : {row.length, row.place, row.file_facts()})
    compact::append_varint(rows_, number);
}

void PairWriter::emit_rows() {
  if (rows_.size() == 0) return;
  emit_with(key_.assign(compact::numbered_key(compact::kRowsKey, rows_origin_.stripe)),
            rows_origin_, rows_.view(), 0);
  rows_.clear();
}

void PairWriter::read_rows(PaddedView subkey,
                           const std::function<void(const compact::DocumentRow&)>& use) {
  for (compact::ByteReader in(subkey.substr(Origin::kBytes)); !in.empty();) {
    compact::DocumentRow row = {.name = in.string(), .length = in.varint(), .place = in.varint()};
    row.set_file_facts(in.varint());
    use(row);
  }
}

void PairWriter::add_source(std::uint64_t file, const compact::SourceFile& source) {
  emit_with(key_.assign(compact::numbered_key(compact::kSourceKey, file)), {}, source.encoded(), 0);
}

void PairWriter::add_sheet(const Origin& origin, std::uint64_t order, std::uint64_t later_documents,
                           std::string_view body) {
  origin.encode(subkey_);
  key_.assign(std::string_view(&compact::kTextKey, 1));
  key_.append(subkey_.view());
  key_.append(compact::numbered_key(0, order));
  emit_with(key_.view(), origin, body, later_documents);
}

}  // namespace mrmpi
