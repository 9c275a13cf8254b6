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
  /// Which input it is in. The earlier indexes are numbered first, and then the input files.
  std::uint32_t input = 0;
  /// Where the split starts in its file.
  std::uint64_t split = 0;
  /// How many documents, and then words, precede it in that split or index.
  std::uint64_t documents = 0;
  std::uint32_t words = 0;
  /// How many low bits hold the position, in the values under this subkey.
  std::uint8_t position_bits = 0;

  /// Sets `out` to the kBytes that start a subkey.
  void encode(PaddedString& out) const;
  static Origin decode(PaddedView subkey);
};

/// A term's value holds, from the top: the documents since the Origin, the document's length_code()
/// in this many bits, and the position in Origin::position_bits.
inline constexpr unsigned kLengthBits = 7;

/// Makes Origins during map, and turns them into document numbers and positions during reduce.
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
  /// The input file's index. `origin` must not be in an earlier index.
  [[nodiscard]] std::uint32_t file_of(const Origin& origin) const {
    return origin.input - indexes_;
  }
  /// For an Origin::input, the number of that file's SourceFile, or of that index's first.
  [[nodiscard]] std::uint64_t source_of(std::uint32_t input) const;

  [[nodiscard]] compact::DocumentNumber document(const Origin& origin, const Output& out) const;
  /// How many words of its document precede `origin`.
  [[nodiscard]] std::uint64_t position(const Origin& origin, const Output& out) const;

 private:
  std::uint64_t stripe_bytes_;
  std::uint32_t indexes_;
  bool has_files_as_documents_;
  /// The sums over the earlier indexes before each, and over all.
  std::vector<EarlierIndex> before_index_ = {{}};
  /// Entry i of `before_files_` is the size of all input before file i * kFilesAtOnce, with an
  /// estimate for the earlier indexes.
  static constexpr std::uint32_t kFilesAtOnce = 64;
  std::vector<std::uint64_t> before_files_;
};

}  // namespace mrmpi
