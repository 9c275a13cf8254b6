#pragma once

#include "sinks/text_sink.hpp"

namespace mrmpi {

/// Writes a result's parts, and its side table, as tables of the compact index.
///
/// Each slice gives bodies and a list of entries, which are joined as text is. One rank then
/// completes each table from its list, which is no part of the result.
class TableSink final : public TextSink {
 public:
  TableSink(std::filesystem::path folder, Partitions partitions, const Settings& settings,
            PageStore& store);

  [[nodiscard]] std::vector<std::string> names(std::uint32_t partition) const override;
  std::uint64_t complete(World& world, std::vector<WrittenSlice>& slices) override;

 private:
  [[nodiscard]] std::string_view extension() const override;
  /// Builds the rest of a table from the entries in the file `list`, and appends it to the bodies.
  /// `table` covers the bodies before the call, and the whole file after it.
  void complete_file(Extent& table, const std::string& list, World& world) const;
};

}  // namespace mrmpi
