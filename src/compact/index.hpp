#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "compact/documents.hpp"
#include "compact/facts.hpp"
#include "compact/posting_list.hpp"

namespace mrmpi::compact {

/// An index, open for reading. Each table is mapped when it is first used.
class Index {
 public:
  /// Opens table i of the index: a part, or after the last of those the document table.
  using OpenTable = std::function<std::unique_ptr<Table>(std::uint32_t)>;

  /// By default the tables are the result's own files, so it must be compact.
  explicit Index(Result result, OpenTable open = nullptr);
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;

  [[nodiscard]] const Result& result() const { return result_; }
  [[nodiscard]] const Facts& facts() const { return facts_; }
  const Table& table(std::uint32_t number);
  const Table& document_table() { return table(facts_.parts); }
  Documents& documents();
  /// Unmaps the tables. All entries, chunks and views that came from them become invalid.
  void close();

  [[nodiscard]] Chunk chunk_of(const Entry& entry) const {
    return {entry, facts_.layout, facts_.documents};
  }
  /// Appends the chunks of `term` to `chunks`; none if the index lacks it.
  void find_chunks(std::string_view term, std::vector<Chunk>& chunks);
  /// Calls use(entry) for the entries whose terms start with `prefix`, part by part.
  void for_each_entry(std::string_view prefix, const std::function<void(const Entry&)>& use);
  /// Calls use(term, chunks) for all terms, in order.
  void for_each_term(const std::function<void(PaddedView, std::span<const Chunk>)>& use);

 private:
  Result result_;
  Facts facts_;
  OpenTable open_;
  std::vector<std::unique_ptr<Table>> tables_;
  std::optional<Documents> documents_;
};

/// The file name, within a compact result, of table `number`: a part, or after those the document
/// table.
std::string table_name(const Result& result, std::uint32_t number);

}  // namespace mrmpi::compact
