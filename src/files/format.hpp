#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mrmpi {

/// `deflate` is the bare stream inside a zip, and `zlib` what Hadoop's .deflate files hold.
enum class Codec : std::uint8_t { none, gzip, bzip2, xz, zstd, deflate, zlib };

/// Whether one rank decodes it faster than several map its text.
inline bool decodes_quickly(Codec codec) { return codec == Codec::gzip || codec == Codec::zstd; }

enum class Container : std::uint8_t { none, tar, zip };

/// `named` is whatever --encoding says; the others are told by a BOM.
enum class Charset : std::uint8_t { utf8, named, utf16le, utf16be, utf32le, utf32be };

inline constexpr std::string_view kUtf8Bom = "\xef\xbb\xbf";

/// Every signature lies within this many bytes of a file's start.
inline constexpr std::size_t kSignatureBytes = 512;

/// What a file's name says that it is.
struct Format {
  Codec codec = Codec::none;
  Container container = Container::none;
  /// False for a format that we know and don't read.
  bool readable = true;

  bool operator==(const Format&) const = default;
};

/// Goes by extension, in any letter case.
Format format_of(std::string_view name);

/// Goes by the signature that `head` starts with.
Format format_by_signature(std::string_view head);

/// The usual extension, with its dot; empty for none.
std::string_view extension_of(Codec codec);

/// Throws unless `head`, the start of the file at `path`, fits `format` and we can read that.
void check_signature(std::string_view path, Format format, std::string_view head);

/// The same for `head`, the start of what the file's codec gave.
void check_decoded_signature(std::string_view path, Format format, std::string_view head);

/// The charset that a BOM at the start of `head` states, or `otherwise`.
Charset charset_of(std::string_view head, Charset otherwise);

}  // namespace mrmpi
