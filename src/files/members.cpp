#include "files/members.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace {

/// As in Linux: a longer chain of links is taken for a loop.
constexpr int kMostLinks = 40;
/// Links to folders can multiply a few members into any number of names.
constexpr std::uint64_t kMostLinkedNames = 1'000'000;

constexpr std::string_view kDangling = "is a link to something that the archive doesn't hold";

std::string_view take_part(std::string_view& path) {
  const std::string_view part = path.substr(0, path.find('/'));
  path.remove_prefix(std::min(part.size() + 1, path.size()));
  return part;
}

std::string parent_of(std::string_view name) {
  const std::size_t slash = name.rfind('/');
  return std::string(name.substr(0, slash == std::string_view::npos ? 0 : slash));
}

/// What the names below `folder` start with.
std::string prefix_of(const std::string& folder) { return folder.empty() ? "" : folder + '/'; }

/// Drops what tar does: a leading slash, "." and everything up to the last "..".
std::string confined(std::string_view path) {
  std::string name;
  while (!path.empty()) {
    const std::string_view part = take_part(path);
    if (part == "..") {
      name.clear();
    } else if (!part.empty() && part != ".") {
      name.append(name.empty() ? "" : "/").append(part);
    }
  }
  return name;
}

}  // namespace

struct Members::Walk {
  /// Asks about each step from `name[from]` on. Names come sorted, so a folder is refused once.
  bool admits_path(std::string_view name, std::size_t from) {
    if (!refused_prefix.empty() && name.starts_with(refused_prefix)) return false;
    for (std::size_t slash = from; (slash = name.find('/', slash + 1)) != name.npos;) {
      if (admits(name.substr(0, slash))) continue;
      refused_prefix = name.substr(0, slash + 1);
      return false;
    }
    return admits(name);
  }

  const Admits& admits;
  const Report& report;
  std::string refused_prefix{};
  /// The links that led to the folder being walked.
  std::vector<std::string_view> links{};
  std::uint64_t linked_names = 0;
};

void Members::add(MemberKind kind, Entry entry, std::string_view name, std::string_view detail) {
  const std::string tidy = confined(name);
  if (tidy.empty() && kind == MemberKind::folder) return;
  if (tidy.empty()) refuse(name, "is a member without a name");
  if (std::max(tidy.size(), detail.size()) > UINT16_MAX || text_.size() > UINT32_MAX) {
    refuse(name, "has too long a name or link");
  }
  entry.name_start = static_cast<std::uint32_t>(text_.size());
  entry.name_size = static_cast<std::uint16_t>(tidy.size());
  const ReadContext needs = {.memory_bytes = memory_bytes_,
                             .table_bytes = members_.size() * sizeof(Member) + 2 * text_.size()};
  if (!needs.fits()) {
    needs.refuse_memory(fmt::format("listing the first {} members of {}", members_.size(),
                                    printable(archive_path_)));
  }
  text_.append(tidy).append(detail);
  members_.push_back({entry, static_cast<std::uint16_t>(detail.size()), kind});
}

void Members::seal() {
  std::ranges::sort(members_, {}, [&](const Member& member) {
    return std::pair(name_of(member), member.entry.offset);
  });
}

void Members::for_each_document(const Admits& admits, const Report& report) const {
  Walk state{admits, report};
  walk("", "", state);
}

Entry Members::document(std::string_view name) const {
  int links_left = kMostLinks;
  const std::optional<std::string> real = resolve("", name, links_left);
  const Member* member = real ? find(*real) : nullptr;
  while (member != nullptr && member->kind == MemberKind::hard_link) {
    member = find(confined(detail_of(*member)), member->entry.offset);
  }
  if (member != nullptr && member->kind == MemberKind::unreadable) refuse(name, detail_of(*member));
  if (member == nullptr || member->kind != MemberKind::file) {
    refuse(name, links_left < kMostLinks || find(name) != nullptr ? kDangling : "doesn't exist");
  }
  Entry entry = member->entry;
  // It was examined under its own name, and a link's may state another format.
  if (format_of(name) != format_of(name_of(*member)) ||
      inner_extension(name) != inner_extension(name_of(*member)))
    entry.finding = Finding::member;
  return entry;
}

std::string_view Members::name_of(const Member& member) const {
  return {&text_[member.entry.name_start], member.entry.name_size};
}

std::string_view Members::detail_of(const Member& member) const {
  return {name_of(member).data() + member.entry.name_size, member.detail_size};
}

const Members::Member* Members::find(std::string_view name, std::uint64_t offset) const {
  const auto after = std::ranges::partition_point(members_, [&](const Member& member) {
    return std::pair(name_of(member), member.entry.offset) < std::pair(name, offset);
  });
  return after != members_.begin() && name_of(after[-1]) == name ? &after[-1] : nullptr;
}

std::deque<Members::Member>::const_iterator Members::first_from(std::string_view name) const {
  return std::ranges::partition_point(members_, [&](const Member& m) { return name_of(m) < name; });
}

bool Members::is_folder(const std::string& name) const {
  if (const Member* member = find(name)) return member->kind == MemberKind::folder;
  const auto first = first_from(prefix_of(name));
  return first != members_.end() && name_of(*first).starts_with(prefix_of(name));
}

std::optional<std::string> Members::resolve(std::string folder, std::string_view path,
                                            int& links_left) const {
  if (path.starts_with('/')) return std::nullopt;
  std::optional<std::string> here = std::move(folder);
  while (here && !path.empty()) {
    const std::string_view part = take_part(path);
    if (part.empty() || part == ".") continue;
    if (part == ".." && here->empty()) return std::nullopt;
    here = part == ".." ? parent_of(*here) : prefix_of(*here).append(part);
    if (const Member* link = find(*here); link && link->kind == MemberKind::symbolic_link) {
      if (--links_left < 0) return std::nullopt;
      here = resolve(parent_of(*here), detail_of(*link), links_left);
    }
  }
  return here;
}

void Members::walk(const std::string& folder, const std::string& shown_prefix, Walk& state) const {
  const std::string prefix = prefix_of(folder);
  for (auto at = first_from(prefix); at != members_.end(); ++at) {
    const std::string_view name = name_of(*at);
    if (!name.starts_with(prefix)) break;
    const std::string shown = shown_prefix + std::string(name.substr(prefix.size()));
    if (state.links.size() > kMostLinks ||
        (!state.links.empty() && ++state.linked_names > kMostLinkedNames)) {
      refuse(shown, "is reached through too many links to folders");
    }
    const bool replaced = at + 1 != members_.end() && name_of(at[1]) == name;
    if (replaced || at->kind == MemberKind::folder) continue;
    if (!state.admits_path(shown, shown_prefix.size())) continue;

    if (at->kind == MemberKind::file && state.links.empty()) {
      state.report(at->entry, shown);
      continue;
    }
    int links_left = kMostLinks;
    const std::optional<std::string> target = resolve("", name, links_left);
    if (!target || !is_folder(*target)) {
      state.report(document(name), shown);
      continue;
    }
    state.links.push_back(name);
    const auto is_below = [&](auto link) { return link.starts_with(prefix_of(*target)); };
    if (std::ranges::none_of(state.links, is_below)) walk(*target, shown + '/', state);
    state.links.pop_back();
  }
}

void Members::refuse(std::string_view name, std::string_view fault) const {
  throw Error(fmt::format("{}/{} {}; unpack the archive, or leave this out with --exclude",
                          printable(archive_path_), printable(name, 200), fault));
}

}  // namespace mrmpi
