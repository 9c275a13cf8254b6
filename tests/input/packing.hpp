#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <zstd.h>

#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// Makes compressed files and archives with other encoders than the decoders under test.

namespace mrmpi::test {

struct Packed {
  enum class Type : std::uint8_t { file, folder, symbolic_link, hard_link, pipe };

  std::string name;
  /// A file's bytes or a link's target.
  std::string bytes{};
  Type type = Type::file;
};

/// `format`, `filter` and `options` are as libarchive names them.
inline std::string write_archive(const std::vector<Packed>& members, const char* format,
                                 const char* filter = nullptr, const char* options = nullptr) {
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> owner(archive_write_new(), archive_write_free);
  archive* writer = owner.get();
  const auto check = [&](la_ssize_t status) {
    if (status < ARCHIVE_WARN) throw std::runtime_error(archive_error_string(writer));
  };
  const auto append = [](archive* /*writer*/, void* out, const void* data, std::size_t size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  check(archive_write_set_format_by_name(writer, format));
  if (filter != nullptr) check(archive_write_add_filter_by_name(writer, filter));
  check(archive_write_set_options(writer, options));
  check(archive_write_set_bytes_in_last_block(writer, 1));
  check(archive_write_open(writer, &bytes, nullptr, append, nullptr));
  for (const auto& [name, data, type] : members) {
    using Type = Packed::Type;
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(),
                                                                          archive_entry_free);
    archive_entry_set_pathname(header.get(), name.c_str());
    archive_entry_set_filetype(header.get(), type == Type::folder          ? AE_IFDIR
                                             : type == Type::symbolic_link ? AE_IFLNK
                                             : type == Type::pipe          ? AE_IFIFO
                                                                           : AE_IFREG);
    if (type == Type::symbolic_link) archive_entry_set_symlink(header.get(), data.c_str());
    if (type == Type::hard_link) archive_entry_set_hardlink(header.get(), data.c_str());
    const std::size_t size = type == Type::file ? data.size() : 0;
    archive_entry_set_size(header.get(), static_cast<la_int64_t>(size));
    check(archive_write_header(writer, header.get()));
    if (size > 0) check(archive_write_data(writer, data.data(), size));
  }
  check(archive_write_close(writer));
  return bytes;
}

/// `extension` is gz, bz2, xz or zst. Each gets a checksum.
inline std::string compressed(const std::string& text, std::string_view extension) {
  if (extension != "zst") {
    const char* filter = extension == "gz" ? "gzip" : extension == "bz2" ? "bzip2" : "xz";
    return write_archive({{"text", text}}, "raw", filter, "compression-level=1");
  }
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(zstd.get(), ZSTD_c_checksumFlag, 1);
  std::string bytes(ZSTD_compressBound(text.size()), '\0');
  bytes.resize(ZSTD_compress2(zstd.get(), bytes.data(), bytes.size(), text.data(), text.size()));
  return bytes;
}

/// `extension` is zip, tar, or tar and a compression's, as in tar.gz.
inline std::string archived(const std::vector<Packed>& members, std::string_view extension) {
  if (extension == "zip") return write_archive(members, "zip");
  const std::string tar = write_archive(members, "paxr");
  return extension == "tar" ? tar : compressed(tar, extension.substr(4));
}

inline std::string random_text(std::size_t size, unsigned seed,
                               std::string_view alphabet = "etaoinshrdlu   \n") {
  std::mt19937 random(seed);
  std::string text(size, ' ');
  for (char& byte : text) byte = alphabet[random() % alphabet.size()];
  return text;
}

}  // namespace mrmpi::test
