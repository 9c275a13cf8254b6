#pragma once

#include <memory>
#include <string_view>

#include "files/members.hpp"
#include "files/stream.hpp"

// We read a zip's directory ourselves, as libarchive tells neither a member's place nor its CRC.
// With those, any rank goes straight to its own members.

namespace mrmpi {

/// Each member's entry is `archive` with the member's place, sizes, CRC and packing.
Members list_zip(const std::shared_ptr<const File>& zip, const Entry& archive,
                 const std::string& encoding, ReadContext& context);

/// The member's bytes. Its size and CRC are checked at the end.
std::unique_ptr<Stream> open_zip_member(const std::shared_ptr<const File>& zip, const Entry& member,
                                        std::string_view path, ReadContext& context);

}  // namespace mrmpi
