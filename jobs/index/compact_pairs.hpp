#pragma once

// The compact index's pairs. Each subkey starts with an Origin.
//
//     key                          rest of the subkey    value
//     a term                                             see kLengthBits
//
// These go to the side table, and become the document table:
//
//     'd' stripe                   rows                  0
//     'f' file                     a SourceFile          0
//     'n' a document's name                              Text::place
//     't' the Origin, and a count  a sheet's body        the documents after its first

#include <functional>

#include "compact/documents_writer.hpp"
#include "compact/stored_text.hpp"
#include "index/origin.hpp"
#include "mrmpi/emitter.hpp"

namespace mrmpi {

using IndexEmitter = TypedEmitter<std::string, std::uint64_t, std::string>;

/// The letter of the pairs that find repeated names.
inline constexpr char kNameKey = 'n';

/// Emits those pairs. Many documents share a subkey, and most values fit in 31 bits, which is what
/// the engine is quickest at.
class PairWriter {
 public:
  explicit PairWriter(bool has_positions) : has_positions_(has_positions) {}

  /// Call these around each split.
  void start(IndexEmitter& out) { out_ = &out; }
  void finish();

  /// Prepares for postings, or a name, of the document at `origin`. It returns what to add to their
  /// positions, which count from there up to `last_position`, to get their values. `ordinal` rises
  /// as the documents' numbers do, and by as much.
  std::uint64_t prepare(const Origin& origin, std::uint64_t ordinal, std::uint8_t length,
                        std::uint32_t last_position);
  /// Has the next prepare() start a subkey. Call it unless that follows the last in the input.
  void break_off() { is_open_ = false; }

  /// Call prepare() first.
  void add_name(PaddedView name, std::uint64_t place);
  /// Within a split, rows must be of consecutive documents.
  void add_row(const Origin& origin, const compact::DocumentRow& row);
  void add_source(std::uint64_t file, const compact::SourceFile& source);
  /// `order` must rise among sheets with the same origin.
  void add_sheet(const Origin& origin, std::uint64_t order, std::uint64_t later_documents,
                 std::string_view body);

  /// Calls use(row) for the rows in a subkey.
  static void read_rows(PaddedView subkey,
                        const std::function<void(const compact::DocumentRow&)>& use);

 private:
  void emit_rows();
  void emit_with(PaddedView key, const Origin& origin, std::string_view rest, std::uint64_t value);

  bool has_positions_;
  IndexEmitter* out_ = nullptr;
  PaddedString key_;
  PaddedString subkey_;

  /// The subkey of the postings, and its document's ordinal.
  bool is_open_ = false;
  Origin origin_;
  std::uint64_t ordinal_ = 0;
  /// Whether the emitter has it, or another.
  bool is_set_ = false;

  Origin rows_origin_;
  PaddedString rows_;
};

}  // namespace mrmpi
