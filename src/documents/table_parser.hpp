#pragma once

#include "documents/parser.hpp"

namespace mrmpi {

/// For documents that are the rows of a Table with this header.
std::unique_ptr<DocumentParser> table_parser(PaddedView header, const DocumentRules& rules);

}  // namespace mrmpi
