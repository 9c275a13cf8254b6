#pragma once

#include "documents/fields.hpp"
#include "documents/framer.hpp"
#include "documents/table.hpp"

namespace mrmpi::test {

/// Each record's offset and text.
using Framed = std::vector<std::pair<std::size_t, std::string>>;

/// Frames `text` in two goes, of which the first sees only `seen` bytes. A table has this `header`.
inline Framed frame(FileForm form, std::string_view header, std::string_view text,
                    std::size_t seen) {
  const PaddedString padded_header(header);
  const std::unique_ptr<Framer> framer =
      make_framer(form, padded_header.view(), Fields({}).names());
  Framed framed;
  std::size_t done = 0;
  for (const bool is_last : {false, true}) {
    const PaddedString padded(is_last ? text.substr(done) : text.substr(0, seen));
    std::vector<PaddedView> records;
    const std::size_t taken = framer->cut(padded.view(), is_last, UINT64_MAX, records);
    for (const PaddedView record : records) {
      framed.emplace_back(done + static_cast<std::size_t>(record.data() - padded.view().data()),
                          record);
    }
    done += taken;
  }
  if (done != text.size()) framed.emplace_back(done, "not framed");
  return framed;
}

}  // namespace mrmpi::test
