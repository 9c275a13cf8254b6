#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "files/members.hpp"
#include "files/stream.hpp"

namespace mrmpi {

/// What a job asks of each file's first text. Either may be empty. See Settings.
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

  /// A file on disk is a document, or an archive whose members may still need examining. `entry` is
  /// its entry_for(). A compressed tar of `large_bytes` or more isn't listed, and comes back as a
  /// Finding::large_archive.
  [[nodiscard]] std::variant<Entry, Members> examine_file(
      const std::shared_ptr<const File>& file, Entry entry, const std::string& path,
      std::uint64_t large_bytes = UINT64_MAX) const;
  /// The members of a tar. `bytes` are its own, decompressed.
  [[nodiscard]] Members examine_tar(Entry archive, const std::string& path, Stream& bytes) const;
  /// A member's `entry`, with what its name and first bytes say.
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
