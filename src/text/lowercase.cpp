#include "text/lowercase.hpp"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <optional>

#include "base/utf8.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {
namespace {

/// The lower case of `code`, unless it is an irregular capital.
std::optional<UChar32> regular_lower(UChar32 code) {
  const bool is_sigma = code == U'Σ' || code == U'Ϲ';  // The lunate one folds to the other.
  const UChar32 lower = u_tolower(code);
  if (is_sigma || U8_LENGTH(lower) != U8_LENGTH(code)) return std::nullopt;
  return lower;
}

void encode(UChar32 code, void* to) {
  std::size_t size = 0;
  U8_APPEND_UNSAFE(static_cast<std::uint8_t*>(to), size, code);
}

/// The scripts of India, South-East Asia, China, Japan and Korea have no case.
bool leads_caseless_block(std::uint8_t lead) {
  return lead == 0xe0 || (lead >= 0xe3 && lead <= 0xed && lead != 0xea);
}

}  // namespace

std::string lowercase(std::string_view word, const char* language) {
  std::string lowered;
  icu::StringByteSink<std::string> sink(&lowered);
  UErrorCode status = U_ZERO_ERROR;
  icu::CaseMap::utf8ToLower(language, 0, {word.data(), static_cast<std::int32_t>(word.size())},
                            sink, nullptr, status);
  if (U_FAILURE(status) != 0) {
    throw Error("cannot lower the case of " + printable(word, 40) + ": " + u_errorName(status));
  }
  return lowered;
}

WindowLowercaser::WindowLowercaser() {
  for (std::size_t code = 0x80; code < two_byte_lower_.size(); ++code) {
    if (const auto lower = regular_lower(static_cast<UChar32>(code))) {
      std::array<char, U8_MAX_LENGTH> bytes{};
      encode(*lower, bytes.data());
      two_byte_lower_[code] = load<std::uint16_t>(bytes.data());
    }
  }
}

PaddedView WindowLowercaser::lower(PaddedView text) {
  irregular_.clear();
  char* lowered = lowered_.resize(text.size());
  if (!lower_ascii(text, lowered)) lower_beyond_ascii(lowered, text.size());
  return lowered_.view();
}

void WindowLowercaser::lower_beyond_ascii(char* text, std::size_t size) {
  for (std::size_t at = 0; at < size; at += kWindowBytes) {
    const PaddedView window(text + at, std::min(kWindowBytes, size - at));
    for (const std::uint32_t lead : find_lead_bytes(window, leads_)) {
      const std::size_t offset = at + lead;
      if (!lower_character(text + offset, size - offset) && irregular_.size() < kWindowBytes) {
        irregular_.push_back(static_cast<std::uint32_t>(offset));
      }
    }
  }
}

inline bool WindowLowercaser::lower_character(char* bytes, std::size_t available) const {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes);
  if (data[0] < 0xe0) {
    if (available < 2 || !U8_IS_TRAIL(data[1])) return true;
    const std::uint16_t lower = two_byte_lower_[(data[0] & 0x1fU) << 6U | (data[1] & 0x3fU)];
    if (lower != 0) store(bytes, lower);
    return lower != 0;
  }
  if (leads_caseless_block(data[0])) return true;
  std::size_t size = 0;
  const UChar32 code = take_character({bytes, available}, size);
  if (code < 0) return true;
  const std::optional<UChar32> lower = regular_lower(code);
  if (lower) encode(*lower, bytes);
  return lower.has_value();
}

}  // namespace mrmpi
