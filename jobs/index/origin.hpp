#pragma once

// How the compact index's pairs name a document, which has no number until all input is mapped.

#include <array>
#include <cstdint>
#include <vector>

#include "compact/layout.hpp"
#include "mrmpi/emitter.hpp"
#include "mrmpi/output.hpp"

namespace mrmpi {

/// A place in the input. It starts each subkey, as big-endian numbers, and so sorts in input order.
struct Origin {
  static constexpr std::size_t kStripeBytes = 4;
  static constexpr std::size_t kBytes = 29;

  /// Which stretch of the input it is in. A term's postings are cut into chunks where a stripe
  /// starts, so ranks can share the term at those points without changing a byte.
  std::uint32_t stripe = 0;
  /// An earlier index, or after the last of those an input file.
  std::uint32_t input = 0;
  /// Where the split starts in its file.
  std::uint64_t split = 0;
  /// How many documents, and then words, precede it in that split or index.
  std::uint64_t documents = 0;
  std::uint32_t words = 0;
  /// Not a part of the place: the bits that a position takes in the values of this subkey.
  std::uint8_t position_bits = 0;

  /// Replaces `out`.
  void encode(PaddedString& out) const;
  static Origin decode(PaddedView subkey);
};

/// The bits of a value, from the top: documents since the Origin, length_code(), position.
inline constexpr unsigned kLengthBits = 7;

/// Gives each Origin its stripe and, in reduce, its numbers.
class Numbering {
 public:
  struct EarlierIndex {
    compact::DocumentNumber documents = 0;
    std::uint64_t terms = 0;
    std::uint64_t sources = 0;
  };

  Numbering(std::uint64_t stripe_bytes, const std::vector<EarlierIndex>& earlier,
            const InputFiles& files, bool has_files_as_documents);

  [[nodiscard]] Origin in_index(std::uint32_t index, compact::DocumentNumber document) const;
  [[nodiscard]] Origin of_split(const Split& split, const InputFiles& files) const;

  [[nodiscard]] bool is_in_index(const Origin& origin) const { return origin.input < indexes_; }
  /// Of an Origin that isn't in an index.
  [[nodiscard]] std::uint32_t file_of(const Origin& origin) const {
    return origin.input - indexes_;
  }
  /// The number of an input file's SourceFile, or of an earlier index's first.
  [[nodiscard]] std::uint64_t source_of(std::uint32_t input) const;

  [[nodiscard]] compact::DocumentNumber document(const Origin& origin, const Output& out) const;
  /// The words that precede it in its document.
  [[nodiscard]] std::uint64_t position(const Origin& origin, const Output& out) const;

 private:
  std::uint64_t stripe_bytes_;
  std::uint32_t indexes_;
  bool has_files_as_documents_;
  /// The sums over the earlier indexes before each, and over all.
  std::vector<EarlierIndex> before_index_ = {{}};
  /// The bytes of all before each kFilesAtOnce files.
  static constexpr std::uint32_t kFilesAtOnce = 64;
  std::vector<std::uint64_t> before_files_;
};

}  // namespace mrmpi
