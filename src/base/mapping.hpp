#pragma once

#include <filesystem>
#include <memory_resource>
#include <string>
#include <string_view>

#include "base/file.hpp"

namespace mrmpi {

/// A file's bytes as memory. It holds no descriptor. If the file shrinks or its disk fails, reading
/// them ends the program with a message.
class Mapping {
 public:
  explicit Mapping(const File& file);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  [[nodiscard]] std::string_view bytes() const { return {data_, size_}; }
  [[nodiscard]] const std::string& path() const { return path_; }
  /// Takes the pages that have been read out of the process's RSS. They can still be read.
  void release() const;

 private:
  std::string path_;
  std::size_t size_;
  char* data_ = nullptr;
};

/// Memory whose large blocks are nameless files in a folder, so that they can outgrow RAM.
class ScratchMemory final : public std::pmr::memory_resource {
 public:
  explicit ScratchMemory(std::filesystem::path folder) : folder_(std::move(folder)) {}

 private:
  void* do_allocate(std::size_t size, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  std::filesystem::path folder_;
};

}  // namespace mrmpi
