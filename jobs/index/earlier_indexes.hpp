#pragma once

#include "mrmpi/context.hpp"

namespace mrmpi {

/// Throws if any of the files is a part of an index, whose postings would be taken for words.
void refuse_earlier_indexes(const InputFiles& files);

}  // namespace mrmpi
