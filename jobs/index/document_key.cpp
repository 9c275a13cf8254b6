#include "index/document_key.hpp"

#include <bit>

namespace mrmpi {

namespace {

std::size_t bytes_for(std::uint64_t number) {
  return (static_cast<std::size_t>(std::bit_width(number | 1U)) + 7) / 8;
}

void append_big_endian(PaddedString& out, std::uint64_t number, std::size_t size) {
  const std::uint64_t bytes = __builtin_bswap64(number << (64 - 8 * size));
  out.append({reinterpret_cast<const char*>(&bytes), size});
}

/// A byte for its size, and then the number.
void append_sized(PaddedString& out, std::uint64_t number) {
  append_big_endian(out, bytes_for(number), 1);
  append_big_endian(out, number, bytes_for(number));
}

}  // namespace

DocumentKeys::DocumentKeys(const InputFiles* files, const PostingSyntax& syntax)
    : files_(files), syntax_(syntax) {
  if (files == nullptr) return;
  rank_bytes_ = bytes_for(files->size() - 1);
  for (std::uint32_t rank = 0; rank < files->size(); ++rank) {
    needs_escaping_.push_back(needs_escaping(files->name_at_rank(rank), syntax));
    any_escapes_ = any_escapes_ || needs_escaping_.back();
  }
}

std::string_view DocumentKeys::of_line(std::string_view id) {
  if (!needs_escaping(id, syntax_)) return id;
  // The order holds: any id that starts with this one needs escaping too.
  buffer_.assign(id);
  buffer_.append({"\0", 1});
  return buffer_.view();
}

std::string_view DocumentKeys::of_place(RecordPlace place) {
  buffer_.clear();
  append_sized(buffer_, place.file);
  append_sized(buffer_, place.offset);
  return buffer_.view();
}

std::string_view DocumentKeys::of_file(const InputFile& file, std::uint64_t split_begin) {
  buffer_.clear();
  append_big_endian(buffer_, file.name_rank, rank_bytes_);
  if (split_begin > 0) append_sized(buffer_, split_begin);
  return buffer_.view();
}

}  // namespace mrmpi
