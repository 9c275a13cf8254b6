#pragma once

// Documents that are JSON objects: one a line, one after another in any layout, or in an array.

#include "documents/framer.hpp"
#include "documents/parser.hpp"

namespace mrmpi {

std::unique_ptr<Framer> json_framer();

/// FileForm::json_lines if the first object that `head` shows has a line to itself, else json.
FileForm form_of_json(std::string_view head);

/// An object takes its own size again in memory, and at worst five times that.
std::unique_ptr<DocumentParser> json_parser(const DocumentRules& rules);

}  // namespace mrmpi
