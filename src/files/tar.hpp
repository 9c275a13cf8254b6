#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "files/members.hpp"
#include "files/stream.hpp"

namespace mrmpi {

/// Called for each regular member during listing, with a stream of its bytes that lasts for the
/// call. Returns the entry to store for the member.
using MemberPreview =
    std::function<Entry(const Entry& entry, std::string_view name, std::unique_ptr<Stream> bytes)>;

/// Reads `tar`, which is already decompressed, to its end. Each member's entry is `archive` with
/// the member's offset and size.
Members list_tar(Stream& tar, const Entry& archive, const std::string& path,
                 const ReadContext& context, const MemberPreview& preview);

}  // namespace mrmpi
