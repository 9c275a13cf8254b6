#pragma once

#include <filesystem>

#include "compact/index.hpp"
#include "mrmpi/detail/text_buffer.hpp"

namespace mrmpi {

/// Prints a compact index as positionindex writes one, or without positions as frequencyindex does.
/// Those go by the documents' names, so it sorts them, in `scratch` if they are many.
void print_as_text(compact::Index& index, const std::filesystem::path& scratch, TextBuffer& out);

}  // namespace mrmpi
