#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "files/entry.hpp"
#include "files/stream.hpp"

namespace mrmpi {

enum class MemberKind : std::uint8_t { file, folder, symbolic_link, hard_link, unreadable };

/// The folder that an archive would unpack to: of members with one name the last stands, names
/// can't leave the folder, and links are followed.
class Members {
 public:
  /// Says whether to read a file or enter a folder. `name` is its path within the archive.
  using Admits = std::function<bool(std::string_view name)>;
  using Report = std::function<void(const Entry& entry, std::string_view name)>;

  /// More members than the context's --memory allows are refused.
  Members(std::string archive_path, const ReadContext& context)
      : archive_path_(std::move(archive_path)), memory_bytes_(context.memory_bytes) {}

  /// `entry.offset` tells the stored order. `detail` is a link's target, or says what an unreadable
  /// member is.
  void add(MemberKind kind, Entry entry, std::string_view name, std::string_view detail = {});
  /// Call this between the last add() and the first look-up.
  void seal();

  /// Reports each document that is admitted, and throws if one can't be read.
  void for_each_document(const Admits& admits, const Report& report) const;
  /// Throws if there is no such document.
  [[nodiscard]] Entry document(std::string_view name) const;

  [[nodiscard]] bool is_folder(const std::string& name) const;

 private:
  struct Member {
    /// Its name lies in `text_`, followed by the detail.
    Entry entry;
    std::uint16_t detail_size;
    MemberKind kind;
  };
  struct Walk;

  [[nodiscard]] std::string_view name_of(const Member& member) const;
  [[nodiscard]] std::string_view detail_of(const Member& member) const;
  /// The last member of this name that is stored before `offset`, or null.
  [[nodiscard]] const Member* find(std::string_view name, std::uint64_t offset = UINT64_MAX) const;
  [[nodiscard]] std::deque<Member>::const_iterator first_from(std::string_view name) const;

  /// The name without links that `path` leads to from `folder`, unless it leaves the archive.
  [[nodiscard]] std::optional<std::string> resolve(std::string folder, std::string_view path,
                                                   int& links_left) const;
  void walk(const std::string& folder, const std::string& shown_prefix, Walk& state) const;
  [[noreturn]] void refuse(std::string_view name, std::string_view fault) const;

  std::string archive_path_;
  std::uint64_t memory_bytes_;
  /// Once sealed, sorted by name and then offset.
  std::deque<Member> members_;
  std::string text_;
};

}  // namespace mrmpi
