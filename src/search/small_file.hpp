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
  /// It is recognised if the file has a header that names the column of a query's id.
  [[nodiscard]] Table table() const;
  /// The records from `start`, which lies in text().
  [[nodiscard]] std::vector<PaddedView> records(Framer& framer, const char* start) const;

  /// Calls use(record) for each, which lie in text(). It refuses one that isn't UTF-8, and adds the
  /// file and line to any Error.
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
