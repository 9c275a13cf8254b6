#include "sources/selection.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "files/stream.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

/// Absolute, without "." or ".." or a final slash. Links stay, except where ".." leaves one.
fs::path tidy(const fs::path& path) {
  fs::path result;
  for (const fs::path& part : fs::absolute(path)) {
    if (part == "..") {
      std::error_code error;
      result = fs::canonical(result / part, error);
      if (error) fail_on("read", path.native(), error.value());
    } else if (part != "." && !part.empty()) {
      result /= part;
    }
  }
  return result;
}

/// The deepest folder that holds `path`, and `folder` unless that is empty.
fs::path common_folder(fs::path folder, const fs::path& path) {
  if (folder.empty()) return path;
  while (!is_within(path, folder)) folder = folder.parent_path();
  return folder;
}

using Use = std::function<void(const std::string&)>;

bool is_glob(const std::string& input) {
  std::error_code ignored;
  return input.find_first_of("*?[{") != std::string::npos &&
         !fs::exists(fs::symlink_status(input, ignored));
}

/// Calls use(pattern) for each way of choosing among the braces of `pattern`.
void expand_braces(const std::string& pattern, const Use& use) {  // NOLINT(misc-no-recursion)
  std::vector<std::size_t> marks;  // The first "{", its commas, and its "}".
  int depth = 0;
  for (std::size_t at = 0; at < pattern.size() && (marks.empty() || depth > 0); ++at) {
    const char byte = pattern[at];
    if (byte == '\\') ++at;
    if ((byte == '{' && ++depth == 1) || (byte == ',' && depth == 1) ||
        (byte == '}' && depth > 0 && --depth == 0)) {
      marks.push_back(at);
    }
  }
  if (marks.empty() || depth > 0) return use(pattern);
  for (std::size_t i = 0; i + 1 < marks.size(); ++i) {
    expand_braces(pattern.substr(0, marks[0]) +
                      pattern.substr(marks[i] + 1, marks[i + 1] - marks[i] - 1) +
                      pattern.substr(marks.back() + 1),
                  use);
  }
}

/// Finds a glob's matches one by one, where glob(3) would hold them all.
struct Glob {
  /// `rest` is what must follow `path`, which the filter has admitted.
  void match(const fs::path& path, std::string_view rest) const {  // NOLINT(misc-no-recursion)
    std::error_code error;
    if (fs::equivalent(path, output, error)) return;
    if (rest.empty()) return use(tidy(path));
    const std::string part(rest.substr(0, rest.find('/')));
    const bool needs_folder = part.size() < rest.size();
    const auto follow = [&](const std::string& name) {
      const fs::path next = path / name;
      std::error_code absent;
      if (needs_folder ? !fs::is_directory(next, absent)
                       : !fs::exists(fs::symlink_status(next, absent))) {
        return;
      }
      if (filter.admits(next, /*spelled_out=*/part.find_first_of("*?[") != 0)) {
        match(next, rest.substr(std::min(part.size() + 1, rest.size())));
      }
    };
    if (part.find_first_of("*?[\\") == std::string::npos) return follow(part);
    for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
      const std::string name = entry.path().filename();
      if (fnmatch(part.c_str(), name.c_str(), 0) == 0) follow(name);
    }
    if (error && error != std::errc::no_such_file_or_directory) {
      fail_on("read the folder", path.native(), error.value());
    }
  }

  const fs::path& output;
  NameFilter& filter;
  const Use& use;
};

}  // namespace

NameFilter::NameFilter(const InputOptions& options) : read_hidden_(options.hidden) {
  for (const std::string& typed : options.exclude) {
    std::string pattern = fs::path(typed).lexically_normal();
    if (pattern.ends_with('/')) pattern.pop_back();
    patterns_.push_back(pattern);
  }
}

bool NameFilter::admits(const std::string& path, bool spelled_out) {
  if (is_excluded(path)) return false;
  const char first = path[path.rfind('/') + 1];
  if (read_hidden_ || spelled_out || (first != '.' && first != '_')) return true;
  ++hidden_count_;
  return false;
}

/// A pattern is tried on the whole path and on what follows each slash.
bool NameFilter::is_excluded(const std::string& path) const {
  for (const std::string& pattern : patterns_) {
    std::size_t start = 0;
    do {
      if (fnmatch(pattern.c_str(), &path[start], FNM_PATHNAME) == 0) return true;
      start = path.find('/', start) + 1;
    } while (start != 0);
  }
  return false;
}

fs::path expand_inputs(const InputOptions& options, NameFilter& filter, EntryQueue& pending,
                       std::vector<PipedInput>& pipes) {
  // Names are relative to a folder that is known only at the end.
  EntryQueue paths(64 * kKiB);
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  fs::path root;
  const Use add = [&](const std::string& path) {
    std::error_code ignored;
    if (count++ == 0)
      root = fs::is_directory(path, ignored) ? fs::path(path) : fs::path(path).parent_path();
    root = common_folder(root, path);
    bytes += FileTable::bytes_for(1, path.size());
    if (bytes <= options.memory_bytes / 2) paths.push({.finding = Finding::given}, path);
  };

  std::set<std::string> named;
  std::set<std::string> piped;
  for (const std::string& input : options.paths) {
    if (input.empty()) throw UsageError("an INPUT is empty; name a file, a folder or a glob");
    std::error_code absent;
    if (input == kStandardInput || fs::is_fifo(input, absent)) {
      if (options.must_last || options.copies.empty()) {
        throw UsageError(
            fmt::format("{} is a pipe, which a continued run couldn't read again; save its text in "
                        "a file, or leave out --checkpoint",
                        printable(input)));
      }
      if (std::ranges::count(options.read_before, input) > 0) {
        throw UsageError(fmt::format("{} is a pipe, and two steps read it; save its text in a file",
                                     printable(input)));
      }
      piped.insert(input == kStandardInput || input == "/dev/stdin" ? kStandardInput : tidy(input));
      continue;
    }
    if (!is_glob(input)) {
      if (named.insert(tidy(input)).second || options.keeps_repeats) add(tidy(input));
      continue;
    }
    const std::uint64_t before = count;
    // The folders before the first wildcard are the user's own choice, and aren't filtered.
    const std::size_t fixed = input.rfind('/', input.find_first_of("*?[{\\")) + 1;
    expand_braces(input.substr(fixed), [&](const std::string& rest) {
      const bool is_absolute = fixed == 0 && rest.starts_with('/');
      Glob{options.output, filter, add}.match(
          is_absolute ? "/" : fs::current_path() / input.substr(0, fixed),
          rest.substr(is_absolute ? 1 : 0));
    });
    if (count == before) {
      throw Error(fmt::format("no input matches {}; check the pattern, --exclude and --hidden",
                              printable(input)));
    }
  }
  for (const fs::path path : piped) {
    if (path != kStandardInput) root = common_folder(root, path.parent_path());
  }
  for (const fs::path& folder : options.roots) root = common_folder(root, folder);
  if (root.empty() && piped.empty())
    throw UsageError("there is no INPUT; name a file, a folder or a glob");
  if (root.empty()) root = fs::current_path();
  const ReadContext needs = {.memory_bytes = options.memory_bytes, .table_bytes = bytes};
  if (!needs.fits()) needs.refuse_memory(fmt::format("the table of {} input files", count));

  const std::size_t prefix = (root / "").native().size();
  while (paths.bytes() > 0) {
    for_each_entry(paths.pop_batch(), [&](const Entry& entry, std::string_view path) {
      pending.push(entry, path.substr(std::min(prefix, path.size())));
    });
  }
  for (const std::string& path : piped) {
    const std::string name = path == kStandardInput ? path : path.substr(prefix);
    if (path == kStandardInput && count > 0 && fs::exists(root / name)) {
      throw UsageError(fmt::format("standard input would have the name of {}; rename that",
                                   printable((root / name).native())));
    }
    pending.push({.finding = Finding::regular_file, .stand_in = Entry::kPiped}, name);
    pipes.push_back({path, StandIns{options.copies}.spool_of(name)});
  }
  return root;
}

void check_named_inputs(std::span<const std::string> inputs) {
  for (const std::string& input : inputs) {
    if (input != kStandardInput && !is_glob(input) && access(input.c_str(), R_OK) != 0) {
      fail_on("read", input);
    }
  }
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

}  // namespace mrmpi
