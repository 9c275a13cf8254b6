#include "sinks/earlier_result.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <regex>

#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"
#include "result/manifest.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

constexpr const char* kAcl = "system.posix_acl_access";
/// Parsing a manifest takes up to this many times its size.
constexpr std::uint64_t kManifestCost = 12;

bool mentions(const fs::path& path, std::string_view text) {
  return fs::is_regular_file(path) && read_file(path).find(text) != std::string::npos;
}

/// The files of the result in `output`: those that its manifest lists, or if that is damaged, those
/// that are named as a result's files are.
Names files_of_result(const fs::path& output) {
  Names files;
  try {
    for (const auto& [name, size] : read_manifest(output).files) files.push_back(name);
    files.emplace_back(Manifest::kName);
  } catch (const Error&) {
    const std::regex ours(
        R"(part-([rm]-)?\d{5,}(\.(gz|zst|bz2|deflate|h5|idx))?|result\.h5|)"
        R"(_meta/(result\.json|report\.(json|html)|documents(\.idx)?|[-\w]+\.blocks|link-\w{16}/note))");
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(output, fs::directory_options::skip_permission_denied)) {
      const std::string name = entry.path().lexically_relative(output);
      if (entry.is_regular_file() && std::regex_match(name, ours)) files.push_back(name);
    }
  }
  for (const std::string derived : kDerivedFiles) {
    for (const std::string& name : {derived, derived + kDraftExtension}) {
      if (fs::exists(output / name)) files.push_back(name);
    }
  }
  return files;
}

[[noreturn]] void refuse(const fs::path& path, std::string_view why) {
  throw Error(fmt::format("--overwrite can't replace {}: {}; the earlier result is as it was",
                          printable(path.native()), why));
}

}  // namespace

bool EarlierResult::is_in(const fs::path& output) {
  return mentions(output / Manifest::kName, "\"key_order\"") ||
         mentions(output / kReportFile, "\"mrmpi_version\"");
}

EarlierResult::EarlierResult(const fs::path& output, std::uint64_t memory_bytes) {
  std::error_code absent;
  const std::uint64_t needed = kManifestCost * fs::file_size(output / Manifest::kName, absent);
  if (!absent && needed > memory_bytes) {
    refuse(output, "listing its files takes --memory " + format_memory_option(needed));
  }
  files_ = files_of_result(output);
  std::ranges::sort(files_);
  const fs::path real = fs::canonical(output);
  examine(real, kSuccessFile);
  for (const std::string& name : files_) examine(real, name);
}

void EarlierResult::examine(const fs::path& output, const std::string& name) {
  const fs::path path = output / name;
  const fs::path folder = path.parent_path();
  // A manifest is a file like any other, and must not send us outside the result.
  if (fs::path(name).is_absolute() || name.starts_with(kTemporaryFolder) ||
      fs::weakly_canonical(folder) != folder) {
    refuse(path, "it lies behind a link, or outside the result");
  }
  struct statx file {};
  if (statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, &file) != 0) {
    if (errno != ENOENT) fail_on("examine", path.native());
    return;
  }
  struct stat above {};
  if (stat(folder.c_str(), &above) != 0) fail_on("examine", folder.native());

  const uid_t user = geteuid();
  const bool is_kept_for_owner =
      (above.st_mode & S_ISVTX) != 0 && user != 0 && user != above.st_uid && user != file.stx_uid;
  if (S_ISDIR(file.stx_mode)) refuse(path, "a folder has taken the place of that file");
  if (is_kept_for_owner || faccessat(AT_FDCWD, folder.c_str(), W_OK | X_OK, AT_EACCESS) != 0) {
    refuse(path, "you may not remove it; ask its owner, or choose another OUTPUT");
  }
  if ((file.stx_mode & 0222U) == 0 ||
      (file.stx_attributes & (STATX_ATTR_IMMUTABLE | STATX_ATTR_APPEND)) != 0) {
    refuse(path, "it is write-protected");
  }
  const auto is_derived = [&](const char* derived) { return name.starts_with(derived); };
  if (name == kSuccessFile || std::ranges::any_of(kDerivedFiles, is_derived)) return;

  std::string acl(4 * kKiB, '\0');
  acl.resize(static_cast<std::size_t>(
      std::max<ssize_t>(lgetxattr(path.c_str(), kAcl, acl.data(), acl.size()), 0)));
  mode_ &= file.stx_mode;
  if (group_ && acl != acl_) mode_ &= 0700U;
  if (group_ && *group_ != file.stx_gid && (mode_ & S_IROTH) == 0) mode_ &= 0700U;
  group_ = file.stx_gid;
  acl_ = acl;
}

void EarlierResult::pass_on_privacy(const fs::path& file) const {
  if (!is_private()) return;
  const char* path = file.c_str();
  struct stat status {};
  if (stat(path, &status) != 0) fail_on("examine", path);
  removexattr(path, kAcl);
  const bool has_same_readers =
      chown(path, static_cast<uid_t>(-1), group_.value()) == 0 &&
      (acl_.empty() || setxattr(path, kAcl, acl_.data(), acl_.size(), 0) == 0);
  if (chmod(path, status.st_mode & (0700U | (has_same_readers ? mode_ : 0))) != 0) {
    fail_on("set the permissions of", path);
  }
}

}  // namespace mrmpi
