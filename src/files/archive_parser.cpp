#include "files/archive_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace {

class LzwText final : public Stream {
 public:
  LzwText(std::unique_ptr<Stream> source, std::string_view path)
      : source_(std::move(source)),
        parser_(*source_, ArchiveParser::Kind::lzw, path),
        is_empty_(parser_.next() == nullptr) {}

  std::size_t read(std::span<char> into) override {
    return is_empty_ ? 0 : parser_.read_member(into);
  }

 private:
  std::unique_ptr<Stream> source_;
  ArchiveParser parser_;
  bool is_empty_;
};

}  // namespace

template <class Work>
la_ssize_t ArchiveParser::guarded(const Work& work) {
  try {
    if (!failure_) return static_cast<la_ssize_t>(work());
  } catch (...) {
    failure_ = std::current_exception();
  }
  return ARCHIVE_FATAL;
}

ArchiveParser::ArchiveParser(Stream& source, Kind kind, std::string_view path)
    : source_(source), kind_(kind), path_(path) {
  if (!parser_) throw std::bad_alloc();
  if (kind == Kind::tar) {
    check(archive_read_support_format_tar(parser_.get()));
    check(archive_read_set_options(parser_.get(), "read_concatenated_archives"));
  } else {
    check(archive_read_support_filter_compress(parser_.get()));
    check(archive_read_support_format_raw(parser_.get()));
    check(archive_read_support_format_empty(parser_.get()));
  }
  check(archive_read_open2(parser_.get(), this, nullptr, on_read, on_skip, nullptr));
}

archive_entry* ArchiveParser::next() {
  archive_entry* header = nullptr;
  const int status = archive_read_next_header(parser_.get(), &header);
  if (status == ARCHIVE_EOF && !failure_) return nullptr;
  // It warns of names that don't fit the locale, and leaves their bytes alone, as we want.
  check(status == ARCHIVE_WARN ? ARCHIVE_OK : status);
  return header;
}

std::size_t ArchiveParser::read_member(std::span<char> into) {
  const la_ssize_t count = archive_read_data(parser_.get(), into.data(), into.size());
  check(count < 0 ? ARCHIVE_FATAL : ARCHIVE_OK);
  return static_cast<std::size_t>(count);
}

std::uint64_t ArchiveParser::position() const {
  return static_cast<std::uint64_t>(archive_filter_bytes(parser_.get(), 0));
}

la_ssize_t ArchiveParser::on_read(archive* /*parser*/, void* self, const void** bytes) {
  auto& parser = *static_cast<ArchiveParser*>(self);
  *bytes = parser.buffer_.data();
  return parser.guarded([&] { return parser.source_.read(parser.buffer_); });
}

la_int64_t ArchiveParser::on_skip(archive* /*parser*/, void* self, la_int64_t count) {
  auto& parser = *static_cast<ArchiveParser*>(self);
  // libarchive loops on an error from here. After 0 it tries a read, which reports the error.
  return std::max<la_int64_t>(
      0, parser.guarded([&] { return parser.source_.skip(static_cast<std::uint64_t>(count)); }));
}

void ArchiveParser::check(int status) {
  if (status != ARCHIVE_OK) {
    guarded([&]() -> int {
      // Wrong compressed data may show up here first, but its own error says more.
      source_.skip(UINT64_MAX);
      const char* reason = archive_error_string(parser_.get());
      fail_damaged(path_, fmt::format("it isn't a whole {} ({})",
                                      kind_ == Kind::tar ? "tar archive" : ".Z file",
                                      printable(reason != nullptr ? reason : "")));
    });
  }
  if (failure_) std::rethrow_exception(failure_);
}

std::unique_ptr<Stream> decompress_lzw(std::unique_ptr<Stream> source, std::string_view path) {
  return std::make_unique<LzwText>(std::move(source), path);
}

}  // namespace mrmpi
