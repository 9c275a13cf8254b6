#include "hdf5/hdf5_file.hpp"
#include "hdf5/module.hpp"
#include "result/manifest.hpp"

namespace mrmpi {

namespace {

/// Keeps a file open for its dataset. `file` must come first, so that it is closed last.
struct OpenDataset {
  std::shared_ptr<const Hdf5File> file;
  Handle dataset;
};

Element element_in(const Hdf5File& file, hid_t dataset) {
  const Handle type = file.own(H5Dget_type(dataset));
  const std::size_t size = H5Tget_size(type);
  if (H5Tget_class(type) == H5T_FLOAT) return size == 4 ? Element::float32 : Element::float64;
  if (H5Tget_sign(type) != H5T_SGN_NONE) return Element::int64;
  return size == 1 ? Element::byte : Element::uint64;
}

StoredArray open_array(const std::shared_ptr<const Hdf5File>& file, const std::string& path) {
  const auto open = std::make_shared<OpenDataset>(
      OpenDataset{file, file->own(H5Dopen2(file->root(), path.c_str(), H5P_DEFAULT))});
  const Handle space = file->own(H5Dget_space(open->dataset));
  if (H5Sget_simple_extent_ndims(space) != 1) {
    fail_damaged_result(file->path(), printable(path) + " has the wrong shape");
  }
  const auto size = static_cast<std::uint64_t>(file->check(H5Sget_simple_extent_npoints(space)));
  const Element element = element_in(*file, open->dataset);
  return {file->path(), element, size,
          [open, element](std::uint64_t first, std::uint64_t count, char* into) {
            open->file->read(open->dataset, element, first, count, into);
          }};
}

std::string column_name(const Hdf5File& file, hsize_t index) {
  const auto copy = [&](char* into, std::size_t room) {
    return static_cast<std::size_t>(file.check(H5Lget_name_by_idx(
        file.root(), ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, index, into, room, H5P_DEFAULT)));
  };
  std::string name(copy(nullptr, 0), '\0');
  copy(name.data(), name.size() + 1);
  return name;
}

StoredColumn open_column(const std::shared_ptr<const Hdf5File>& file, const std::string& name) {
  if (H5Iget_type(file->own(H5Oopen(file->root(), name.c_str(), H5P_DEFAULT))) != H5I_GROUP) {
    return {name, open_array(file, name)};
  }
  using Strings = Column<std::string>;
  StoredArray bytes = open_array(file, name + Strings::kBytes);
  StoredArray starts = open_array(file, name + Strings::kStarts);
  if (bytes.element() != Element::byte || starts.element() != Element::uint64) starts.fail();
  return {name, std::move(bytes), std::move(starts)};
}

}  // namespace

std::vector<StoredColumn> open_hdf5_part(const std::filesystem::path& path) {
  const auto file = std::make_shared<const Hdf5File>(path, Hdf5File::Mode::read);
  H5G_info_t root = {};
  file->check(H5Gget_info(file->root(), &root));
  std::vector<StoredColumn> columns;
  columns.reserve(root.nlinks);
  for (hsize_t index = 0; index < root.nlinks; ++index) {
    columns.push_back(open_column(file, column_name(*file, index)));
  }
  return columns;
}

}  // namespace mrmpi
