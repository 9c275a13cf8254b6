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

/// Starts the keys of the pairs that find repeated names.
inline constexpr char kNameKey = 'n';

/// Emits the pairs above. Many documents share a subkey, and most values fit in 31 bits, which is
/// what the engine is quickest at.
class PairWriter {
 public:
  explicit PairWriter(bool has_positions) : has_positions_(has_positions) {}

  /// Call these around each split.
  void start(IndexEmitter& out) { out_ = &out; }
  void finish();

  /// Sets the emitter's subkey for the document at `origin`, and returns a base. The caller then
  /// emits each term with the value base + position, where positions count from `origin` and are at
  /// most `last_position`. `length` is a length_code(). Between two calls, `ordinal` must rise by
  /// as much as the document's number does.
  std::uint64_t prepare(const Origin& origin, std::uint64_t ordinal, std::uint8_t length,
                        std::uint32_t last_position);
  /// Makes the next prepare() start a new subkey. Call it whenever the next document doesn't follow
  /// the last one in the input.
  void break_off() { is_open_ = false; }

  /// Emits a document's name, so that reduce can refuse a repeated one. Call prepare() first.
  void add_name(PaddedView name, std::uint64_t place);
  /// Within a split, rows must be of consecutive documents.
  void add_row(const Origin& origin, const compact::DocumentRow& row);
  void add_source(std::uint64_t file, const compact::SourceFile& source);
  /// `order` must rise among sheets with the same origin.
  void add_sheet(const Origin& origin, std::uint64_t order, std::uint64_t later_documents,
                 std::string_view body);

  /// Calls use(row) for each row that add_row() has packed into `subkey`.
  static void read_rows(PaddedView subkey,
                        const std::function<void(const compact::DocumentRow&)>& use);

 private:
  void emit_rows();
  void emit_with(PaddedView key, const Origin& origin, std::string_view rest, std::uint64_t value);

  bool has_positions_;
  IndexEmitter* out_ = nullptr;
  PaddedString key_;
  PaddedString subkey_;

  /// Whether later documents may share the present subkey, which is `origin_`. `ordinal_` is that
  /// of its first document.
  bool is_open_ = false;
  Origin origin_;
  std::uint64_t ordinal_ = 0;
  /// Whether the emitter's subkey is `origin_`. Side pairs replace it with their own.
  bool is_set_ = false;

  Origin rows_origin_;
  PaddedString rows_;
};

}  // namespace mrmpi
