#include "files/examiner.hpp"

#include <utility>

#include "base/file.hpp"
#include "base/limits.hpp"
#include "files/decompress.hpp"
#include "files/opener.hpp"
#include "files/tar.hpp"
#include "files/transcode.hpp"
#include "files/zip.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace {

/// Returns the first bytes of `stream`, and replaces it by a stream that still starts with them.
std::string peek(std::unique_ptr<Stream>& stream) {
  std::string head = stream->take(kSignatureBytes);
  stream = join(stream_of(head), std::move(stream));
  return head;
}

/// What all members of an archive have in common.
Entry as_member(Entry archive, Container container) {
  archive.container = container;
  archive.finding = Finding::member;
  return archive;
}

void check_parquet(std::string_view path, bool is_parquet, bool is_wanted) {
  if (is_parquet == is_wanted) return;
  throw Error(
      printable(path) +
      (is_parquet ? " is Parquet, which only --documents parquet reads" : " isn't a Parquet file") +
      "; convert it, or leave it out with --exclude");
}

}  // namespace

struct Examiner::Unwrapped {
  Format format;
  std::unique_ptr<Stream> bytes;
  /// A copy of the first kSignatureBytes of `bytes`.
  std::string head;
};

Examiner::Examiner(std::string encoding, HeadQuestions questions, ReadContext& context)
    : encoding_(std::move(encoding)), questions_(std::move(questions)), context_(context) {}

Examiner::Unwrapped Examiner::unwrap(std::unique_ptr<Stream> bytes, std::string_view path) const {
  std::string head = peek(bytes);
  Format format = questions_.are_binary ? format_of(path) : identify(path, head);
  if (format.codec != Codec::none) {
    bytes = decompress(std::move(bytes), format.codec, path, context_);
    head = peek(bytes);
    if (!questions_.are_binary) format.container = identify_decoded(path, head);
  }
  return {format, std::move(bytes), std::move(head)};
}

std::variant<Entry, Members> Examiner::examine_file(const std::shared_ptr<const File>& file,
                                                    Entry entry, const std::string& path,
                                                    std::uint64_t large_bytes) const {
  Unwrapped inside = unwrap(read_range(file, 0, entry.size, context_), path);
  const auto [codec, container] = inside.format;
  if (container == Container::none) return examine_document(entry, path, std::move(inside));
  if (container == Container::zip)
    return list_zip(file, as_member(entry, container), encoding_, context_);
  if (codec != Codec::none && entry.size >= large_bytes) {
    entry.codec = codec;
    entry.finding = Finding::large_archive;
    return entry;
  }
  entry.packing = codec;
  return examine_tar(entry, path, *inside.bytes);
}

Entry Examiner::examine(Entry entry, std::string_view path, std::unique_ptr<Stream> bytes) const {
  Unwrapped inside = unwrap(std::move(bytes), path);
  if (inside.format.container != Container::none) {
    throw Error(printable(path) +
                " is an archive inside an archive; unpack the outer one, or leave this out with "
                "--exclude");
  }
  return examine_document(entry, path, std::move(inside));
}

Entry Examiner::examine_document(Entry entry, std::string_view path, Unwrapped file) const {
  const bool has_parquet = is_parquet(file.head);
  entry.codec = file.format.codec;
  if (questions_.are_binary) {
    entry.form = FileForm::binary;
    entry.finding = Finding::examined;
    return entry;
  }

  entry.charset =
      charset_of(file.head, encoding_.empty() || has_parquet ? Charset::utf8 : Charset::named);
  if (!has_parquet && !is_wide(entry.charset, encoding_) && looks_binary(file.head) &&
      !is_named_as_text(path)) {
    if (path.ends_with(".idx") && path.substr(path.rfind('/') + 1).starts_with("part-r-")) {
      throw Error(printable(path) +
                  " is a part of an index; to merge that, name its own folder as an INPUT of "
                  "`mrmpi index`, and otherwise leave it out with --exclude");
    }
    // Damaged text may look so too, and then a checksum says that.
    if (entry.codec != Codec::none || entry.container == Container::zip)
      file.bytes->skip(UINT64_MAX);
    entry.finding = Finding::binary;
    return entry;
  }
  const std::string text = transcode(std::move(file.bytes), entry.charset, encoding_, path)
                               ->take(kUtf8Bom.size() + kHeadBytes);
  entry.has_bom = text.starts_with(kUtf8Bom);
  const std::string_view head =
      std::string_view(text).substr(entry.has_bom ? kUtf8Bom.size() : 0, kHeadBytes);
  entry.is_blank = head.size() < kHeadBytes && head.find_first_not_of(" \t\r\n") == head.npos;
  entry.keep_whole = questions_.keep_whole && questions_.keep_whole(head);
  entry.form =
      questions_.form_of && !head.empty() ? questions_.form_of(path, head) : FileForm::text;
  check_parquet(path, has_parquet, entry.form == FileForm::parquet);
  entry.finding = Finding::examined;
  return entry;
}

Members Examiner::examine_tar(Entry archive, const std::string& path, Stream& bytes) const {
  // Examining members as they go by saves a second pass. One that fails may not be wanted; if it
  // is, it gets examined again, and fails then.
  return list_tar(bytes, as_member(archive, Container::tar), path, context_,
                  [&](const Entry& member, std::string_view name, std::unique_ptr<Stream> data) {
                    try {
                      return examine(member, name, std::move(data));
                    } catch (const Error&) {
                      return member;
                    }
                  });
}

}  // namespace mrmpi
