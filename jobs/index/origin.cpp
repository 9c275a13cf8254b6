#include "index/origin.hpp"

namespace mrmpi {

namespace {

/// Estimates, from its number of terms, how much text an earlier index was made from.
constexpr std::uint64_t kBytesPerTerm = 6;

}  // namespace

void Origin::encode(PaddedString& out) const {
  char* const at = out.resize(kBytes);
  store(at, __builtin_bswap32(stripe));
  store(at + 4, __builtin_bswap32(input));
  store(at + 8, __builtin_bswap64(split));
  store(at + 16, __builtin_bswap64(documents));
  store(at + 24, __builtin_bswap32(words));
  store(at + 28, position_bits);
}

Origin Origin::decode(PaddedView subkey) {
  const char* const at = subkey.data();
  return {__builtin_bswap32(load<std::uint32_t>(at)),
          __builtin_bswap32(load<std::uint32_t>(at + 4)),
          __builtin_bswap64(load<std::uint64_t>(at + 8)),
          __builtin_bswap64(load<std::uint64_t>(at + 16)),
          __builtin_bswap32(load<std::uint32_t>(at + 24)),
          load<std::uint8_t>(at + 28)};
}

Numbering::Numbering(std::uint64_t stripe_bytes, const std::vector<EarlierIndex>& earlier,
                     const InputFiles& files, bool has_files_as_documents)
    : stripe_bytes_(stripe_bytes),
      indexes_(static_cast<std::uint32_t>(earlier.size())),
      has_files_as_documents_(has_files_as_documents) {
  for (const EarlierIndex& index : earlier) {
    const EarlierIndex sums = before_index_.back();
    before_index_.push_back(
        {sums.documents + index.documents, sums.terms + index.terms, sums.sources + index.sources});
  }
  std::uint64_t bytes = kBytesPerTerm * before_index_.back().terms;
  for (std::uint32_t file = 0; file < files.size(); bytes += files[file++].size) {
    if (file % kFilesAtOnce == 0) before_files_.push_back(bytes);
  }
}

Origin Numbering::in_index(std::uint32_t index, compact::DocumentNumber document) const {
  const EarlierIndex& before = before_index_[index];
  const EarlierIndex& after = before_index_[index + 1];
  const std::uint64_t mean_length =
      (after.terms - before.terms) / std::max<std::uint64_t>(after.documents - before.documents, 1);
  const std::uint64_t bytes = kBytesPerTerm * (before.terms + document * mean_length);
  return {static_cast<std::uint32_t>(bytes / stripe_bytes_), index, 0, document};
}

Origin Numbering::of_split(const Split& split, const InputFiles& files) const {
  const InputFile& file = split.file;
  std::uint64_t bytes = before_files_[file.index / kFilesAtOnce];
  for (std::uint32_t other = file.index - file.index % kFilesAtOnce; other < file.index; ++other)
    bytes += files[other].size;
  // One document lies in one stripe. A compressed file has more text than bytes.
  if (!has_files_as_documents_) bytes += std::min(split.begin, file.size);
  return {static_cast<std::uint32_t>(bytes / stripe_bytes_), indexes_ + file.index, split.begin};
}

std::uint64_t Numbering::source_of(std::uint32_t input) const {
  const std::uint32_t index = std::min(input, indexes_);
  return before_index_[index].sources + (input - index);
}

compact::DocumentNumber Numbering::document(const Origin& origin, const Output& out) const {
  if (is_in_index(origin)) return before_index_[origin.input].documents + origin.documents;
  const std::uint32_t file = file_of(origin);
  return before_index_.back().documents + origin.documents +
         (has_files_as_documents_ ? file : out.tally_in_input_before(file, origin.split));
}

std::uint64_t Numbering::position(const Origin& origin, const Output& out) const {
  if (!has_files_as_documents_ || origin.split == 0) return origin.words;
  return origin.words + out.tally_before(out.files()[file_of(origin)], origin.split);
}

}  // namespace mrmpi
