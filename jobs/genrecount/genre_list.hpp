#pragma once

#include <functional>

#include "mrmpi/detail/padded.hpp"

namespace mrmpi {

/// Calls `use` for each genre of a movie's list: `A|B`, `A,B`, or a list of strings or of objects
/// with a name, as Python and JSON print them. Throws for a list of another kind.
void for_each_genre(PaddedView list, const std::function<void(PaddedView)>& use);

/// If `line` is from MovieLens 100K's u.item, sets `list` to its flagged genres, as `A|B|`, and
/// returns true.
bool read_genre_flags(PaddedView line, PaddedString& list);

}  // namespace mrmpi
