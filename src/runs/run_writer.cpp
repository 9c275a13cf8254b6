#include "runs/run_writer.hpp"

#include <array>
#include <utility>

namespace mrmpi {

namespace {
constexpr std::size_t kBufferBytes = 64 * kKiB;
}

RunWriter::RunWriter(const PairFormat& format, const RunList& list)
    : format_(format),
      buffer_(kBufferBytes),
      buffer_end_(buffer_.data() + buffer_.size()),
      record_(buffer_.data()),
      list_(record_),
      most_marks_(list.most_marks()),
      mark_spacing_(list.mark_spacing()),
      weight_(mark_spacing_) {
  run_.blob = std::make_shared<Blob>(list.store());
}

void RunWriter::start_partition(std::string prefix) {
  prefix_shared_ =
      static_cast<std::size_t>(std::ranges::mismatch(prefix, prefix_).in1 - prefix.begin());
  prefix_ = std::move(prefix);
}

char* RunWriter::put_first_key(char* out) {
  const std::size_t shared = std::exchange(prefix_shared_, std::nullopt).value();
  const std::string_view own = std::string_view(prefix_).substr(shared);
  out = put_varint(put_varint(out, 2 * (own.size() + key_.size()) + 1), shared);
  return std::ranges::copy(key_, std::ranges::copy(own, out).out).out;
}

char* RunWriter::move_record(char* out, std::size_t needed) {
  run_.blob->write({buffer_.data(), record_});
  const auto written = static_cast<std::size_t>(out - record_);
  const std::ptrdiff_t list_start = std::max<std::ptrdiff_t>(list_ - record_, 0);
  std::memmove(buffer_.data(), record_, written);
  if (written + needed > buffer_.size()) {
    buffer_.reserve(written + needed);
    buffer_.resize(written + needed);
  }
  buffer_end_ = buffer_.data() + buffer_.size();
  record_ = buffer_.data();
  list_ = record_ + list_start;
  return record_ + written;
}

char* RunWriter::widen_head(std::uint64_t head) {
  std::array<char, kVarintRoom> bytes{};
  char* const bytes_end = put_varint(bytes.data(), head);
  char* const list = list_ - 1 + (bytes_end - bytes.data());
  std::memmove(list, list_, head / 2);
  std::copy(bytes.data(), bytes_end, list_ - 1);
  return list + head / 2;
}

void RunWriter::add_mark() {
  if (!run_.marks.empty()) run_.marks.back().weight = weight_;
  weight_ = 0;
  while (run_.marks.size() >= most_marks_) thin_marks(run_.marks, mark_spacing_ *= 2);

  const bool whole = full_bytes_ <= Mark::kMostBytes;
  const auto buffered = static_cast<std::uint64_t>(record_ - buffer_.data());
  run_.marks.push_back(
      {.key = prefix_ + std::string(key_.substr(0, Mark::kMostBytes - prefix_.size())),
       .subkey = std::string(whole ? subkey_.view() : PaddedView()),
       .whole = whole,
       .offset = run_.blob->size() + buffered});
}

Run RunWriter::finish() {
  run_.blob->write({buffer_.data(), record_});
  if (!run_.marks.empty()) run_.marks.back().weight = weight_;
  return std::move(run_);
}

}  // namespace mrmpi
