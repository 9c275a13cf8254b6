#include "sinks/shared_files.hpp"

#include "base/file_writer.hpp"
#include "cluster/world.hpp"

namespace mrmpi {

class SharedFiles::Writer final : public ByteSink {
 public:
  Writer(SharedFiles& files, const Extent& extent, std::uint64_t page_owner)
      : files_(files),
        head_({extent.name, extent.offset}, ""),
        head_bytes_(-extent.offset % kPageBytes),
        page_owner_(page_owner),
        rest_(File(files.folder_ / extent.name, O_WRONLY), extent.offset + head_bytes_) {}

  void write(std::string_view bytes) override {
    const std::string_view held = bytes.substr(0, head_bytes_ - head_.second.size());
    head_.second += held;
    rest_.write(bytes.substr(held.size()));
  }

  void finish() override {
    rest_.finish();
    if (!head_.second.empty()) files_.heads_[page_owner_].push_back(std::move(head_));
  }

 private:
  SharedFiles& files_;
  std::pair<Extent, std::string> head_;
  std::uint64_t head_bytes_;
  std::uint64_t page_owner_;
  FileWriter rest_;
};

SharedFiles::SharedFiles(World& world, std::filesystem::path folder)
    : world_(world), folder_(std::move(folder)), heads_(world.size()) {}

std::unique_ptr<ByteSink> SharedFiles::open(Extent& extent, std::span<const Range> earlier) {
  extent.offset = 0;
  std::uint64_t page_owner = 0;
  for (const Range& range : earlier) {
    const std::uint64_t next_page = (extent.offset + kPageBytes - 1) / kPageBytes * kPageBytes;
    extent.offset += range.size;
    if (next_page < extent.offset) page_owner = range.rank;
  }
  await_name(folder_ / extent.name, [this] { world_.poll(); });
  return std::make_unique<Writer>(*this, extent, page_owner);
}

void SharedFiles::finish() {
  std::vector<std::string> messages;
  messages.reserve(heads_.size());
  for (auto& heads : heads_) messages.push_back(pack(std::exchange(heads, {})));
  messages = world_.all_to_all(messages);
  world_.together([&] {
    std::map<std::string, File> files;
    for (const std::string& message : messages) {
      for (const auto& [extent, bytes] : unpack<decltype(heads_)::value_type>(message)) {
        files.try_emplace(extent.name, folder_ / extent.name, O_WRONLY)
            .first->second.write_at(extent.offset, bytes);
      }
    }
    for (auto& [name, file] : files) file.sync_and_close();
  });
}

}  // namespace mrmpi
