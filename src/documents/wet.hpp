#pragma once

// Documents that are the `conversion` records of a WARC file, as in Common Crawl's WET files.

#include "documents/framer.hpp"
#include "documents/parser.hpp"

namespace mrmpi {

/// Frames `conversion` and `response` records as records, and other types as gaps. The parser
/// reports a response as a fault.
std::unique_ptr<Framer> wet_framer();

std::unique_ptr<DocumentParser> wet_parser(const DocumentRules& rules);

}  // namespace mrmpi
