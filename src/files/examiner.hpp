#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "files/members.hpp"
#include "files/stream.hpp"

namespace mrmpi {

/// The job's callbacks that are shown the start of each file's text, as Settings describes them.
/// Either may be empty.
struct HeadQuestions {
  std::function<bool(std::string_view head)> keep_whole{};
  std::function<FileForm(std::string_view name, std::string_view head)> form_of{};
  /// The files may hold any bytes, so only their names say how they are packed.
  bool are_binary = false;
};

/// Looks at the head of a file, to learn how to read it and to find what is wrong with it early.
class Examiner {
 public:
  /// `encoding` has been through checked_encoding().
  Examiner(std::string encoding, HeadQuestions questions, ReadContext& context);

  /// Returns the examined Entry of a document, or the Members of an archive, some of which may
  /// still need examine(). `entry` must come from entry_for(). A compressed tar of `large_bytes` or
  /// more isn't listed, and comes back as an Entry with Finding::large_archive.
  [[nodiscard]] std::variant<Entry, Members> examine_file(
      const std::shared_ptr<const File>& file, Entry entry, const std::string& path,
      std::uint64_t large_bytes = UINT64_MAX) const;
  /// Lists a tar and examines its members on the way. `bytes` is the tar, already decompressed.
  [[nodiscard]] Members examine_tar(Entry archive, const std::string& path, Stream& bytes) const;
  /// Returns an archive member's `entry`, completed from its name and its first `bytes`. Throws if
  /// the member is itself an archive.
  [[nodiscard]] Entry examine(Entry entry, std::string_view path,
                              std::unique_ptr<Stream> bytes) const;

 private:
  struct Unwrapped;

  /// Takes off the compression, if there is any.
  [[nodiscard]] Unwrapped unwrap(std::unique_ptr<Stream> bytes, std::string_view path) const;
  [[nodiscard]] Entry examine_document(Entry entry, std::string_view path, Unwrapped file) const;

  std::string encoding_;
  HeadQuestions questions_;
  ReadContext& context_;
};

}  // namespace mrmpi
