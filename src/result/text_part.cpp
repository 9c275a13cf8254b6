#include "result/text_part.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.hpp"
#include "files/reopener.hpp"
#include "result/manifest.hpp"

namespace mrmpi {

namespace {

constexpr std::uint64_t kPageEntries = 128;

/// It holds no block, so that thousands can be open at once. A block that doesn't fit the reader's
/// buffer is verified first, and then read again in pieces.
class VerifiedStream final : public Stream {
 public:
  VerifiedStream(const Result& result, const std::string& name) : part_(result, name) {}

  std::size_t read(std::span<char> into) override {
    into = into.first(std::min<std::uint64_t>(into.size(), part_.size() - offset_));
    part_.read_unverified(offset_, into);
    const std::uint64_t start = std::exchange(offset_, offset_ + into.size());
    for (std::uint64_t begin = 0; (begin = part_.entry(next_block_).offset) < offset_;
         ++next_block_) {
      const std::uint64_t end = part_.entry(next_block_ + 1).offset;
      if (end <= offset_) {
        part_.verify(next_block_, {&into[begin - start], end - begin});
      } else {
        PaddedString whole;
        part_.append_block(next_block_, whole);
      }
    }
    return into.size();
  }

 private:
  TextPart part_;
  std::uint64_t offset_ = 0;
  /// The first that hasn't been verified.
  std::uint64_t next_block_ = 0;
};

}  // namespace

TextPart::TextPart(const Result& result, const std::string& name)
    : text_(File::open(result.checked_path(name))),
      index_(File::open(result.checked_path(block_index_name(name)))),
      size_(text_.size()),
      block_count_(index_.size() / sizeof(BlockEntry)) {
  if (entry(0).offset != 0) fail(0);
}

BlockEntry TextPart::entry(std::uint64_t block) {
  if (block >= block_count_) return {.offset = size_};
  if (block - page_first_ >= page_.size()) load_page(block - block % kPageEntries);
  return page_[block - page_first_];
}

void TextPart::load_page(std::uint64_t first) {
  // With one entry more, which ends the page's last block.
  page_.resize(std::min(kPageEntries + 1, block_count_ - first));
  page_first_ = first;
  index_.read_exactly(first * sizeof(BlockEntry),
                      {reinterpret_cast<char*>(page_.data()), page_.size() * sizeof(BlockEntry)});
  if (page_.size() <= kPageEntries) page_.push_back({.offset = size_});
  for (std::size_t i = 0; i + 1 < page_.size(); ++i) {
    const std::uint64_t bytes = page_[i + 1].offset - page_[i].offset;
    if (bytes == 0 || bytes > BlockEntry::kMostBytes || page_[i].after_line_feed > bytes ||
        page_[i + 1].offset > size_) {
      fail_damaged_result(index_.path(), fmt::format("at entry {}", first + i));
    }
  }
  page_.pop_back();
}

std::uint64_t TextPart::block_at(std::uint64_t offset) {
  // Only the last block of each slice is short, so this is a few steps at most.
  std::uint64_t block = offset / BlockEntry::kMostBytes;
  while (block + 1 < block_count_ && entry(block + 1).offset <= offset) ++block;
  return block;
}

void TextPart::append_block(std::uint64_t block, PaddedString& to) {
  if (block >= block_count_) fail(size_);
  const std::uint64_t offset = entry(block).offset;
  const std::size_t count = entry(block + 1).offset - offset;
  const std::size_t before = to.size();
  read_unverified(offset, {to.resize(before + count) + before, count});
  verify(block, to.view().substr(before));
}

void TextPart::verify(std::uint64_t block, std::string_view bytes) {
  const BlockEntry expected = entry(block);
  if (checksum(bytes) != expected.crc || bytes.find('\n') + 1 != expected.after_line_feed) {
    fail(expected.offset);
  }
}

void TextPart::fail(std::uint64_t offset) const {
  fail_damaged_result(text_.path(),
                      fmt::format("near byte {}, it is not what the job wrote", offset));
}

std::unique_ptr<Stream> read_text_part(const Result& result, const std::string& name) {
  if (result.has(block_index_name(name))) return std::make_unique<VerifiedStream>(result, name);
  const std::string path = result.checked_path(name);
  const auto sum = result.manifest().checksums.find(name);
  if (sum == result.manifest().checksums.end()) return open_raw(path);
  return verify(open_raw(path), sum->second, result.manifest().files.at(name), path,
                fail_damaged_result);
}

}  // namespace mrmpi
