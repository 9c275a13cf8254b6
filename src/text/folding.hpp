#pragma once

#include <string>
#include <string_view>

namespace mrmpi {

/// One spelling for all those of `word` that a reader takes for the same: Unicode's NFKC, without
/// invisible characters, and with straight apostrophes. It may be empty. Bytes that aren't UTF-8
/// stay as they are.
std::string fold(std::string_view word);

/// Whether fold() would leave `word` as it is. It is far quicker than fold().
bool is_folded(std::string_view word);

}  // namespace mrmpi
