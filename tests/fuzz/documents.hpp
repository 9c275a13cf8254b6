#pragma once

#include <cstdint>
#include <cstdlib>

#include "documents/framing.hpp"
#include "documents/parser.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi::test {

/// Any text is framed whole, and alike wherever a read ends or framing begins again. Each record
/// is parsed or refused, and yields no more text than it has.
inline int fuzz_documents(FileForm form, const std::uint8_t* data, std::size_t size) {
  const PaddedString file({reinterpret_cast<const char*>(data), size});
  PaddedView text = file.view();
  PaddedString head;
  if (form == FileForm::table) {
    const Table table(text, Fields({}).names(), /*is_whole=*/true);
    head.assign(table.short_head());
    text.remove_prefix(static_cast<std::size_t>(table.header().end() - text.begin()));
  }
  const PaddedView header = head.view();
  const Framed records = frame(form, header, text, 0);
  if (frame(form, header, text, text.size() / 2) != records) std::abort();
  if (records.empty()) return 0;
  const auto& [start, last] = records.back();
  if (frame(form, header, text.substr(start), 0) != Framed{{0, last}}) std::abort();

  try {
    const std::unique_ptr<DocumentParser> parser = make_parser(form, header, {});
    for (const auto& [offset, bytes] : records) {
      const PaddedString record(bytes);
      std::size_t text_bytes = 0;
      for (const PaddedView field : parser->parse(record.view(), offset).fields)
        text_bytes += std::string(field).size();
      if (text_bytes > bytes.size()) std::abort();
    }
  } catch (const Error&) {
    if (form != FileForm::table) throw;
  }
  return 0;
}

}  // namespace mrmpi::test
