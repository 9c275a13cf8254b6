#include "mrmpi/runs/run_writer.hpp"

namespace mrmpi {

namespace {

constexpr std::size_t kBufferBytes = 64 * kKiB;
constexpr std::size_t kMostHeaderBytes = 5 * kVarintRoom;
/// Reducing a value takes about as long as handling this many bytes.
constexpr std::uint64_t kValueWeight = 16;

}  // namespace

RunWriter::RunWriter(const RecordFormat& format, const RunList& list)
    : format_(format),
      list_(2 * kListBytes),
      buffer_(kBufferBytes),
      most_marks_(list.most_marks()),
      mark_spacing_(list.mark_spacing()),
      weight_(mark_spacing_) {
  run_.blob = std::make_shared<Blob>(list.store());
}

char* RunWriter::put_string(char* out, PaddedView value) {
  const auto used = static_cast<std::size_t>(out - list_.data());
  if (const std::size_t room = kListBytes + value.size() + 2 * kPadding; room > list_.size()) {
    list_.reserve(room);
    list_.resize(room);
  }
  return copy_padded(value, put_small_varint(list_.data() + used, value.size()));
}

void RunWriter::write_record(PaddedView subkey, const char* list_end, std::uint64_t count) {
  const PaddedView list(list_.data(), static_cast<std::size_t>(list_end - list_.data()));
  const PaddedView key = key_is_new_ ? next_key_ : key_.view();
  const std::size_t most = kMostHeaderBytes + key.size() + subkey.size() + list.size();
  run_.largest_record = std::max(run_.largest_record, most);
  run_.values += count;
  if (buffered_ + most + kPadding > buffer_.size()) [[unlikely]] {
    make_room(most + kPadding);
  }

  const std::uint64_t weight = count * kValueWeight + (format_.numbers ? 0 : list.size()) +
                               (key_is_new_ ? key.size() / 2 : 0);
  if (weight_ + weight > mark_spacing_) [[unlikely]] {
    add_mark(subkey);
  }
  weight_ += weight;

  char* out = buffer_.data() + buffered_;
  const std::size_t shared =
      key_is_new_ ? common_prefix(key, key_.view()) : common_prefix(subkey, subkey_.view());
  const PaddedView rest = (key_is_new_ ? key : subkey).substr(shared);
  out = put_small_varint(out, 2 * rest.size() + (key_is_new_ ? 1 : 0));
  out = copy_padded(rest, put_small_varint(out, shared));
  if (key_is_new_) {
    out = copy_padded(subkey, put_small_varint(out, subkey.size()));
    key_.assign(key);
    key_is_new_ = false;
  }
  subkey_.assign(subkey);

  out = put_varint(out, 2 * list.size() + (count > 1 ? 1 : 0));
  char* after_count = put_varint(out, count);
  out = copy_padded(list, count > 1 ? after_count : out);
  buffered_ = static_cast<std::size_t>(out - buffer_.data());
}

void RunWriter::add_mark(PaddedView subkey) {
  if (!run_.marks.empty()) run_.marks.back().weight = weight_;
  weight_ = 0;
  while (run_.marks.size() >= most_marks_) thin_marks(run_.marks, mark_spacing_ *= 2);

  const PaddedView key = key_is_new_ ? next_key_ : key_.view();
  const bool whole = key.size() + subkey.size() <= Mark::kMostBytes;
  run_.marks.push_back({.key = std::string(key.substr(0, Mark::kMostBytes)),
                        .subkey = std::string(whole ? subkey : PaddedView()),
                        .whole = whole,
                        .offset = run_.blob->size() + buffered_});
}

void RunWriter::make_room(std::size_t bytes) {
  run_.blob->append({buffer_.data(), buffered_});
  buffered_ = 0;
  if (bytes > buffer_.size()) buffer_ = std::vector<char>(bytes);
}

Run RunWriter::finish() {
  make_room(0);
  if (!run_.marks.empty()) run_.marks.back().weight = weight_;
  return std::move(run_);
}

}  // namespace mrmpi
