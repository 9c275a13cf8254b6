#include <algorithm>
#include <array>
#include <list>

#include "hdf5/fletcher.hpp"
#include "hdf5/hdf5_file.hpp"
#include "hdf5/module.hpp"

namespace mrmpi {

namespace {

bool all_fit_32_bits(const char* numbers, std::size_t count) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < count; ++i) bits |= load<std::uint64_t>(numbers + 8 * i);
  return bits >> 32U == 0;
}

/// Narrows 64-bit numbers in place, eight at a time so that the compiler can use vectors. It may
/// touch up to seven numbers past `count`.
void narrow_to_32_bits(char* numbers, std::size_t count) {
  std::array<std::uint32_t, 8> row{};
  for (std::size_t i = 0; i < count; i += row.size()) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      row[j] = static_cast<std::uint32_t>(load<std::uint64_t>(numbers + 8 * (i + j)));
    }
    store(numbers + 4 * i, row);
  }
}

/// Writes whole chunks straight to the file, past HDF5's cache and filters. Unsigned numbers take
/// 32 bits, unless one needs more. The dataset gets its name only once its type is certain.
class DatasetWriter final : public ArrayBuffer {
 public:
  DatasetWriter(Hdf5File& file, std::string path, Element element)
      : file_(file),
        path_(std::move(path)),
        element_(element),
        is_narrow_(element == Element::uint64) {}

  void finish() override {
    flush();
    const Handle linking = file_.own(H5Pcreate(H5P_LINK_CREATE));
    file_.check(H5Pset_create_intermediate_group(linking, 1));
    file_.check(H5Olink(dataset_, file_.root(), path_.c_str(), linking, H5P_DEFAULT));
    file_.close(dataset_);
  }

 private:
  void store_chunk(char* chunk, std::size_t bytes) override {
    const std::size_t count = bytes / size_of(element_);
    if (!dataset_.is_open()) {
      // An array shorter than a chunk gets a chunk of about its own length.
      const std::size_t rows = (count + kFletcherRowBytes - 1) / kFletcherRowBytes;
      chunk_length_ = std::max<std::size_t>(rows, 1) * kFletcherRowBytes;
      create();
    }
    if (is_narrow_ && !all_fit_32_bits(chunk, count)) widen();
    if (is_narrow_) narrow_to_32_bits(chunk, count);
    if (count > 0) append(chunk, count);
  }

  void create() {
    const Handle creation = file_.own(H5Pcreate(H5P_DATASET_CREATE));
    file_.check(H5Pset_chunk(creation, 1, &chunk_length_));
    file_.check(H5Pset_fletcher32(creation));
    length_ = 0;
    const hsize_t unlimited = H5S_UNLIMITED;
    const Handle space = file_.own(H5Screate_simple(1, &length_, &unlimited));
    const hid_t type = is_narrow_ ? H5T_NATIVE_UINT32 : native_type(element_);
    dataset_ = file_.own(H5Dcreate_anon(file_.root(), type, space, creation, H5P_DEFAULT));
  }

  void append(char* chunk, std::size_t count) {
    const std::size_t width = is_narrow_ ? 4 : size_of(element_);
    const std::size_t bytes = chunk_length_ * width;
    std::fill(chunk + count * width, chunk + bytes, 0);
    const std::uint32_t checksum = fletcher32({chunk, bytes});
    store(chunk + bytes, checksum);

    const hsize_t first = std::exchange(length_, length_ + count);
    file_.check(H5Dset_extent(dataset_, &length_));
    file_.check(H5Dwrite_chunk(dataset_, H5P_DEFAULT, 0, &first, bytes + sizeof checksum, chunk));
    file_.wrote(bytes);
  }

  /// Copies the chunks so far into a dataset of 64 bits. Later chunks reuse the old ones' space.
  void widen() {
    Handle narrow = std::move(dataset_);
    const hsize_t length = length_;
    is_narrow_ = false;
    create();
    std::vector<char> chunk(kChunkBytes + kPadding);
    while (length_ < length) {
      file_.read(narrow, element_, length_, chunk_length_, chunk.data());
      append(chunk.data(), chunk_length_);
    }
    file_.close(narrow);
  }

  Hdf5File& file_;
  std::string path_;
  Element element_;
  bool is_narrow_;
  Handle dataset_;
  hsize_t chunk_length_ = 0;
  hsize_t length_ = 0;
};

class PartWriter final : public Columns {
 public:
  explicit PartWriter(const std::filesystem::path& path) : file_(path, Hdf5File::Mode::create) {}

  void finish() override {
    for (DatasetWriter& dataset : datasets_) dataset.finish();
    file_.sync_and_close();
  }

 private:
  ArrayBuffer& add_array(const std::string& path, Element element) override {
    return datasets_.emplace_back(file_, path, element);
  }

  Hdf5File file_;
  std::list<DatasetWriter> datasets_;
};

}  // namespace

std::unique_ptr<Columns> create_hdf5_part(const std::filesystem::path& path) {
  return std::make_unique<PartWriter>(path);
}

}  // namespace mrmpi
