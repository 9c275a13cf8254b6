#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "files/format.hpp"
#include "files/stream.hpp"

namespace mrmpi {

/// `encoding`, or empty if it is a name for UTF-8. Throws a UsageError if ICU doesn't know it.
std::string checked_encoding(const std::string& encoding);

/// Whether each character takes two bytes or more.
bool is_wide(Charset charset, const std::string& encoding);

/// The text of `source` as UTF-8, BOM included; for Charset::utf8 the result is `source`.
/// `encoding` is for Charset::named. Reading throws an Error at bytes that don't fit the charset.
std::unique_ptr<Stream> transcode(std::unique_ptr<Stream> source, Charset charset,
                                  const std::string& encoding, std::string_view path);

}  // namespace mrmpi
