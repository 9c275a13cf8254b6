#pragma once

#include "mrmpi/context.hpp"

namespace mrmpi {

/// Throws if any of the files is a part of an index, whose postings would be taken for words.
void refuse_earlier_indexes(const InputFiles& files);

/// Throws for an id that two records have, at the places that InputFiles::describe has given.
[[noreturn]] void refuse_repeated_id(std::string_view id, std::string_view first,
                                     std::string_view again);

}  // namespace mrmpi
