#include "files/zip.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <climits>
#include <optional>
#include <utility>

#include "base/file.hpp"
#include "base/utf8.hpp"
#include "files/decompress.hpp"
#include "files/feed.hpp"
#include "files/transcode.hpp"
#include "mrmpi/detail/error.hpp"

// Records and the offsets of their fields are those of PKWARE's APPNOTE.TXT, section 4.3.

namespace mrmpi {

namespace {

struct RecordType {
  std::string_view signature;
  std::size_t bytes;
};

constexpr RecordType kLocalHeader{"PK\3\4", 30};
constexpr RecordType kCentralHeader{"PK\1\2", 46};
constexpr RecordType kEnd{"PK\5\6", 22};
constexpr RecordType kEnd64{"PK\6\6", 56};
constexpr RecordType kEnd64Locator{"PK\6\7", 20};

constexpr std::string_view kCorrupt = "its zip directory is corrupt";

template <class T>
T field(std::string_view record, std::size_t offset) {
  return boost::endian::little_to_native(load<T>(&record[offset]));
}
constexpr auto u16 = field<std::uint16_t>;
constexpr auto u32 = field<std::uint32_t>;
constexpr auto u64 = field<std::uint64_t>;

std::string checked(std::string record, RecordType type, const File& zip) {
  if (record.size() < type.bytes || !record.starts_with(type.signature)) {
    fail_damaged(zip.path(), kCorrupt);
  }
  return record;
}

/// read_range(), for a range that the archive states and that may be wrong.
std::unique_ptr<Stream> stated_range(const std::shared_ptr<const File>& zip, std::uint64_t offset,
                                     std::uint64_t size, ReadContext& context) {
  const std::uint64_t end = zip->size();
  if (offset > end || size > end - offset) fail_damaged(zip->path(), kCorrupt);
  return read_range(zip, offset, size, context);
}

std::string read_record(const std::shared_ptr<const File>& zip, std::uint64_t offset,
                        RecordType type, ReadContext& context) {
  return checked(stated_range(zip, offset, type.bytes, context)->take(type.bytes), type, *zip);
}

struct Directory {
  std::uint64_t count;
  std::uint64_t size;
  std::uint64_t offset;
};

Directory find_directory(const std::shared_ptr<const File>& zip, std::uint64_t zip_size,
                         ReadContext& context) {
  // A comment of up to 64 KiB follows the end record.
  const std::size_t reach =
      std::min<std::uint64_t>(zip_size, kEnd64Locator.bytes + kEnd.bytes + UINT16_MAX);
  const std::string tail = read_range(zip, zip_size - reach, reach, context)->take(reach);
  for (std::size_t at = reach; at > 0 && (at = tail.rfind(kEnd.signature, at - 1)) != tail.npos;) {
    const std::string_view end = std::string_view(tail).substr(at);
    if (end.size() < kEnd.bytes || end.size() < kEnd.bytes + u16(end, 20)) continue;
    const std::string_view locator =
        std::string_view(tail).substr(at >= kEnd64Locator.bytes ? at - kEnd64Locator.bytes : at);
    if (!locator.starts_with(kEnd64Locator.signature)) {
      return {u16(end, 10), u32(end, 12), u32(end, 16)};
    }
    const std::string end64 = read_record(zip, u64(locator, 8), kEnd64, context);
    return {u64(end64, 32), u64(end64, 40), u64(end64, 48)};
  }
  fail_damaged(zip->path(), "it ends too early, without a zip directory");
}

/// The data of the extra field with this id; empty if there is none.
std::string_view extra_field(std::string_view extra, std::uint16_t id) {
  while (extra.size() >= 4) {
    const std::string_view data = extra.substr(4, u16(extra, 2));
    if (u16(extra, 0) == id) return data;
    extra.remove_prefix(4 + data.size());
  }
  return {};
}

/// Replaces each field that says "too large" by its value in the Zip64 extra field.
void widen(Entry& entry, std::string_view extra) {
  std::string_view values = extra_field(extra, 1);
  for (std::uint64_t* number : {&entry.extracted_size, &entry.size, &entry.offset}) {
    if (*number != UINT32_MAX || values.size() < 8) continue;
    *number = u64(values, 0);
    values.remove_prefix(8);
  }
}

std::optional<Codec> codec_of(std::uint16_t method) {
  switch (method) {
    case 0:
      return Codec::none;
    case 8:
      return Codec::deflate;
    case 12:
      return Codec::bzip2;
    case 93:
      return Codec::zstd;
    case 95:
      return Codec::xz;
    default:
      return std::nullopt;
  }
}

/// A member's name as UTF-8. One that isn't so already is in the encoding of the machine that made
/// the zip, which the zip doesn't state. Unless `encoding` fits, that is CP437 as the format says,
/// or on Unix just bytes.
std::string decoded_name(const std::string& stored, std::string_view extra,
                         const std::string& encoding, bool is_from_unix) {
  constexpr std::uint16_t kUnicodePath = 0x7075;
  if (is_clean_utf8(stored)) return stored;
  // A version and a checksum come first.
  if (const std::string_view path = extra_field(extra, kUnicodePath); path.size() > 5)
    return std::string(path.substr(5));
  const auto decode = [&](const std::string& as) {
    return transcode(stream_of(stored), Charset::named, as, stored)->take(4 * stored.size());
  };
  try {
    if (!encoding.empty() && !is_wide(Charset::named, encoding)) return decode(encoding);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): --encoding is about the text
  }
  return is_from_unix ? stored : decode("ibm-437");
}

/// DOS parts folders by backslashes. After a byte of an unknown encoding, one may be half of a
/// character instead, as in Shift-JIS and GBK.
void use_slashes(std::string& name, bool is_known) {
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '\\' && (is_known || at == 0 || is_ascii(name.substr(at - 1, 1))))
      name[at] = '/';
  }
}

}  // namespace

Members list_zip(const std::shared_ptr<const File>& zip, const Entry& archive,
                 const std::string& encoding, ReadContext& context) {
  constexpr char kMadeOnDos = 0;
  constexpr char kMadeOnUnix = 3;
  const Directory directory = find_directory(zip, archive.size, context);
  Feed feed(stated_range(zip, directory.offset, directory.size, context));
  Members members(zip->path(), context);
  std::uint64_t count = 0;
  for (; !feed.available().empty(); ++count) {
    const std::string header = checked(feed.take(kCentralHeader.bytes), kCentralHeader, *zip);
    const std::string stored_name = feed.take(u16(header, 28));
    const std::string extra = feed.take(u16(header, 30));
    std::string name = decoded_name(stored_name, extra, encoding, header[5] == kMadeOnUnix);
    if (header[5] == kMadeOnDos) use_slashes(name, name == stored_name || !encoding.empty());
    const std::optional<Codec> packing = codec_of(u16(header, 10));
    Entry entry = archive;
    entry.packing = packing.value_or(Codec::none);
    entry.crc = u32(header, 16);
    entry.size = u32(header, 20);
    entry.extracted_size = u32(header, 24);
    entry.offset = u32(header, 42);
    widen(entry, extra);
    feed.take(u16(header, 32));  // the comment

    if (name.ends_with('/')) {
      members.add(MemberKind::folder, entry, name);
    } else if ((u16(header, 8) & 1U) != 0) {
      members.add(MemberKind::unreadable, entry, name, "is encrypted");
    } else if (!packing) {
      members.add(MemberKind::unreadable, entry, name, "uses a zip method that mrmpi doesn't read");
    } else if (header[5] == kMadeOnUnix && S_ISLNK(u16(header, 40))) {
      members.add(MemberKind::symbolic_link, entry, name,
                  open_zip_member(zip, entry, zip->path(), context)->take(PATH_MAX));
    } else {
      members.add(MemberKind::file, entry, name);
    }
  }
  // Some writers let a 16-bit count wrap around.
  if ((count - directory.count) % 65536 != 0) fail_damaged(zip->path(), kCorrupt);
  members.seal();
  return members;
}

std::unique_ptr<Stream> open_zip_member(const std::shared_ptr<const File>& zip, const Entry& member,
                                        std::string_view path, ReadContext& context) {
  const std::string header = read_record(zip, member.offset, kLocalHeader, context);
  const std::uint64_t data = member.offset + header.size() + u16(header, 26) + u16(header, 28);
  return verify(
      decompress(stated_range(zip, data, member.size, context), member.packing, path, context),
      member.crc, member.extracted_size, path, fail_damaged);
}

}  // namespace mrmpi
