#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "streaming/sort_key.hpp"

namespace mrmpi::streaming {

/// Stretches of a key, chosen as Hadoop's KeyFieldBased classes choose them.
class KeyFields {
 public:
  /// `options` are like sort's: -n, -r and -k FIELD[.BYTE][nr][,FIELD[.BYTE][nr]]. Without any, the
  /// whole key counts. Throws UsageError.
  KeyFields(std::string_view options, std::string separator);

  /// KeyFieldBasedPartitioner's hash.
  [[nodiscard]] std::uint32_t hash(std::string_view key) const;
  /// Appends bytes that sort as KeyFieldBasedComparator sorts keys. Keys that it finds equal get
  /// the same bytes, and no key's bytes are the start of another's.
  void append_sort_key(std::string_view key, PaddedString& out) const;
  /// Decodes what append_sort_key() wrote, for messages and reports.
  [[nodiscard]] std::string describe(std::string_view sort_key) const;

 private:
  /// All count from 1. A last field of 0 is the key's end, and a last byte of 0 the field's.
  struct Range {
    std::size_t first_field = 1;
    std::size_t first_byte = 1;
    std::size_t last_field = 0;
    std::size_t last_byte = 0;
    Order order;
  };

  static std::optional<Range> parse_range(std::string_view text);
  /// The offset at which `field` starts, or the key's size if it has too few fields.
  [[nodiscard]] std::size_t field_start(std::string_view key, std::size_t field) const;
  /// Nothing if the key ends before the range starts.
  [[nodiscard]] std::optional<std::string_view> select(std::string_view key,
                                                       const Range& range) const;

  std::string separator_;
  std::vector<Range> ranges_;
  bool has_options_;
};

}  // namespace mrmpi::streaming
