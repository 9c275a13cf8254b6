#include "mrmpi/output/block_index.hpp"

#include <isa-l/crc.h>

#include <utility>

namespace mrmpi {

std::uint32_t block_crc(std::string_view bytes, std::uint32_t crc_so_far) {
  return crc32_gzip_refl(crc_so_far, reinterpret_cast<const unsigned char*>(bytes.data()),
                         bytes.size());
}

void BlockIndexer::write(std::string_view bytes) {
  text_->write(bytes);
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, BlockEntry::kMostBytes - block_bytes_);
    const std::size_t feed = entry_.after_line_feed == 0 ? piece.find('\n') : std::string::npos;
    if (feed != std::string::npos) {
      entry_.after_line_feed = block_bytes_ + static_cast<std::uint32_t>(feed) + 1;
    }
    entry_.crc = block_crc(piece, entry_.crc);
    block_bytes_ += static_cast<std::uint32_t>(piece.size());
    if (block_bytes_ == BlockEntry::kMostBytes) end_block();
    bytes.remove_prefix(piece.size());
  }
}

void BlockIndexer::end_block() {
  entries_.append(reinterpret_cast<const char*>(&entry_), sizeof entry_);
  entry_ = {.offset = entry_.offset + std::exchange(block_bytes_, 0)};
  if (entries_.size() >= 64 * kKiB) index_->write(std::exchange(entries_, {}));
}

void BlockIndexer::finish() {
  if (block_bytes_ > 0) end_block();
  index_->write(entries_);
  index_->finish();
  text_->finish();
}

}  // namespace mrmpi
