#pragma once

// Reading the rows and the source files of a document table.

#include <functional>
#include <optional>
#include <span>

#include "compact/documents_writer.hpp"
#include "compact/table.hpp"

namespace mrmpi::compact {

/// One entry of the document table: the rows of some consecutive documents. The table must outlive
/// it.
class Rows {
 public:
  explicit Rows(const Entry& entry);

  [[nodiscard]] DocumentNumber first() const { return first_; }
  [[nodiscard]] DocumentNumber end() const { return first_ + count_; }
  [[nodiscard]] bool may_have(std::string_view name) const;
  /// A lower bound of the entry's names.
  [[nodiscard]] PaddedView least() const { return least_; }

  /// Writes the length of each document, from first() up to end(), to `out`.
  void read_lengths(float* out) const;
  /// Sets `name` to that of `document`, which must be one of the entry's.
  void read_name(DocumentNumber document, PaddedString& name);
  /// Starts to bring what read_name() will need into the processor's cache.
  void prefetch_name(DocumentNumber document) {
    const char* const group = names((document - first_) / kNameGroup).rest().data();
    prefetch(group);
    prefetch(group + kPadding - 1);
  }
  using Use = std::function<void(DocumentNumber, const DocumentRow&)>;
  void for_each(const Use& use);

 private:
  /// Returns a reader of the names, from the start of this group of kNameGroup.
  ByteReader names(std::size_t group);

  DocumentNumber first_;
  std::size_t count_;
  PaddedView least_;
  PaddedView greatest_;
  std::array<Body, 3> bodies_;
  bool has_verified_names_ = false;
};

/// A document table, of which only the entries that are asked for are read.
class Documents {
 public:
  /// `table` must outlive it.
  explicit Documents(const Table& table) : table_(table) {}

  /// The document's name, valid until the next call.
  PaddedView name(DocumentNumber document);
  /// Call it for many documents before name(), which is then quicker.
  void prefetch_name(DocumentNumber document) { rows_of(document).prefetch_name(document); }
  /// Whether the document's name is less than `other`. The name isn't decoded if no name in its
  /// entry can be less.
  bool precedes(DocumentNumber document, std::string_view other) {
    return rows_of(document).least() < other && name(document) < other;
  }
  /// The document's row, without `is_named_by_file`. Its name is valid until the next call.
  DocumentRow row(DocumentNumber document);
  [[nodiscard]] SourceFile source(std::uint64_t file) const;
  /// For each of `names`, the document that has it, if any. Unless the documents are in the order
  /// of their names, this may read all rows.
  [[nodiscard]] std::vector<std::optional<DocumentNumber>> find(
      std::span<const std::string> names) const;
  void for_each(const Rows::Use& use) const;

  /// The entries for the kRowsAtOnce documents from `first`, a multiple of that.
  [[nodiscard]] std::vector<Rows> rows_from(DocumentNumber first) const;

 private:
  Rows& rows_of(DocumentNumber document);

  const Table& table_;
  /// Results of rows_from(), each at its number modulo kRecent.
  static constexpr std::size_t kRecent = 8192;
  std::vector<std::vector<Rows>> recent_ = std::vector<std::vector<Rows>>(kRecent);
  PaddedString name_;
};

}  // namespace mrmpi::compact
