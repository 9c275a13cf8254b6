#pragma once

#include <cstdint>
#include <vector>

#include "mrmpi/api/output.hpp"
#include "mrmpi/index/postings.hpp"

namespace mrmpi {

/// A document as the subkey of its postings, which sorts as its name does.
///
/// A line's subkey is its id, followed by a NUL if the id needs escaping. A file's is the rank of
/// its name, in as many big-endian bytes as the last rank needs. Where positions are counted from a
/// split inside the file, the split's offset follows: a byte for its size, then big-endian bytes.
class DocumentKeys {
 public:
  struct Document {
    PaddedView name;
    /// As a posting has it.
    PaddedView escaped_name;
    /// What to add to the numbers of its postings.
    std::uint64_t base = 0;
  };

  /// `files` is null if documents are lines.
  DocumentKeys(const FileTable* files, const PostingSyntax& syntax);

  /// All views last until the next call.
  std::string_view of_line(std::string_view id);
  std::string_view of_file(const InputFile& file, std::uint64_t split_begin);

  Document decode(PaddedView subkey, const Output& out) {
    if (files_ == nullptr) {
      if (subkey.back() != '\0') [[likely]] {
        return {subkey, subkey};
      }
      subkey.remove_suffix(1);
      return {subkey, escape_name(subkey, syntax_, buffer_)};
    }
    const InputFile file = file_of(subkey);
    Document document = {file.name, file.name};
    if (needs_escaping_[file.name_rank]) [[unlikely]] {
      document.escaped_name = escape_name(file.name, syntax_, buffer_);
    }
    if (subkey.size() > rank_bytes_) {
      document.base = out.tally_before(file, big_endian(subkey.substr(rank_bytes_ + 1)));
    }
    return document;
  }

  [[nodiscard]] InputFile file_of(PaddedView subkey) const {
    return files_->by_name_rank(
        static_cast<std::uint32_t>(big_endian({subkey.data(), rank_bytes_})));
  }

 private:
  static std::uint64_t big_endian(PaddedView bytes) {
    return __builtin_bswap64(load<std::uint64_t>(bytes.data())) >> (64 - 8 * bytes.size());
  }

  const FileTable* files_;
  const PostingSyntax& syntax_;
  std::size_t rank_bytes_ = 0;
  std::vector<bool> needs_escaping_;
  PaddedString buffer_;
};

}  // namespace mrmpi
