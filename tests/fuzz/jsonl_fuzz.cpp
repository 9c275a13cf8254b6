// What simdjson's DOM parser reads from a line, which it checks whole, our parser reads too.

#include <simdjson.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "documents/json.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto parser = mrmpi::json_parser({"jsonl", {""}, {"text"}});
  static simdjson::dom::parser reference;
  const mrmpi::PaddedString line({reinterpret_cast<const char*>(data), size});
  const std::vector<mrmpi::PaddedView>& found = parser->parse(line.view(), 0).fields;

  std::string_view text;
  const bool has_text = reference.parse(data, size)["text"].get(text) == simdjson::SUCCESS;
  // The two differ by design in how deep values may nest.
  const auto depth = std::ranges::count(line.view(), '[') + std::ranges::count(line.view(), '{');
  if (has_text && depth < 500 && std::ranges::count(found, text) == 0) std::abort();
  return 0;
}
