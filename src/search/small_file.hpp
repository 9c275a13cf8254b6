#pragma once

#include <functional>
#include <string>
#include <vector>

#include "documents/table.hpp"

namespace mrmpi::search {

/// A file of queries or judgments, held whole. It is decoded as a job's input would be.
class SmallFile {
 public:
  explicit SmallFile(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Its lines end in line feeds.
  [[nodiscard]] PaddedView text() const { return text_.view(); }
  [[nodiscard]] std::vector<PaddedView> lines() const;
  /// Nothing unless the file has a header of `least_columns` or more, which names a query's id.
  [[nodiscard]] std::optional<Table> table(std::size_t least_columns) const;
  /// The records from `start`, which lies in text().
  [[nodiscard]] std::vector<PaddedView> records(Framer& framer, const char* start) const;

  /// Calls use(record) for each of `records`, which must lie in text(). It refuses one that isn't
  /// UTF-8, and adds the file and line to any Error.
  void read(const std::vector<PaddedView>& records,
            const std::function<void(PaddedView)>& use) const;
  [[nodiscard]] std::size_t line_of(PaddedView record) const;

 private:
  std::string path_;
  PaddedString text_;
};

/// The names that the column of a query's id may have.
const std::vector<std::string>& query_id_headings();

}  // namespace mrmpi::search
