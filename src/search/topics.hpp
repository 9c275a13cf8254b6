#pragma once

// TREC's topics: <top> with <num> and <title>, whose end tags may be missing, or the later
// <topic number="..."> with <query>.

#include "mrmpi/detail/padded.hpp"
#include "search/query_file.hpp"

namespace mrmpi::search {

/// Cuts `text` into topics, each of which reaches to the next. Returns none unless the text starts
/// with a tag.
std::vector<PaddedView> find_topics(PaddedView text);

/// The text is the title or query, or else the description. Throws if it lacks that or a number.
NamedQuery read_topic(PaddedView topic);

}  // namespace mrmpi::search
