#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace mrmpi {

/// `deflate` is the bare stream inside a zip, and `zlib` what Hadoop's .deflate files hold.
/// `lzw` is that of .Z files.
enum class Codec : std::uint8_t { none, gzip, bzip2, xz, zstd, deflate, zlib, lzw };

/// Whether one rank decodes it faster than several map its text.
inline bool decodes_quickly(Codec codec) { return codec == Codec::gzip || codec == Codec::zstd; }

enum class Container : std::uint8_t { none, tar, zip };

/// `named` is whatever --encoding says; the others are told by a BOM.
enum class Charset : std::uint8_t { utf8, named, utf16le, utf16be, utf32le, utf32be };

inline constexpr std::string_view kUtf8Bom = "\xef\xbb\xbf";

/// Every signature lies within this many bytes of a file's start.
inline constexpr std::size_t kSignatureBytes = 512;

/// How a file is packed.
struct Format {
  Codec codec = Codec::none;
  Container container = Container::none;

  bool operator==(const Format&) const = default;
};

/// What the name's extensions say, in any letter case.
Format format_of(std::string_view name);

/// The extension before any compression's or archive's, in lower case and with its dot: ".csv" for
/// "a.CSV.gz".
std::string inner_extension(std::string_view name);

/// The usual extension, with its dot; empty for none.
std::string_view extension_of(Codec codec);

/// The outermost packing of the file at `path`, by the signature in `head`, its first bytes. Throws
/// for a format that we know and don't read, and for a file that can't be what its name says.
Format identify(std::string_view path, std::string_view head);

/// Whether a compressed file holds a tar, by `head`, the start of its decompressed bytes. Throws if
/// it holds any other packed format.
Container identify_decoded(std::string_view path, std::string_view head);

inline bool is_parquet(std::string_view head) { return head.starts_with("PAR1\x15"); }

/// The kind of text that the name's inner_extension() stands for, as --documents spells it. Empty
/// if there is none.
std::string_view text_kind_of(std::string_view name);

/// Whether the name says that the file holds text, which it is then taken for whatever its bytes.
bool is_named_as_text(std::string_view name);

/// Whether these first bytes of a file have more control bytes than text has in any encoding.
bool looks_binary(std::string_view head);

/// The charset that a BOM at the start of `head` states, or `otherwise`.
Charset charset_of(std::string_view head, Charset otherwise);

}  // namespace mrmpi
