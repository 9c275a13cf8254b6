#include "sources/walker.hpp"

#include <dirent.h>
#include <fmt/format.h>

#include <filesystem>
#include <memory>
#include <utility>

#include "base/result_names.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

/// Folders that each link twice to the next make more names than could ever be listed.
constexpr unsigned kMostWaysToLink = 1000;

/// A smaller compressed tar is sooner decoded twice than copied.
constexpr std::uint64_t kLargeArchiveBytes = 256 * kKiB;

/// Whether a link to a folder leads to or above any folder on the way to the link.
bool leads_to_ancestor(const fs::path& link) {
  const fs::path target = fs::canonical(link);
  for (fs::path above = link; above.has_relative_path();) {
    above = above.parent_path();
    if (is_within(fs::canonical(above), target)) return true;
  }
  return false;
}

}  // namespace

Walker::Walker(const InputOptions& options, const std::string& root, const StandIns& stand_ins,
               NameFilter& filter, ReadContext& context, Report report)
    : stand_ins_(stand_ins),
      filter_(filter),
      context_(context),
      report_(std::move(report)),
      examiner_(options.encoding, options.questions, context),
      opener_(root, options.encoding, stand_ins, context),
      reads_subfolders_(options.reads_subfolders) {
  if (struct stat status{}; stat(options.output.c_str(), &status) == 0) output_ = status;
}

void Walker::visit(const Entry& entry, std::string_view name) {
  context_.poll();
  const std::string path = opener_.path_of(name);
  if (entry.finding == Finding::regular_file || entry.finding == Finding::large_archive) {
    visit_file(entry, name, path);
  } else if (entry.finding == Finding::member) {
    report_(examiner_.examine(entry, path, opener_.open_bytes(entry, name)), name);
  } else {
    visit_unknown(entry.finding, name, path);
  }
}

void Walker::visit_unknown(Finding finding, std::string_view name, const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) fail_on("read", path);
  const bool is_link = S_ISLNK(status.st_mode);
  const std::pair link(status.st_dev, status.st_ino);
  if (is_link && stat(path.c_str(), &status) != 0) fail_on("follow the link", path);

  if (S_ISREG(status.st_mode)) {
    visit_file({}, name, path);
  } else if (S_ISDIR(status.st_mode)) {
    const bool is_output =
        output_ && output_->st_dev == status.st_dev && output_->st_ino == status.st_ino;
    if (finding == Finding::met &&
        (is_output || !reads_subfolders_ || (is_link && leads_to_ancestor(path)))) {
      return;
    }
    if (is_link && ++followed_links_[link] > kMostWaysToLink) {
      throw Error(fmt::format(
          "{} is reached through too many links to folders; leave some out with --exclude",
          printable(path)));
    }
    visit_folder(name, path);
  } else {
    refuse_special_file(path);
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

void Walker::visit_file(const Entry& found, std::string_view name, const std::string& path) {
  if (const Unpacked* tar = stand_ins_.find(name)) {
    Entry archive = found;
    archive.stand_in |= Entry::kUnpacked;
    archive.packing = std::exchange(archive.codec, Codec::none);
    return report_members(
        examiner_.examine_tar(archive, path,
                              *stand_ins_.read(*tar, nullptr, 0, tar->size, context_)),
        name, path);
  }
  opener_.close();
  const std::shared_ptr<const File> file = opener_.open_file(found, name);
  Entry entry = entry_for(*file);
  entry.stand_in = found.stand_in;
  const std::variant<Entry, Members> examined = examiner_.examine_file(
      file, entry, path, found.finding == Finding::large_archive ? UINT64_MAX : kLargeArchiveBytes);
  if (const auto* document = std::get_if<Entry>(&examined)) return report_(*document, name);
  report_members(std::get<Members>(examined), name, path);
}

void Walker::report_members(const Members& members, std::string_view name,
                            const std::string& path) {
  members.for_each_document(
      [&](std::string_view member) {
        context_.poll();
        return filter_.admits((path + '/').append(member));
      },
      [&](Entry entry, std::string_view member) {
        const std::string folder(member.substr(0, member.rfind('/') + 1));
        entry.may_be_in_result = members.is_folder(folder + kMetaFolder);
        entry.archive_name_size = static_cast<std::uint16_t>(name.size());
        report_(entry, std::string(name).append("/").append(member));
      });
}

}  // namespace mrmpi
