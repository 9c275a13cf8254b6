#include "result/stored_column.hpp"

#include <algorithm>
#include <bit>

#include "result/manifest.hpp"

namespace mrmpi {

namespace {

/// Calls use(piece, is_whole) for the pieces of a string, one for each chunk that it lies in.
template <class Use>
void for_each_piece(StoredColumn& column, std::uint64_t row, Use use) {
  if (!column.starts) column.values.fail();
  const auto begin = column.starts->at<std::uint64_t>(row);
  const auto end = column.starts->at<std::uint64_t>(row + 1);
  if (end < begin) column.values.fail();
  for (std::uint64_t at = begin; at < end;) {
    const PaddedView piece = column.values.rest_of_chunk(at).substr(0, end - at);
    use(piece, piece.size() == end - begin);
    at += piece.size();
  }
}

}  // namespace

StoredArray::StoredArray(std::string path, Element element, std::uint64_t size, Read read)
    : path_(std::move(path)),
      element_(element),
      size_bytes_(size * size_of(element)),
      read_(std::move(read)) {}

void StoredArray::widen_cache(std::uint64_t bytes) {
  cache_.assign(std::bit_ceil(std::min(bytes, size_bytes_) / kChunkBytes + 2), {});
}

std::uint64_t StoredArray::memory_bytes() const {
  return std::min(size_bytes_, cache_.size() * kChunkBytes);
}

void StoredArray::fill(Chunk& chunk, std::uint64_t number) {
  const std::uint64_t offset = number * kChunkBytes;
  chunk.size = std::min(kChunkBytes, size_bytes_ - offset);
  chunk.bytes.resize(chunk.size + kPadding);
  read_(offset / size_of(element_), chunk.size / size_of(element_), chunk.bytes.data());
  chunk.number = number;
}

void StoredArray::fail() const { fail_damaged_result(path_, "its arrays do not fit together"); }

PaddedView StoredColumn::string(std::uint64_t row, PaddedString& buffer) {
  PaddedView string;
  buffer.clear();
  for_each_piece(*this, row, [&](PaddedView piece, bool is_whole) {
    if (!is_whole) buffer.append(piece);
    string = is_whole ? piece : buffer.view();
  });
  return string;
}

void StoredColumn::print(std::uint64_t row, TextBuffer& text) {
  switch (values.element()) {
    case Element::byte:
      for_each_piece(*this, row, [&](PaddedView piece, bool /*is_whole*/) { text << piece; });
      break;
    case Element::uint64:
      text << values.at<std::uint64_t>(row);
      break;
    case Element::int64:
      text << values.at<std::int64_t>(row);
      break;
    case Element::float32:
      text << values.at<float>(row);
      break;
    case Element::float64:
      text << values.at<double>(row);
      break;
  }
}

}  // namespace mrmpi
