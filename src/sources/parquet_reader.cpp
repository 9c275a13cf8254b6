#include "sources/parquet_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/divide.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

void ParquetReader::start_file(std::uint32_t file) {
  rows_.reset();
  file_ = file;
  const Workload workload = bytes_.files().workload(file);
  size_ = workload.bytes;
  is_held_ = !workload.cuttable;
  bytes_.seek(file, 0);
  if (is_held_) {
    bytes_.fill(UINT64_MAX);
    if (!bytes_.has_ended()) {
      throw Error(fmt::format("{} is Parquet that is packed again, and has over {}; unpack it",
                              printable(bytes_.path()), format_size(limits_.record_bytes)));
    }
    size_ = bytes_.end();
  }
  rows_ = load_parquet()({bytes_.path(), size_,
                          [this](auto offset, auto into) { read_bytes(offset, into); },
                          bytes_.files().facts().memory_limit_bytes});

  select_columns(*rows_, headings_, header_);
}

void ParquetReader::read_bytes(std::uint64_t offset, std::span<char> into) {
  if (is_held_) {
    bytes_.view().copy(into.data(), into.size(), offset);
    return;
  }
  for (bytes_.seek(file_, offset); !into.empty();) {
    if (bytes_.view().empty() && !bytes_.fill(std::min(into.size(), limits_.block_bytes))) {
      fail_damaged(bytes_.path(), "it ends too early");
    }
    const std::size_t count = bytes_.view().copy(into.data(), into.size());
    bytes_.drop(count);
    into = into.subspan(count);
  }
}

PaddedView ParquetReader::open(std::uint32_t file, std::uint64_t begin, std::uint64_t end) {
  if (!rows_ || file != file_ || !bytes_.is_in(file)) start_file(file);
  row_ = scaled(std::min(begin, size_), rows_->size(), size_);
  end_row_ = scaled(std::min(end, size_), rows_->size(), size_);
  return header_.view();
}

std::uint64_t ParquetReader::offset_of(std::uint64_t row) const {
  return scaled(row, size_, rows_->size());
}

std::optional<RecordBlock> ParquetReader::next() {
  if (row_ >= end_row_) {
    bytes_.check_unchanged();
    return std::nullopt;
  }
  const std::uint64_t offset = offset_of(row_);
  text_.clear();
  record_ends_.clear();
  for (; row_ < end_row_ && text_.size() < limits_.block_bytes; ++row_) {
    const std::size_t start = text_.size();
    rows_->read(row_, text_, start + limits_.record_bytes);
    if (text_.size() - start > limits_.record_bytes) {
      throw Error(fmt::format("{}: row {} is longer than the limit of {}", printable(bytes_.path()),
                              row_ + 1, format_size(limits_.record_bytes)));
    }
    record_ends_.push_back(text_.size());
  }
  records_.clear();
  for (std::size_t start = 0; const std::size_t end : record_ends_) {
    records_.push_back(text_.view().substr(start, end - start));
    start = end;
  }
  return RecordBlock{records_, text_.view(), offset, offset_of(row_) - offset};
}

}  // namespace mrmpi
