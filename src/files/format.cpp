#include "files/format.hpp"

#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/algorithm/string/case_conv.hpp>
#include <optional>

#include "base/utf8.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

using namespace std::string_view_literals;

namespace {

constexpr Format kGzip{Codec::gzip};
constexpr Format kBzip2{Codec::bzip2};
constexpr Format kXz{Codec::xz};
constexpr Format kZstd{Codec::zstd};
constexpr Format kTar{Codec::none, Container::tar};
constexpr Format kZip{Codec::none, Container::zip};
constexpr Format kLzw{Codec::lzw};

struct Extension {
  std::string_view text;
  Format format;
};

constexpr auto kExtensions = std::to_array<Extension>({
    {".gz", kGzip},
    {".gzip", kGzip},
    {".bz2", kBzip2},
    {".xz", kXz},
    {".zst", kZstd},
    {".zstd", kZstd},
    {".tar", kTar},
    {".zip", kZip},
    {".tgz", {Codec::gzip, Container::tar}},
    {".tbz", {Codec::bzip2, Container::tar}},
    {".tbz2", {Codec::bzip2, Container::tar}},
    {".txz", {Codec::xz, Container::tar}},
    {".tzst", {Codec::zstd, Container::tar}},
    {".deflate", {Codec::zlib}},
    {".z", kLzw},
});

/// Files of these formats may have no signature.
constexpr auto kUnreadExtensions =
    std::to_array<std::string_view>({".br", ".lzma", ".orc", ".snappy"});

/// Each is long enough that text doesn't start with it. In `bytes`, '?' stands for any byte.
struct Signature {
  std::string_view label;
  /// Absent if we don't read it.
  std::optional<Format> format;
  std::string_view bytes;
  std::size_t offset = 0;
};

// Tar comes first, as its first bytes are a member's name and may look like anything.
constexpr auto kSignatures = std::to_array<Signature>({
    {"tar", kTar, "ustar\00000"sv, 257},
    {"tar", kTar, "ustar  \0"sv, 257},
    {"gzip", kGzip, "\x1f\x8b\x08"},
    {"bzip2", kBzip2, "BZh?1AY&SY"},
    {"bzip2", kBzip2, "BZh?\x17\x72\x45\x38\x50\x90"},
    {"xz", kXz, "\xfd\x37zXZ\0"sv},
    {"zstd", kZstd, "\x28\xb5\x2f\xfd"},
    {"zstd", kZstd, "?\x2a\x4d\x18"},
    {"Unix compress", kLzw, "\x1f\x9d"},
    {"zip", kZip, "PK\3\4"},
    {"zip", kZip, "PK\5\6"},
    {"zip", kZip, "PK\7\10"},
    {"lz4", {}, "\x04\x22\x4d\x18"},
    {"snappy", {}, "\xff\6\0\0sNaPpY"sv},
    {"7z", {}, "7z\xbc\xaf\x27\x1c"},
    {"lzo", {}, "\x89LZO\0"sv},
    {"lzip", {}, "LZIP\1"},
    {"rar", {}, "Rar!\x1a\x07"},
    {"Hadoop SequenceFile", {}, "SEQ\6"},
    {"Avro", {}, "Obj\1"},
    {"Arrow or Feather", {}, "ARROW1\0\0"sv},
    {"HDF5", {}, "\x89HDF\r\n"},
    {"SQLite", {}, "SQLite format 3\0"sv},
    {"PDF", {}, "%PDF-?.?"},
    {"Microsoft Office", {}, "\xd0\xcf\x11\xe0"},
});

/// What a failed download leaves under the name of the file that was wanted.
constexpr auto kPlaceholders = std::to_array<std::string_view>(
    {"<!DOCTYPE html", "<!doctype html", "<html", "version https://git-lfs."});

std::string last_extension(std::string_view name) {
  const std::size_t dot = name.find_last_of("./");
  if (dot == name.npos || name[dot] == '/') return {};
  return boost::algorithm::to_lower_copy(std::string(name.substr(dot)), std::locale::classic());
}

/// Removes a known extension from `name` and returns its format.
Format take_extension(std::string_view& name) {
  const std::string last = last_extension(name);
  for (const auto& [text, format] : kExtensions) {
    if (last == text) {
      name.remove_suffix(text.size());
      return format;
    }
  }
  return {};
}

bool matches(std::string_view pattern, std::string_view bytes) {
  return std::ranges::equal(pattern, bytes,
                            [](char want, char got) { return want == '?' || want == got; });
}

const Signature* signature_of(std::string_view head) {
  const auto* found = std::ranges::find_if(kSignatures, [&](const Signature& signature) {
    return matches(signature.bytes,
                   head.substr(std::min(signature.offset, head.size()), signature.bytes.size()));
  });
  return found == kSignatures.end() ? nullptr : found;
}

[[noreturn]] void refuse(std::string_view path, std::string_view fault, std::string_view cure) {
  throw Error(
      fmt::format("{} {}; {}, or leave it out with --exclude", printable(path), fault, cure));
}

[[noreturn]] void refuse_unread(std::string_view path, std::string_view format) {
  refuse(path, fmt::format("is {} data, which mrmpi doesn't read", format),
         "convert it to text, JSON or Parquet");
}

/// zlib's signature is too short to tell it from text unless the name says so.
bool has_zlib_header(std::string_view head) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(head[at]); };
  return head.size() >= 2 && byte(0) % 16 == 8 && (byte(0) * 256 + byte(1)) % 31 == 0;
}

/// Whether a file that is named as a packed one may have been unpacked, and have kept its name.
bool is_unpacked_text(std::string_view path, std::string_view head) {
  if (std::ranges::any_of(kPlaceholders, [&](auto start) { return head.starts_with(start); })) {
    return inner_extension(path).starts_with(".htm");
  }
  const auto is_cut_short = [&](const Signature& signature) {
    return signature.offset == 0 && head.size() < signature.bytes.size() &&
           matches(signature.bytes.substr(0, head.size()), head);
  };
  if (std::ranges::any_of(kSignatures, is_cut_short) || looks_binary(head)) return false;
  // The head may end inside a character.
  for (int i = 0; i < 3 && head.size() > kSignatureBytes / 2 && !is_clean_utf8(head); ++i)
    head.remove_suffix(1);
  return charset_of(head, Charset::utf8) != Charset::utf8 || is_clean_utf8(head);
}

/// The oldest tars have no signature.
bool is_bare_tar(std::string_view path, std::string_view head) {
  return format_of(path).container == Container::tar && head.find('\0') != head.npos;
}

}  // namespace

Format format_of(std::string_view name) {
  const Format outer = take_extension(name);
  if (outer.codec == Codec::none || outer.container != Container::none) return outer;
  return {outer.codec, take_extension(name) == kTar ? Container::tar : Container::none};
}

std::string inner_extension(std::string_view name) {
  if (take_extension(name).container == Container::none) take_extension(name);
  return last_extension(name);
}

std::string_view extension_of(Codec codec) {
  if (codec == Codec::none) return "";
  return std::ranges::find(kExtensions, Format{codec}, &Extension::format)->text;
}

Format identify(std::string_view path, std::string_view head) {
  if (head.empty() || is_parquet(head)) return {};
  const Format named = format_of(path);
  if (const Signature* found = signature_of(head)) {
    if (!found->format) refuse_unread(path, found->label);
    if (found->format == kZip && named != kZip && !last_extension(path).empty()) {
      refuse(path, "is zip data, as .docx, .xlsx and .epub files are",
             "convert it to text, or if it holds text files give it the extension .zip");
    }
    if (found->format == kZstd && ZSTD_getDictID_fromFrame(head.data(), head.size()) != 0) {
      refuse(path, "is zstd data that needs a dictionary", "decompress it with zstd -D");
    }
    return *found->format;
  }
  if (named.codec == Codec::zlib && has_zlib_header(head)) return named;
  if (named == kTar && is_bare_tar(path, head)) return named;
  const std::string extension = last_extension(path);
  const bool is_unread = std::ranges::count(kUnreadExtensions, extension) > 0;
  if (is_unread && looks_binary(head)) refuse_unread(path, extension.substr(1));
  if (named != Format{} && !is_unpacked_text(path, head)) {
    refuse(path, fmt::format("isn't {} data, though its name says so", extension),
           "get a good copy");
  }
  return {};
}

Container identify_decoded(std::string_view path, std::string_view head) {
  const Signature* found = signature_of(head);
  if (found == nullptr) return is_bare_tar(path, head) ? Container::tar : Container::none;
  if (!found->format) refuse_unread(path, found->label);
  if (found->format != kTar) {
    refuse(path, fmt::format("holds {} data once decompressed", found->label), "unpack it");
  }
  return Container::tar;
}

std::string_view text_kind_of(std::string_view name) {
  const std::string extension = inner_extension(name);
  if (extension == ".tsv") return "lines";
  if (extension == ".csv") return "csv";
  if (extension == ".jsonl" || extension == ".ndjson" || extension == ".json") return "jsonl";
  if (extension == ".trec") return "trec";
  return extension == ".wet" ? "wet" : "";
}

bool is_named_as_text(std::string_view name) {
  const std::string extension = inner_extension(name);
  return extension == ".txt" || extension == ".log" || !text_kind_of(name).empty();
}

bool looks_binary(std::string_view head) {
  std::array<std::size_t, 2> controls{};  // At even and odd offsets.
  std::uint32_t kinds = 0;
  for (std::size_t at = 0; at < head.size(); ++at) {
    const auto byte = static_cast<unsigned char>(head[at]);
    if (byte >= ' ' || (byte >= '\t' && byte <= '\r') || byte == '\x1b') continue;
    ++controls[at % 2];
    kinds |= 1U << byte;
  }
  const std::size_t all = controls[0] + controls[1];
  // UTF-16 has them in every other byte. A table may have a few kinds as separators, and a log a
  // run of NULs.
  return all >= 16 && 16 * all >= head.size() && 8 * std::ranges::min(controls) >= all &&
         std::popcount(kinds) >= 5;
}

Charset charset_of(std::string_view head, Charset otherwise) {
  if (head.starts_with(kUtf8Bom)) return Charset::utf8;
  if (head.starts_with("\xff\xfe\0\0"sv)) return Charset::utf32le;
  if (head.starts_with("\0\0\xfe\xff"sv)) return Charset::utf32be;
  if (head.starts_with("\xff\xfe")) return Charset::utf16le;
  if (head.starts_with("\xfe\xff")) return Charset::utf16be;
  return otherwise;
}

}  // namespace mrmpi
