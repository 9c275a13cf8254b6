#include "mrmpi/input/walker.hpp"

#include <dirent.h>
#include <fcntl.h>

#include <filesystem>
#include <memory>
#include <utility>

#include "mrmpi/base/error.hpp"
#include "mrmpi/base/file.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

/// Whether a link to a folder leads to or above any folder on the way to the link.
bool leads_to_ancestor(const fs::path& link) {
  const fs::path target = fs::canonical(link);
  for (fs::path above = link; above.has_relative_path();) {
    above = above.parent_path();
    if (is_within(fs::canonical(above), target)) return true;
  }
  return false;
}

[[noreturn]] void refuse_special(std::string_view path) {
  throw Error(printable(path) +
              " is a pipe, socket or device, which ranks can't share; save its text in a file, or "
              "leave it out with --exclude");
}

}  // namespace

Walker::Walker(const InputOptions& options, const std::string& root, NameFilter& filter,
               ReadContext& context, Report report)
    : options_(options),
      filter_(filter),
      context_(context),
      report_(std::move(report)),
      opener_(root, options.encoding, context) {
  if (struct stat status{}; stat(options.output.c_str(), &status) == 0) output_ = status;
}

void Walker::visit(Entry entry, std::string_view name) {
  context_.poll();
  const std::string path = opener_.path_of(name);
  if (entry.finding == Finding::regular_file) {
    visit_file(name, path);
  } else {
    visit_unknown(entry.finding, name, path);
  }
}

void Walker::visit_unknown(Finding finding, std::string_view name, const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) fail_on("read", path);
  const bool is_link = S_ISLNK(status.st_mode);
  if (is_link && stat(path.c_str(), &status) != 0) fail_on("follow the link", path);

  if (S_ISREG(status.st_mode)) {
    visit_file(name, path);
  } else if (S_ISDIR(status.st_mode)) {
    const bool is_output =
        output_ && output_->st_dev == status.st_dev && output_->st_ino == status.st_ino;
    if (finding == Finding::met && (is_output || (is_link && leads_to_ancestor(path)))) return;
    visit_folder(name, path);
  } else {
    refuse_special(path);
  }
}

void Walker::visit_folder(std::string_view name, const std::string& path) {
  // Not directory_iterator: where the type is unknown it would stat here, on one rank.
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (!folder) fail_on("read the folder", path);
  const std::string prefix = name.empty() ? "" : std::string(name) + '/';
  while (true) {
    errno = 0;
    const dirent* child = readdir(folder.get());  // NOLINT(concurrency-mt-unsafe): our own DIR
    if (child == nullptr) break;
    const std::string_view base = &child->d_name[0];
    const std::string child_name = prefix + base.data();
    if (base == "." || base == ".." || !filter_.admits(opener_.path_of(child_name))) continue;
    report_({.finding = child->d_type == DT_REG ? Finding::regular_file : Finding::met},
            child_name);
    context_.poll();
  }
  if (errno != 0) fail_on("read the folder", path);
}

void Walker::visit_file(std::string_view name, const std::string& path) {
  // O_NONBLOCK, lest a pipe has taken the file's place.
  const auto file = std::make_shared<File>(path, O_RDONLY | O_NONBLOCK);
  struct stat status {};
  if (fstat(file->descriptor(), &status) != 0) fail_on("examine", path);
  if (!S_ISREG(status.st_mode)) refuse_special(path);
  Entry entry{.size = static_cast<std::uint64_t>(status.st_size),
              .mtime_ns = status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec,
              .finding = Finding::examined};
  entry.extracted_size = entry.size;
  const std::string head = read_range(file, 0, entry.size, context_)->take(4096);
  check_signature(path, {}, head);
  entry.has_bom = head.starts_with(kUtf8Bom);
  entry.keep_whole = options_.keep_whole && options_.keep_whole(head.substr(entry.has_bom ? 3 : 0));
  report_(entry, name);
}

}  // namespace mrmpi
