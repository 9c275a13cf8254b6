#pragma once

// Documents that are the `conversion` records of a WARC file, as in Common Crawl's WET files.

#include "documents/framer.hpp"
#include "documents/parser.hpp"

namespace mrmpi {

/// Other WARC records are gaps, but for responses, which the parser refuses.
std::unique_ptr<Framer> wet_framer();

std::unique_ptr<DocumentParser> wet_parser(const DocumentRules& rules);

}  // namespace mrmpi
