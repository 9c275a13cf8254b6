#include "files/tar.hpp"

#include <archive_entry.h>

#include "files/archive_parser.hpp"

namespace mrmpi {

namespace {

constexpr std::uint64_t kTarBlockBytes = 512;

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

class CurrentMember final : public Stream {
 public:
  explicit CurrentMember(ArchiveParser& parser) : parser_(parser) {}
  std::size_t read(std::span<char> into) override { return parser_.read_member(into); }

 private:
  ArchiveParser& parser_;
};

}  // namespace

Members list_tar(Stream& tar, const Entry& archive, const std::string& path,
                 const ReadContext& context, const MemberPreview& preview) {
  Members members(path, context);
  ArchiveParser parser(tar, ArchiveParser::Kind::tar, path);
  std::uint64_t data_end = 0;
  while (archive_entry* header = parser.next()) {
    const std::string name = text_of(archive_entry_pathname(header));
    const auto type = archive_entry_filetype(header);
    Entry entry = archive;
    entry.offset = data_end = parser.position();
    entry.size = entry.extracted_size = static_cast<std::uint64_t>(archive_entry_size(header));

    if (const char* target = archive_entry_hardlink(header)) {
      members.add(MemberKind::hard_link, entry, name, target);
    } else if (type == AE_IFLNK) {
      members.add(MemberKind::symbolic_link, entry, name, text_of(archive_entry_symlink(header)));
    } else if (type == AE_IFDIR) {
      members.add(MemberKind::folder, entry, name);
    } else if (type != AE_IFREG) {
      members.add(MemberKind::unreadable, entry, name, "is a pipe or device");
    } else if (archive_entry_sparse_count(header) > 0) {
      members.add(MemberKind::unreadable, entry, name, "is stored as a sparse file");
    } else {
      data_end += entry.size;
      members.add(MemberKind::file, preview(entry, name, std::make_unique<CurrentMember>(parser)),
                  name);
    }
  }
  // libarchive takes a tar that was cut between two members for a whole one.
  if (parser.position() < data_end + kTarBlockBytes || tar.skip(UINT64_MAX) > 0) {
    fail_damaged(path, "it ends too early");
  }
  members.seal();
  return members;
}

}  // namespace mrmpi
