#include "compact/facts.hpp"

#include <fmt/format.h>

#include "base/number.hpp"
#include "compact/bytes.hpp"
#include "result/block_index.hpp"

namespace mrmpi::compact {

namespace {

void check_readable(const Result& result) {
  const std::string folder = printable(result.folder().native());
  const Manifest& manifest = result.manifest();
  if (!is_index(manifest)) {
    throw Error(fmt::format("{} is a result of {}, not an index; make one with `mrmpi index`",
                            folder, printable(manifest.job)));
  }
  if (result.property("key_order") != "bytes" || manifest.parts.empty()) {
    throw Error(fmt::format("{} is unsorted map output; run {} again without --reducers 0", folder,
                            printable(manifest.job)));
  }
  if (!is_compact(manifest) && !result.has(block_index_name(manifest.parts[0]))) {
    throw Error(
        fmt::format("{} has parts like {}, which only `mrmpi cat` reads; run {} again without "
                    "--compress and --format",
                    folder, printable(manifest.parts[0]), printable(manifest.job)));
  }
}

std::uint64_t counter(const Result& result, const std::string& name) {
  const Counters& counters = result.manifest().steps.back().second;
  return counters.contains(name) ? counters.at(name) : 0;
}

}  // namespace

Facts::Facts(const Result& result) {
  check_readable(result);
  is_text = !is_compact(result.manifest());
  layout.has_positions = result.property("postings") == "positions";
  if (!is_text) {
    layout.shelf_bits = parse_number<unsigned>(result.property(kShelfProperty)).value_or(0);
    require(layout.shelf_bits > 0 && layout.shelf_bits <= Layout::kMostShelfBits);
  }
  tokens = {result.property("tokens"), result.property("case"), result.property("stem"),
            result.property("stopwords"), !result.property("folding").empty()};
  has_files_as_documents = result.property("documents") == "files";
  stores_text = !result.property(kStoreProperty).empty();
  parts = static_cast<std::uint32_t>(result.manifest().parts.size());
  documents = counter(result, kDocumentsCounter);
  terms = counter(result, kTermsCounter);
  sources = !is_text ? counter(result, kSourcesCounter) : has_files_as_documents ? documents : 0;
}

std::string Facts::options() const {
  return printable(fmt::format(" --tokens {} --case {}{}{}{}", tokens.tokens, tokens.letter_case,
                               tokens.stem.empty() ? "" : " --stem " + tokens.stem,
                               tokens.stopwords.empty() ? "" : " --stopwords LIST",
                               layout.has_positions ? "" : " --no-positions"));
}

}  // namespace mrmpi::compact
