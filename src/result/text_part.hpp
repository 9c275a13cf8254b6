#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "files/stream.hpp"
#include "mrmpi/detail/padded.hpp"
#include "result/block_index.hpp"
#include "result/result.hpp"

namespace mrmpi {

/// A text file of a result, read through its block index. Only a page of that is held at a time.
class TextPart {
 public:
  /// The result must have block_index_name(name).
  TextPart(const Result& result, const std::string& name);

  [[nodiscard]] const std::string& path() const { return text_.path(); }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::uint64_t block_count() const { return block_count_; }
  /// Entry block_count() marks the end of the file.
  BlockEntry entry(std::uint64_t block);
  /// The block that holds a byte of the file.
  std::uint64_t block_at(std::uint64_t offset);
  /// Reads the block, and verifies it.
  void append_block(std::uint64_t block, PaddedString& to);
  void read_unverified(std::uint64_t offset, std::span<char> into) const {
    text_.read_exactly(offset, into);
  }
  /// Throws unless a block's bytes agree with its entry.
  void verify(std::uint64_t block, std::string_view bytes);

  [[noreturn]] void fail(std::uint64_t offset) const;

 private:
  void load_page(std::uint64_t first);

  File text_;
  File index_;
  std::uint64_t size_;
  std::uint64_t block_count_;
  std::uint64_t page_first_ = 0;
  std::vector<BlockEntry> page_;
};

/// The stored bytes of a text file of a result, verified by its block index or else, at its end,
/// by the manifest's checksum.
std::unique_ptr<Stream> read_text_part(const Result& result, const std::string& name);

}  // namespace mrmpi
