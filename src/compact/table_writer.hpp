#pragma once

// A table is written in two steps, so that ranks can share the first. TableWriter writes the bodies
// and a list of the entries, which are the same bytes however the entries were shared out.
// complete_table() then turns the list into the rest of the table.

#include <functional>

#include "base/file.hpp"
#include "compact/entry.hpp"
#include "mrmpi/detail/text_buffer.hpp"

namespace mrmpi::compact {

class TableWriter final : public EntrySink {
 public:
  TableWriter(TextBuffer& bodies, TextBuffer& list) : bodies_(bodies), list_(list) {}

  void append(std::string_view bytes) override;
  void end_body() override;
  void end_entry(std::string_view key, std::string_view head) override;

 private:
  TextBuffer& bodies_;
  TextBuffer& list_;
  std::uint64_t body_size_ = 0;
  std::uint32_t body_crc_ = 0;
  std::size_t body_count_ = 0;
  /// The size and checksum of each of the entry's bodies.
  PaddedString body_facts_;
  PaddedString entry_;
};

/// The second step: writes all that follows a table's bodies, which take `body_bytes`. `list` has
/// the whole table's entries. `poll` is called often.
void complete_table(const File& list, std::uint64_t body_bytes, TextBuffer& out,
                    const std::function<void()>& poll);

}  // namespace mrmpi::compact
