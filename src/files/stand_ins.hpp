#pragma once

#include <filesystem>
#include <map>

#include "files/pieces.hpp"

namespace mrmpi {

/// A compressed file that has been decoded once, so that its text can be read from any offset.
struct Unpacked {
  struct Stretch {
    Piece piece;
    /// Where the stretch lies in the file's decompressed text.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    /// The file in StandIns::folder that holds the stretch's text, at `copy_offset`. If it is
    /// empty, reading decodes `piece` again.
    std::string copy{};
    std::uint64_t copy_offset = 0;
  };

  Codec codec = Codec::none;
  std::uint64_t stored_size = 0;
  std::uint64_t size = 0;
  std::vector<Stretch> stretches{};
};

/// The copies that are read in place of some input files during one run: what came through pipes,
/// and the text of unpacked files.
struct StandIns {
  /// Where copies are kept. All ranks see it. If it is empty, there can be none.
  std::filesystem::path folder;
  /// By the file's name.
  std::map<std::string, Unpacked, std::less<>> unpacked{};

  /// The unpacked text of the file `name`, or null if it hasn't been unpacked.
  [[nodiscard]] const Unpacked* find(std::string_view name) const;
  /// The file that holds what came through the pipe `name`.
  [[nodiscard]] std::filesystem::path spool_of(std::string_view name) const;
  [[nodiscard]] std::uint64_t memory_bytes() const;

  /// `size` bytes of the text from `offset`. `file` is the compressed one, and is needed only for
  /// stretches without a copy. The context's bytes_read grows by their share of its size.
  [[nodiscard]] std::unique_ptr<Stream> read(const Unpacked& text, std::shared_ptr<const File> file,
                                             std::uint64_t offset, std::uint64_t size,
                                             ReadContext& context) const;
};

}  // namespace mrmpi
