#include "files/reopener.hpp"

#include <utility>

#include "base/file.hpp"
#include "files/decompress.hpp"
#include "files/transcode.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

class DecompressedFile final : public Stream {
 public:
  DecompressedFile(const std::string& path, Codec codec) {
    const std::shared_ptr<const File> file = open_input(path);
    bytes_ = decompress(read_range(file, 0, file->size(), context_), codec, path, context_);
  }

  std::size_t read(std::span<char> into) override { return bytes_->read(into); }
  std::uint64_t skip(std::uint64_t count) override { return bytes_->skip(count); }

 private:
  ReadContext context_;
  std::unique_ptr<Stream> bytes_;
};

}  // namespace

Reopener::Reopener(const fs::path& root, const std::string& encoding)
    : examiner_(checked_encoding(encoding),
                {nullptr, [this](auto /*name*/, auto /*head*/) { return form_; }}, context_),
      opener_(root, encoding, no_stand_ins_, context_) {}

ReopenedFile Reopener::open(std::string_view name, FileForm form) {
  form_ = form;
  Entry entry = locate(name);
  if (entry.finding == Finding::member) {
    entry = examiner_.examine(entry, opener_.path_of(name), opener_.open_bytes(entry, name));
  }
  if (entry.finding == Finding::binary)
    throw Error(printable(opener_.path_of(name)) + " is binary, and no text");
  return {opener_.open_text(entry, name), entry.size, entry.mtime_ns};
}

Entry Reopener::locate(std::string_view name) {
  std::size_t end = name.find('/');
  std::error_code ignored;
  while (end != name.npos && fs::is_directory(opener_.path_of(name.substr(0, end)), ignored)) {
    end = name.find('/', end + 1);
  }
  const std::string_view disk_name = name.substr(0, end);
  const bool is_member = disk_name != name;
  if (!is_member || !members_ || disk_name != archive_name_) {
    opener_.close();
    const std::shared_ptr<const File> file = opener_.open_file({}, disk_name);
    auto found = examiner_.examine_file(file, entry_for(*file), file->path());
    if (std::holds_alternative<Members>(found) != is_member) {
      fail_on("open", opener_.path_of(name), is_member ? ENOTDIR : EISDIR);
    }
    if (!is_member) return std::get<Entry>(found);
    members_ = std::get<Members>(std::move(found));
    archive_name_ = disk_name;
  }
  Entry entry = members_->document(name.substr(end + 1));
  entry.archive_name_size = static_cast<std::uint16_t>(end);
  return entry;
}

std::unique_ptr<Stream> open_decompressed(const fs::path& path) {
  return std::make_unique<DecompressedFile>(path, format_of(path.native()).codec);
}

std::unique_ptr<Stream> open_raw(const fs::path& path) {
  return std::make_unique<DecompressedFile>(path, Codec::none);
}

}  // namespace mrmpi
