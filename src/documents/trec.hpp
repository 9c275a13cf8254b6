#pragma once

// Documents in TREC's SGML, from <DOC> to </DOC>.

#include "documents/framer.hpp"
#include "documents/parser.hpp"

namespace mrmpi {

std::unique_ptr<Framer> trec_framer();

/// Each element directly inside DOC is a field, without its tags and the space at its ends.
std::unique_ptr<DocumentParser> trec_parser(const DocumentRules& rules);

/// Whether `text` starts with the tag <NAME, in any case. For an end tag, `name` starts with "/".
bool starts_with_tag(std::string_view text, std::string_view name);

}  // namespace mrmpi
