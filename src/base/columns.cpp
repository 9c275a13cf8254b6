#include "mrmpi/columns.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mrmpi {

void Columns::write(std::string_view text) {
  if (text.empty()) return;
  throw UsageError("this job writes lines of text and not typed pairs; leave out --format hdf5");
}

void Columns::refuse_mixed_types() {
  throw UsageError(
      "the job writes rows of more than one type, and a column has only one; convert them in the "
      "job, or leave out --format hdf5");
}

std::string Columns::field_name(std::span<const std::string> names) const {
  if (!names.empty()) return names[row_.size()];
  if (row_.size() < 2) return row_.empty() ? "keys" : "values";
  return fmt::format("values{}", row_.size());
}

void Columns::claim(const std::string& name) {
  if (name.empty() || name == "." || name.find('/') != std::string::npos ||
      !names_.insert(name).second) {
    throw Error(fmt::format("the job can't add a column \"{}\"; give each its own name, without /",
                            printable(name)));
  }
}

void ArrayBuffer::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t count = std::min(bytes.size(), static_cast<std::size_t>(full_ - at_));
    at_ = std::copy_n(bytes.data(), count, at_);
    if (at_ == full_) flush();
    bytes.remove_prefix(count);
  }
}

void ArrayBuffer::flush() {
  const auto size = static_cast<std::size_t>(at_ - chunk_.data());
  store_chunk(chunk_.data(), size);
  flushed_bytes_ += size;
  at_ = chunk_.data();
}

}  // namespace mrmpi
