#pragma once

#include <cstdint>
#include <vector>

#include "mrmpi/output.hpp"
#include "result/postings.hpp"

namespace mrmpi {

/// Where a record starts: a file's index, and Text::place.
struct RecordPlace {
  std::uint32_t file = 0;
  std::uint64_t offset = 0;
};

/// A document as the subkey of its postings, which sorts as its name does.
///
/// A line's subkey is its id, followed by a NUL if the id needs escaping. A file's is the rank of
/// its name, in as many big-endian bytes as the last rank needs. Where positions are counted from a
/// split inside the file, the split's offset follows: a byte for its size, then big-endian bytes.
class DocumentKeys {
 public:
  /// `files` is null if documents are lines.
  DocumentKeys(const InputFiles* files, const PostingSyntax& syntax);

  /// All views last until the next call.
  std::string_view of_line(std::string_view id);
  std::string_view of_file(const InputFile& file, std::uint64_t split_begin);

  /// The subkey of a record's pair in the side table, which sorts in input order.
  std::string_view of_place(RecordPlace place);
  static RecordPlace place_of(PaddedView subkey) {
    const PaddedView file = subkey.substr(1, static_cast<std::size_t>(subkey[0]));
    return {static_cast<std::uint32_t>(big_endian(file)),
            big_endian(subkey.substr(file.size() + 2))};
  }

  /// The name of the subkey's document.
  [[nodiscard]] PaddedView name(PaddedView subkey) const {
    if (files_ != nullptr) return files_->name_at_rank(rank_of(subkey));
    return {subkey.data(), subkey.size() - (subkey.back() == '\0' ? 1 : 0)};
  }
  /// That name, escaped for a posting.
  PaddedView escaped_name(PaddedView subkey) {
    const PaddedView plain = name(subkey);
    const bool escapes = files_ != nullptr ? any_escapes_ && needs_escaping_[rank_of(subkey)]
                                           : subkey.back() == '\0';
    if (!escapes) [[likely]] {
      return {plain.data(), plain.size()};
    }
    return escape_name(plain, syntax_, buffer_);
  }
  /// What to add to the positions under `subkey`: the words of its file before the split that they
  /// count from.
  [[nodiscard]] std::uint64_t base(PaddedView subkey, const Output& out) const {
    if (files_ == nullptr || subkey.size() == rank_bytes_) return 0;
    return out.tally_before(file_of(subkey), big_endian(subkey.substr(rank_bytes_ + 1)));
  }

  [[nodiscard]] InputFile file_of(PaddedView subkey) const {
    return files_->by_name_rank(rank_of(subkey));
  }

 private:
  [[nodiscard]] std::uint32_t rank_of(PaddedView subkey) const {
    return static_cast<std::uint32_t>(big_endian({subkey.data(), rank_bytes_}));
  }
  static std::uint64_t big_endian(PaddedView bytes) {
    return __builtin_bswap64(load<std::uint64_t>(bytes.data())) >> (64 - 8 * bytes.size());
  }

  const InputFiles* files_;
  const PostingSyntax& syntax_;
  std::size_t rank_bytes_ = 0;
  bool any_escapes_ = false;
  std::vector<bool> needs_escaping_;
  PaddedString buffer_;
};

}  // namespace mrmpi
