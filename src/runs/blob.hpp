#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "base/region.hpp"
#include "mrmpi/detail/text_buffer.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

/// A rank's room for intermediate data: numbered pages, the first in memory and the rest in one
/// nameless file in the scratch folder. Freed pages are used again, lowest first.
class PageStore {
 public:
  static constexpr std::size_t kPageBytes = 256 * kKiB;

  PageStore(std::uint64_t memory_bytes, std::filesystem::path scratch);

  /// Shrinks the store's memory to `bytes` below its first size, and spills the pages that no
  /// longer fit.
  void give_up(std::uint64_t bytes);
  [[nodiscard]] std::uint64_t spilled_bytes() const { return spilled_bytes_; }

 private:
  friend class Blob;
  using Page = std::uint32_t;

  Page allocate();
  void free(Page page);
  /// Gives back the memory of free pages that make up whole huge pages.
  void release_free_memory();
  [[nodiscard]] bool in_memory(Page page) const { return page * kPageBytes < memory_.size(); }
  void write(Page page, std::size_t offset, std::string_view bytes);
  void read(Page page, std::size_t offset, std::span<char> into) const;
  void spill(std::uint64_t offset, std::string_view bytes);
  /// Opens a saved blob's file, or finds it among the few that are kept open. The reference lasts
  /// until the next call.
  const File& open(const std::string& path);

  Region memory_;
  std::uint64_t first_memory_bytes_ = memory_.size();
  std::filesystem::path scratch_;
  std::optional<File> file_;
  std::map<std::string, File> open_files_;
  std::vector<Page> free_pages_;  // a min-heap
  Page page_count_ = 0;
  std::uint64_t spilled_bytes_ = 0;
};

/// Bytes kept in a PageStore, which must outlive them.
class Blob final : public ByteSink {
 public:
  explicit Blob(PageStore& store) : store_(store) {}
  ~Blob() override;

  /// Grows as needed. Bytes that were passed over can't be read until they are written.
  void write_at(std::uint64_t offset, std::string_view bytes);
  /// Appends.
  void write(std::string_view bytes) override { write_at(size_, bytes); }
  void read_at(std::uint64_t offset, std::span<char> into) const;
  /// Promises that a range won't be read again. Call it at most once for each byte, after the last
  /// write: a page is freed once all its bytes are spent.
  void discard(std::uint64_t begin, std::uint64_t end);

  /// Frees the blob's pages, and makes it stand for `size` bytes at `offset` of the file `path`.
  /// The caller has written the bytes there, and keeps the file. Afterwards the blob can only be
  /// read, with read_at().
  void move_to(std::string path, std::uint64_t offset, std::uint64_t size);

  /// Shows `use` all the bytes in order, a page at a time.
  void for_each_page(const std::function<void(std::string_view)>& use) const;
  /// The same, but leaves the blob empty, and the store's free memory goes back to the system on
  /// the way. What `use` writes to a file can then take its place.
  void drain(const std::function<void(std::string_view)>& use);

  [[nodiscard]] PageStore& store() const { return store_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Whether any of it is in the scratch file.
  [[nodiscard]] bool spilled() const { return !pages_.empty() && !store_.in_memory(highest_page_); }
  /// Whether move_to() has been called.
  [[nodiscard]] bool is_saved() const { return !path_.empty(); }
  [[nodiscard]] bool in_memory() const { return !is_saved() && !spilled(); }

 private:
  /// Stands for a page that isn't written yet, or was discarded.
  static constexpr PageStore::Page kNoPage = UINT32_MAX;

  void free_pages();

  PageStore& store_;
  std::vector<PageStore::Page> pages_;
  /// How many bytes of each page have been discarded. Empty until the first discard().
  std::vector<std::uint32_t> spent_bytes_;
  PageStore::Page highest_page_ = 0;
  std::uint64_t size_ = 0;
  /// Set by move_to().
  std::string path_;
  std::uint64_t file_offset_ = 0;
};

}  // namespace mrmpi
