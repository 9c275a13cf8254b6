#include "files/transcode.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>

#include <array>
#include <utility>

#include "files/feed.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace {

/// A converter that stops at bytes that it can't convert, where ICU's default is to replace them.
icu::LocalUConverterPointer open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  ucnv_setFromUCallBack(converter.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
  if (U_FAILURE(status) != 0) {
    throw UsageError(
        fmt::format("--encoding {} is unknown; give a name that ICU knows, such as ISO-8859-1, "
                    "windows-1251, GBK, Shift_JIS or UTF-16LE (`uconv -l` lists them all)",
                    printable(encoding)));
  }
  return converter;
}

class Transcoded final : public Stream {
 public:
  Transcoded(std::unique_ptr<Stream> source, std::string encoding, bool by_bom,
             std::string_view path)
      : feed_(std::move(source)), encoding_(std::move(encoding)), by_bom_(by_bom), path_(path) {}

  std::size_t read(std::span<char> into) override {
    char* out = into.data();
    char* const out_end = out + into.size();
    while (out < out_end && !ended_) {
      std::string_view& in = feed_.available();
      const bool last = in.empty();
      const char* next = last ? "" : in.data();
      const char* const start = next;
      UErrorCode status = U_ZERO_ERROR;
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &out, out_end, &next, start + in.size(),
                     pivot_.data(), &pivot_read_, &pivot_written_, pivot_.data() + pivot_.size(),
                     /*reset=*/0, /*flush=*/static_cast<UBool>(last), &status);
      in.remove_prefix(static_cast<std::size_t>(next - start));
      consumed_ += static_cast<std::uint64_t>(next - start);
      if (status == U_BUFFER_OVERFLOW_ERROR) break;
      if (U_FAILURE(status) != 0) refuse();
      ended_ = last;
    }
    return static_cast<std::size_t>(out - into.data());
  }

 private:
  [[noreturn]] void refuse() const {
    std::array<char, 32> bytes{};
    auto count = static_cast<std::int8_t>(bytes.size());
    UErrorCode status = U_ZERO_ERROR;
    ucnv_getInvalidChars(from_.getAlias(), bytes.data(), &count, &status);
    throw Error(fmt::format(
        "{} isn't valid {} at byte {}; {}, or leave it out with --exclude", printable(path_),
        printable(encoding_), consumed_ - static_cast<std::uint8_t>(count),
        by_bom_ ? "its BOM names that encoding, so repair the file" : "give the right --encoding"));
  }

  Feed feed_;
  std::string encoding_;
  bool by_bom_;
  std::string path_;
  icu::LocalUConverterPointer from_ = open_converter(encoding_);
  icu::LocalUConverterPointer to_ = open_converter("UTF-8");
  /// UTF-16 on its way from one converter to the other.
  std::array<UChar, 2048> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
  std::uint64_t consumed_ = 0;
  bool ended_ = false;
};

/// These converters pass a BOM on as U+FEFF, which is how it comes to count as three bytes.
const char* name_by_bom(Charset charset) {
  switch (charset) {
    case Charset::utf16le:
      return "UTF-16LE";
    case Charset::utf16be:
      return "UTF-16BE";
    case Charset::utf32le:
      return "UTF-32LE";
    default:
      return "UTF-32BE";
  }
}

}  // namespace

std::string checked_encoding(const std::string& encoding) {
  const bool utf8 =
      encoding.empty() || ucnv_getType(open_converter(encoding).getAlias()) == UCNV_UTF8;
  return utf8 ? "" : encoding;
}

bool is_wide(Charset charset, const std::string& encoding) {
  if (charset != Charset::named) return charset != Charset::utf8;
  return ucnv_getMinCharSize(open_converter(encoding).getAlias()) > 1;
}

std::unique_ptr<Stream> transcode(std::unique_ptr<Stream> source, Charset charset,
                                  const std::string& encoding, std::string_view path) {
  if (charset == Charset::utf8) return source;
  const bool by_bom = charset != Charset::named;
  return std::make_unique<Transcoded>(std::move(source), by_bom ? name_by_bom(charset) : encoding,
                                      by_bom, path);
}

}  // namespace mrmpi
