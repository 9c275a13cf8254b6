#include "streaming/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <clocale>
#include <memory>

#include "base/file.hpp"
#include "files/reopener.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi::streaming {

namespace fs = std::filesystem;

namespace {

/// libarchive doesn't check gzip's CRC.
void verify_compression(const fs::path& source) { open_decompressed(source)->skip(UINT64_MAX); }

}  // namespace

void unpack_archive(const fs::path& source, const fs::path& folder) {
  verify_compression(source);
  make_folder(folder);
  // libarchive gives names in the thread's character set.
  const std::unique_ptr<std::remove_pointer_t<locale_t>, void (*)(locale_t)> utf8(
      newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr), [](locale_t ours) {
        uselocale(LC_GLOBAL_LOCALE);
        freelocale(ours);
      });
  uselocale(utf8.get());
  const fs::path root = fs::canonical(folder);
  const auto inside = [&](const char* name) {
    return root / fs::path(name != nullptr ? name : "").relative_path();
  };

  const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                      archive_read_free);
  const auto check = [&](int result) {
    if (result == ARCHIVE_OK) return;
    const char* reason = archive_error_string(reader.get());
    throw Error(fmt::format("cannot unpack {}: {}; -archives takes a sound zip, jar or tar",
                            printable(source.native()),
                            printable(reason != nullptr ? reason : "it is damaged")));
  };
  archive_read_support_filter_all(reader.get());
  archive_read_support_format_tar(reader.get());
  archive_read_support_format_zip(reader.get());
  check(archive_read_open_filename(reader.get(), source.c_str(), 64 * kKiB));

  archive_entry* member = nullptr;
  for (int result = 0; (result = archive_read_next_header(reader.get(), &member)) != ARCHIVE_EOF;) {
    // A name that isn't UTF-8 earns a warning, and is usable if it comes with one.
    if (result != ARCHIVE_WARN || archive_entry_pathname(member) == nullptr) check(result);
    archive_entry_copy_pathname(member, inside(archive_entry_pathname(member)).c_str());
    if (const char* target = archive_entry_hardlink(member)) {
      archive_entry_copy_hardlink(member, inside(target).c_str());
    }
    archive_entry_set_perm(member, S_IRWXU);
    check(archive_read_extract(reader.get(), member,
                               ARCHIVE_EXTRACT_SECURE_NODOTDOT | ARCHIVE_EXTRACT_SECURE_SYMLINKS));
  }
}

}  // namespace mrmpi::streaming
