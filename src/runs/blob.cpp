#include "runs/blob.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace mrmpi {

namespace {
constexpr std::size_t kPageBytes = PageStore::kPageBytes;
}

PageStore::PageStore(std::uint64_t memory_bytes, std::filesystem::path scratch)
    : memory_(memory_bytes / kPageBytes * kPageBytes), scratch_(std::move(scratch)) {}

void PageStore::give_up(std::uint64_t bytes) {
  const std::uint64_t kept =
      (first_memory_bytes_ - std::min(first_memory_bytes_, bytes)) / kPageBytes * kPageBytes;
  const std::uint64_t used = std::min(memory_.size(), page_count_ * kPageBytes);
  if (used > kept) spill(kept, {memory_.data() + kept, used - kept});
  memory_.shrink(kept);
}

PageStore::Page PageStore::allocate() {
  if (free_pages_.empty()) return page_count_++;
  std::pop_heap(free_pages_.begin(), free_pages_.end(), std::greater<>());
  const Page page = free_pages_.back();
  free_pages_.pop_back();
  return page;
}

void PageStore::free(Page page) {
  free_pages_.push_back(page);
  std::push_heap(free_pages_.begin(), free_pages_.end(), std::greater<>());
}

void PageStore::release_free_memory() {
  constexpr std::size_t kGroup = 2 * kMiB / kPageBytes;
  std::sort(free_pages_.begin(), free_pages_.end());  // which is still a min-heap
  for (std::size_t i = 0; i + kGroup <= free_pages_.size(); ++i) {
    const Page first = free_pages_[i];
    const Page last = free_pages_[i + kGroup - 1];
    if (first % kGroup == 0 && last == first + kGroup - 1 && in_memory(last)) {
      memory_.release(first * kPageBytes, kGroup * kPageBytes);
    }
  }
}

void PageStore::write(Page page, std::size_t offset, std::string_view bytes) {
  if (in_memory(page)) {
    std::memcpy(memory_.data() + page * kPageBytes + offset, bytes.data(), bytes.size());
  } else {
    spill(page * kPageBytes + offset, bytes);
  }
}

void PageStore::read(Page page, std::size_t offset, std::span<char> into) const {
  if (in_memory(page)) {
    std::memcpy(into.data(), memory_.data() + page * kPageBytes + offset, into.size());
  } else {
    file_.value().read_exactly(page * kPageBytes + offset, into);
  }
}

void PageStore::spill(std::uint64_t offset, std::string_view bytes) {
  if (!file_) file_ = File::create_unnamed(scratch_);
  file_->write_at(offset, bytes);
  spilled_bytes_ += bytes.size();
}

const File& PageStore::open(const std::string& path) {
  constexpr std::size_t kMostOpen = 32;
  if (const auto known = open_files_.find(path); known != open_files_.end()) return known->second;
  if (open_files_.size() == kMostOpen) open_files_.erase(open_files_.begin());
  return open_files_.emplace(path, File::open(path)).first->second;
}

void Blob::move_to(std::string path, std::uint64_t offset, std::uint64_t size) {
  free_pages();
  path_ = std::move(path);
  file_offset_ = offset;
  size_ = size;
}

Blob::~Blob() { free_pages(); }

void Blob::free_pages() {
  for (const PageStore::Page page : std::exchange(pages_, {})) {
    if (page != kNoPage) store_.free(page);
  }
}

void Blob::discard(std::uint64_t begin, std::uint64_t end) {
  spent_bytes_.resize(pages_.size());
  for (std::size_t i = begin / kPageBytes; i < pages_.size() && begin < end; ++i) {
    const std::uint64_t count = std::min(end, (i + 1) * kPageBytes) - begin;
    begin += count;
    spent_bytes_[i] += static_cast<std::uint32_t>(count);
    if (spent_bytes_[i] == std::min(kPageBytes, size_ - i * kPageBytes)) {
      store_.free(std::exchange(pages_[i], kNoPage));
    }
  }
}

void Blob::write_at(std::uint64_t offset, std::string_view bytes) {
  size_ = std::max(size_, offset + bytes.size());
  pages_.resize((size_ + kPageBytes - 1) / kPageBytes, kNoPage);
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, kPageBytes - offset % kPageBytes);
    PageStore::Page& page = pages_[offset / kPageBytes];
    if (page == kNoPage) highest_page_ = std::max(highest_page_, page = store_.allocate());
    store_.write(page, offset % kPageBytes, piece);
    bytes.remove_prefix(piece.size());
    offset += piece.size();
  }
}

void Blob::for_each_page(const std::function<void(std::string_view)>& use) const {
  std::vector<char> copy;
  for (std::size_t i = 0; i * kPageBytes < size_; ++i) {
    const std::size_t count = std::min(kPageBytes, size_ - i * kPageBytes);
    if (store_.in_memory(pages_[i])) {
      use({store_.memory_.data() + pages_[i] * kPageBytes, count});
    } else {
      copy.resize(count);
      store_.read(pages_[i], 0, copy);
      use({copy.data(), count});
    }
  }
}

void Blob::drain(const std::function<void(std::string_view)>& use) {
  const std::vector<PageStore::Page> pages = std::exchange(pages_, {});
  const std::uint64_t size = std::exchange(size_, 0);
  const std::size_t step = pages.size() / 32 + 1;
  for (std::size_t first = 0; first < pages.size(); first += step) {
    store_.release_free_memory();
    Blob piece(store_);
    piece.pages_.assign(&pages[first], pages.data() + std::min(first + step, pages.size()));
    piece.size_ = std::min(size - first * kPageBytes, step * kPageBytes);
    piece.for_each_page(use);
  }
}

void Blob::read_at(std::uint64_t offset, std::span<char> into) const {
  if (is_saved()) return store_.open(path_).read_exactly(file_offset_ + offset, into);
  while (!into.empty()) {
    const std::size_t count = std::min(into.size(), kPageBytes - offset % kPageBytes);
    store_.read(pages_[offset / kPageBytes], offset % kPageBytes, into.first(count));
    into = into.subspan(count);
    offset += count;
  }
}

}  // namespace mrmpi
