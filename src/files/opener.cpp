#include "files/opener.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <array>
#include <utility>

#include "base/file.hpp"
#include "base/hash.hpp"
#include "files/decompress.hpp"
#include "files/transcode.hpp"
#include "files/zip.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace {

struct stat status_of(const File& file) {
  struct stat status {};
  if (fstat(file.descriptor(), &status) != 0) fail_on("examine", file.path());
  return status;
}

std::int64_t nanoseconds(timespec time) {
  // Unsigned, so that a date beyond the year 2262 wraps around.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 +
                                   static_cast<std::uint64_t>(time.tv_nsec));
}

std::uint32_t hash_of_change(const struct stat& status) {
  return static_cast<std::uint32_t>(hash_bytes({}, nanoseconds(status.st_ctim) + status.st_size));
}

/// A hash of some samples of the file's first `size` bytes, from its start to its end.
std::uint32_t hash_of_samples(const File& file, std::uint64_t size) {
  std::array<char, kKiB> bytes{};
  const std::size_t count = std::min(size, bytes.size());
  const std::uint64_t steps = size <= count ? 0 : size < 256 * kKiB ? 1 : 9;
  std::uint64_t hash = size;
  for (std::uint64_t step = 0; step <= steps; ++step) {
    const std::uint64_t offset = step == 0 ? 0 : (size - count) * step / steps;
    hash = hash_bytes({bytes.data(), file.read_at(offset, {bytes.data(), count})}, hash);
  }
  return static_cast<std::uint32_t>(hash);
}

}  // namespace

Entry entry_for(const File& file) {
  const struct stat status = status_of(file);
  if (!S_ISREG(status.st_mode)) refuse_special_file(file.path());
  const auto size = static_cast<std::uint64_t>(status.st_size);
  return {.size = size,
          .mtime_ns = nanoseconds(status.st_mtim),
          .extracted_size = size,
          .version = {hash_of_change(status), hash_of_samples(file, size)}};
}

void refuse_special_file(std::string_view path) {
  throw Error(printable(path) +
              " is a pipe, socket or device. A pipe is read only if it is itself an INPUT; leave "
              "this out with --exclude");
}

void Opener::check_unchanged(const Entry& entry) const {
  if (entry.stand_in != 0) return;
  const struct stat status = status_of(*file_);
  if (hash_of_change(status) == entry.version.changed) return;
  const auto size = static_cast<std::uint64_t>(status.st_size);
  const std::uint64_t listed = entry.container == Container::none ? entry.size : size;
  if ((size > listed || nanoseconds(status.st_mtim) == entry.mtime_ns) &&
      hash_of_samples(*file_, listed) == entry.version.samples) {
    return;
  }
  throw Error(
      fmt::format("{} {} while the job ran; run it again once nothing is changing the input",
                  printable(file_->path()), size < listed ? "shrank" : "changed"));
}

Opener::Opener(std::string root, std::string encoding, const StandIns& stand_ins,
               ReadContext& context)
    : root_(std::move(root)),
      encoding_(std::move(encoding)),
      stand_ins_(stand_ins),
      context_(context) {}

std::shared_ptr<const File> Opener::open_file(const Entry& entry, std::string_view name) {
  if (file_ && entry.disk_name(name) == disk_name_) return file_;
  close();
  disk_name_ = entry.disk_name(name);
  if ((entry.stand_in & Entry::kPiped) == 0) return file_ = open_input(path_of(disk_name_));
  await_name(stand_ins_.spool_of(disk_name_), context_.poll);
  return file_ = open_input(stand_ins_.spool_of(disk_name_));
}

std::unique_ptr<Stream> Opener::open_bytes(const Entry& entry, std::string_view name) {
  if ((entry.stand_in & Entry::kUnpacked) != 0) {
    return stand_ins_.read(*stand_ins_.find(entry.disk_name(name)), nullptr, entry.offset,
                           entry.size, context_);
  }
  open_file(entry, name);
  check_unchanged(entry);
  if (entry.container == Container::zip) {
    return open_zip_member(file_, entry, path_of(name), context_);
  }
  if (!entry.in_compressed_tar()) return read_range(file_, entry.offset, entry.size, context_);
  if (!tar_) {
    tar_.emplace(file_->path(), [this, packing = entry.packing] {
      return decompress(read_range(file_, 0, file_->size(), context_), packing, file_->path(),
                        context_);
    });
  }
  return tar_->open_member(entry.offset, entry.size);
}

std::unique_ptr<Stream> Opener::open_text(const Entry& entry, std::string_view name) {
  const std::string path = path_of(name);
  std::unique_ptr<Stream> bytes = open_bytes(entry, name);
  if (const Unpacked* text = stand_ins_.find(name))
    return stand_ins_.read(*text, file_, 0, text->size, context_);
  return transcode(decompress(std::move(bytes), entry.codec, path, context_), entry.charset,
                   encoding_, path);
}

void Opener::close() {
  tar_.reset();
  file_.reset();
}

std::string Opener::path_of(std::string_view name) const {
  std::string path = root_;
  if (!name.empty() && !path.ends_with('/')) path += '/';
  return path.append(name);
}

std::shared_ptr<const File> open_input(const std::string& path) {
  return std::make_shared<const File>(path, O_RDONLY | O_NONBLOCK);
}

}  // namespace mrmpi
