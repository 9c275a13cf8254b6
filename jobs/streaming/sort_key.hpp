#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "mrmpi/detail/padded.hpp"

namespace mrmpi::streaming {

/// sort's -n and -r.
struct Order {
  bool numeric = false;
  bool reverse = false;
};

/// Appends an encoding of `field` whose byte order is `order`. No encoding is the start of another.
/// Unless reversed, a missing field sorts first.
void append_sortable(std::optional<std::string_view> field, Order order, PaddedString& out);

/// Removes one encoded field from the start of `bytes`, and returns it as text.
std::string take_sortable(std::string_view& bytes, Order order);

}  // namespace mrmpi::streaming
