// Any bytes are read as Parquet or refused with an Error. It needs a build with Arrow, and a folder
// of small Parquet files to start from.

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "documents/parquet.hpp"
#include "mrmpi/detail/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static mrmpi::OpenParquet& open = mrmpi::load_parquet();
  try {
    const auto file = open({"f", size,
                            [&](std::uint64_t offset, std::span<char> into) {
                              std::copy_n(data + offset, into.size(), into.data());
                            },
                            256 * mrmpi::kMiB});
    std::vector<std::uint32_t> columns(file->columns().size());
    std::iota(columns.begin(), columns.end(), 0);
    file->select(columns);
    const std::uint64_t rows = std::min<std::uint64_t>(file->size(), 1000);
    mrmpi::PaddedString record;
    for (std::uint64_t row = 0; row < rows; ++row)
      file->read((row + rows / 2) % rows, record, 1U << 20U);
  } catch (const mrmpi::Error&) {
    return 0;
  }
  return 0;
}
