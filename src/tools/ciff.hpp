#pragma once

#include "compact/index.hpp"
#include "mrmpi/detail/text_buffer.hpp"

namespace mrmpi {

/// Writes an index in the Common Index File Format. Throws if that can't
/// hold the index.
void write_ciff(compact::Index& index, TextBuffer& out);

}  // namespace mrmpi
