#include "base/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "base/process_identity.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/padded.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

File::File(const fs::path& path, int flags, unsigned mode)
    : descriptor_(::open(path.c_str(), flags | O_CLOEXEC, mode)), path_(path) {
  if (descriptor_ < 0) fail_on((flags & O_CREAT) != 0 ? "create" : "open", path_);
}

File File::open(const fs::path& path) { return {path, O_RDONLY}; }

File File::create(const fs::path& path) {
  unlink(path.c_str());
  return {path, O_WRONLY | O_CREAT | O_EXCL};
}

std::optional<File> File::create_if_absent(const fs::path& path) {
  File file;
  file.path_ = path;
  file.descriptor_ = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file.descriptor_ >= 0) return file;
  if (errno != EEXIST && errno != ENOENT) fail_on("create", file.path_);
  return std::nullopt;
}

File File::create_unnamed(const fs::path& folder) {
  File file;
  file.path_ = "a spill file in " + folder.string();
  std::string name = folder / ".mrmpi-spill-XXXXXX";
  file.descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (file.descriptor_ < 0 || unlink(name.c_str()) != 0) fail_on("create", file.path_);
  return file;
}

File File::create_in_memory() {
  File file;
  file.path_ = "a file in memory";
  file.descriptor_ = memfd_create("mrmpi", MFD_CLOEXEC);
  if (file.descriptor_ < 0) fail_on("create", file.path_);
  return file;
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> into) const {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t count =
        pread(descriptor_, &into[done], into.size() - done, static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail_on("read", path_);
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return done;
}

void File::read_exactly(std::uint64_t offset, std::span<char> into) const {
  if (read_at(offset, into) != into.size()) throw Error(printable(path_) + " ends too early");
}

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno != EINTR) fail_on("write", path_);
    if (count > 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
      offset += static_cast<std::uint64_t>(count);
    }
  }
}

void File::resize(std::uint64_t size) const {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail_on("write", path_);
}

void File::sync_and_close() {
  if (fsync(descriptor_) != 0) fail_on("sync", path_);
  close();
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_on("close", path_);
}

std::uint64_t File::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail_on("examine", path_);
  return static_cast<std::uint64_t>(status.st_size);
}

std::string read_file(const fs::path& path) {
  const File file = File::open(path);
  std::string bytes(file.size(), '\0');
  file.read_exactly(0, bytes);
  return bytes;
}

void write_file(const fs::path& path, const std::function<void(const File&)>& fill) {
  const std::string draft = path.string() + ".draft";
  File file = File::create(draft);
  try {
    fill(file);
    file.sync_and_close();
    move_file(draft, path);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

void write_file(const fs::path& path, std::string_view bytes) {
  write_file(path, [&](const File& file) { file.write_at(0, bytes); });
}

void write_sealed_file(const fs::path& path, std::string bytes) {
  const std::uint64_t hash = hash_bytes(bytes);
  write_file(path, bytes.append(reinterpret_cast<const char*>(&hash), sizeof hash));
}

std::optional<std::string> read_sealed_file(const fs::path& path) {
  std::string bytes = read_file(path);
  if (bytes.size() < sizeof(std::uint64_t)) return std::nullopt;
  const auto hash = load<std::uint64_t>(&bytes[bytes.size() - sizeof(std::uint64_t)]);
  bytes.resize(bytes.size() - sizeof hash);
  return hash == hash_bytes(bytes) ? std::optional(std::move(bytes)) : std::nullopt;
}

std::uint32_t checksum_range(const File& file, std::uint64_t offset, std::uint64_t size,
                             const std::function<void()>& poll) {
  std::vector<char> buffer(std::min(size, 256 * kKiB));
  std::uint32_t sum = 0;
  while (const std::size_t count =
             file.read_at(offset, {buffer.data(), std::min(size, buffer.size())})) {
    sum = checksum({buffer.data(), count}, sum);
    poll();
    offset += count;
    size -= count;
  }
  return sum;
}

std::uint64_t hash_file(const fs::path& path) {
  const File file = File::open(path);
  return file.size() << 32U | checksum_range(file, 0, UINT64_MAX, [] {});
}

Names names_in(const fs::path& folder) {
  Names names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    names.push_back(entry.path().filename());
  }
  if (error) fail_on("list", folder.native(), error.value());
  std::sort(names.begin(), names.end());
  return names;
}

void await_name(const fs::path& path, const std::function<void()>& poll) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 90s;
  for (std::error_code stale; !fs::exists(path, stale); std::this_thread::sleep_for(50ms)) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw Error(
          fmt::format("{} can't see {}; OUTPUT must be on a file system that all hosts share",
                      this_process().host, printable(path.native())));
    }
    poll();
    // Opening a folder makes NFS look for changes in it.
    for (fs::path above = path; above.has_relative_path();) {
      const fs::directory_iterator opened(above = above.parent_path(), stale);
    }
  }
}

void make_folder(const fs::path& folder) {
  if (mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) fail_on("create", folder.native());
}

void make_folders(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail_on("create", folder.native(), error.value());
}

void remove_tree(const fs::path& path) {  // NOLINT(misc-no-recursion)
  if (unlink(path.c_str()) == 0 || errno == ENOENT) return;
  if (errno != EISDIR) fail_on("remove", path.native());
  chmod(path.c_str(), S_IRWXU);
  for (const std::string& name : names_in(path)) remove_tree(path / name);
  if (rmdir(path.c_str()) != 0) fail_on("remove", path.native());
}

void move_file(const fs::path& from, const fs::path& to) {
  if (rename(from.c_str(), to.c_str()) != 0) fail_on("rename", from.native());
}

void sync_folder(const fs::path& folder) {
  const File file(folder, O_RDONLY | O_DIRECTORY);
  // Some network file systems have nothing to sync in a folder, and say so with EINVAL.
  if (fsync(file.descriptor()) != 0 && errno != EINVAL) fail_on("sync", folder.native());
}

std::uint64_t raise_open_file_limit() {
  rlimit files = {};
  getrlimit(RLIMIT_NOFILE, &files);
  const rlimit raised = {files.rlim_max, files.rlim_max};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) files = raised;
  return files.rlim_cur;
}

}  // namespace mrmpi
