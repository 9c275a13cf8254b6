#include "sources/binary_reader.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"

namespace mrmpi {

void BinaryReader::open(std::uint32_t file, std::uint64_t begin, std::uint64_t end) {
  bytes_.seek(file, begin + (record_bytes_ - begin % record_bytes_) % record_bytes_);
  if (record_bytes_ > limits_.record_bytes) {
    refuse_long_record(bytes_, "record", limits_.record_bytes, kLineLimitBytes);
  }
  end_ = end;
  records_.clear();
}

std::optional<RecordBlock> BinaryReader::next() {
  bytes_.drop(records_.size() * record_bytes_);
  records_.clear();
  if (bytes_.offset() < end_) {
    const std::uint64_t span =
        std::min({end_ - bytes_.offset(), limits_.block_bytes, limits_.record_bytes});
    const std::uint64_t wanted = ((span - 1) / record_bytes_ + 1) * record_bytes_;
    if (wanted > bytes_.view().size()) bytes_.fill(wanted - bytes_.view().size());
    const PaddedView block = bytes_.view().substr(0, wanted);
    if (block.size() % record_bytes_ != 0)
      check_whole_records(bytes_.path(), bytes_.end(), record_bytes_);
    for (std::size_t at = 0; at < block.size(); at += record_bytes_) {
      records_.emplace_back(block.data() + at, record_bytes_);
    }
    if (!block.empty()) return RecordBlock{records_, block, bytes_.offset()};
  }
  bytes_.check_unchanged();
  return std::nullopt;
}

void check_whole_records(std::string_view path, std::uint64_t file_bytes,
                         std::uint64_t record_bytes) {
  if (file_bytes % record_bytes == 0) return;
  throw Error(fmt::format(
      "{} has {} bytes, which aren't whole records of {}; check the size of a record, or leave the "
      "file out with --exclude",
      printable(path), file_bytes, record_bytes));
}

}  // namespace mrmpi
