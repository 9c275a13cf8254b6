#pragma once

// Documents that are JSON objects: one a line, one after another in any layout, or in an array.

#include "documents/framer.hpp"
#include "documents/parser.hpp"

namespace mrmpi {

std::unique_ptr<Framer> json_framer();

/// FileForm::json_lines if the first object that `head` shows has a line to itself, else json. If
/// that object is longer than `head`, the file's name decides.
FileForm form_of_json(std::string_view name, std::string_view head);

/// A parser of JSON objects. Beside the record, it usually takes the record's size in memory, and
/// simdjson's buffers can take five times that.
std::unique_ptr<DocumentParser> json_parser(const DocumentRules& rules);

}  // namespace mrmpi
