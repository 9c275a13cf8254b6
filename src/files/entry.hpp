#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "files/format.hpp"
#include "mrmpi/context.hpp"
#include "mrmpi/detail/padded.hpp"

namespace mrmpi {

/// What listing knows of a name so far.
enum class Finding : std::uint8_t {
  /// Named as an INPUT. Unlike a `met` name, it is followed even if it is a link to its own
  /// ancestor.
  given,
  /// Met in a folder, and not known to be a regular file.
  met,
  regular_file,
  /// A compressed tar that is large enough to be unpacked before it is listed.
  large_archive,
  /// Located in its archive, but its head hasn't been looked at.
  member,
  examined,
  /// Examined and found not to be text, so it is left out.
  binary,
};

/// What tells a file from another version of it, beside its size and mtime.
struct Version {
  /// A hash of its ctime. If that is the same, nothing has happened to the file.
  std::uint32_t changed = 0;
  /// A hash of its size, and of samples of its bytes.
  std::uint32_t samples = 0;
};

/// Where a document is stored and how to decode it. Entries cross between ranks as raw bytes.
struct Entry {
  /// Bytes as stored; for a member of a tar, as stored in the decompressed tar.
  std::uint64_t size = 0;
  /// The time of the last write. A member of an archive has the archive's.
  std::int64_t mtime_ns = 0;
  /// Where a tar member's data, or a zip member's local header, starts.
  std::uint64_t offset = 0;
  /// Bytes once taken out of the archive, if any.
  std::uint64_t extracted_size = 0;
  /// A zip member's CRC-32.
  std::uint32_t crc = 0;
  /// See Version. A member has its archive's.
  Version version{};
  std::uint32_t name_rank = 0;
  std::uint32_t name_start = 0;
  std::uint16_t name_size = 0;
  /// How much of a member's name is its archive's.
  std::uint16_t archive_name_size = 0;
  Container container = Container::none;
  /// The compression of the whole tar, or of this zip member.
  Codec packing = Codec::none;
  /// The document's own compression.
  Codec codec = Codec::none;
  Charset charset = Charset::utf8;
  FileForm form = FileForm::text;
  /// These four fill a byte: entries are hashed, so they can have no padding.
  bool has_bom : 2 = false;
  /// See InputFile.
  bool may_be_in_result : 2 = true;
  bool keep_whole : 2 = false;
  /// Its text is empty, or a little whitespace.
  bool is_blank : 2 = false;
  Finding finding = Finding::met;
  /// Says which copy is read in place of the file: the bits kPiped and kUnpacked, or 0 for none.
  std::uint8_t stand_in = 0;

  /// Its file came through a pipe, and is read from its spool.
  static constexpr std::uint8_t kPiped = 1;
  /// It is a member of a tar that is read as Unpacked text.
  static constexpr std::uint8_t kUnpacked = 2;

  /// Whether its text has `extracted_size` bytes.
  [[nodiscard]] bool has_known_size() const {
    return codec == Codec::none && charset == Charset::utf8;
  }
  /// Whether its text lies on disk as it is.
  [[nodiscard]] bool is_plain() const {
    return container != Container::zip && packing == Codec::none && has_known_size();
  }
  [[nodiscard]] bool in_compressed_tar() const {
    return container == Container::tar && packing != Codec::none && (stand_in & kUnpacked) == 0;
  }
  [[nodiscard]] std::string_view disk_name(std::string_view name) const {
    return container == Container::none ? name : name.substr(0, archive_name_size);
  }
};

/// Entries with their names, packed into batches that can be sent and freed one at a time.
class EntryQueue {
 public:
  /// A batch is closed once it has `batch_bytes`.
  explicit EntryQueue(std::size_t batch_bytes) : batch_bytes_(batch_bytes) {}

  void push(Entry entry, std::string_view name);
  /// Removes the newest batch; it is empty if the queue is.
  std::string pop_batch();
  [[nodiscard]] std::size_t batches() const { return batches_.size(); }
  /// The size of all batches.
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  std::size_t batch_bytes_;
  std::deque<std::string> batches_;
  std::uint64_t bytes_ = 0;
};

/// Appends an entry and its name to `batch`. The caller must have set `entry.name_size`.
void append_entry(std::string& batch, const Entry& entry, std::string_view name);

/// Calls `visit(entry, name)` for each entry of a batch, in order.
template <class Visit>
void for_each_entry(std::string_view batch, const Visit& visit) {
  while (!batch.empty()) {
    const auto entry = load<Entry>(batch.data());
    visit(entry, batch.substr(sizeof entry, entry.name_size));
    batch.remove_prefix(sizeof entry + entry.name_size);
  }
}

}  // namespace mrmpi
