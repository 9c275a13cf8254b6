#include "hdf5/hdf5_file.hpp"

#include <fmt/format.h>

#include <charconv>

#include "hdf5/module.hpp"
#include "result/manifest.hpp"

namespace mrmpi {

namespace {

constexpr const char* kVersionAttribute = "format_version";
constexpr std::size_t kMetadataCacheBytes = 256 * kKiB;

/// What HDF5's error stack says: the innermost message, and the system's error if there was one.
struct Cause {
  std::string message;
  int error = 0;
};

herr_t note_cause(unsigned /*depth*/, const H5E_error2_t* entry, void* into) {
  constexpr std::string_view kLabel = "errno = ";
  Cause& cause = *static_cast<Cause*>(into);
  const std::string_view text = entry->desc != nullptr ? entry->desc : "";
  if (cause.message.empty()) cause.message = text;
  if (const std::size_t at = text.rfind(kLabel); cause.error == 0 && at != std::string::npos) {
    std::from_chars(text.data() + at + kLabel.size(), text.data() + text.size(), cause.error);
  }
  return 0;
}

}  // namespace

hid_t native_type(Element element) {
  switch (element) {
    case Element::byte:
      return H5T_NATIVE_UINT8;
    case Element::uint64:
      return H5T_NATIVE_UINT64;
    case Element::int64:
      return H5T_NATIVE_INT64;
    case Element::float32:
      return H5T_NATIVE_FLOAT;
    default:
      return H5T_NATIVE_DOUBLE;
  }
}

Hdf5File::Hdf5File(const std::filesystem::path& path, Mode mode)
    : mode_(mode), plain_(mode == Mode::create ? File::create(path) : File::open(path)) {
  // HDF5's clean-up at exit crashes on a file whose closing has failed.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  mode == Mode::create ? create(access_list()) : open(access_list());
}

Handle Hdf5File::access_list() const {
  Handle access = own(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_fapl_sec2(access));
  check(H5Pset_file_locking(access, false, true));
  // The oldest format whose metadata all has checksums.
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  // Closing fails, and isn't put off, while anything in the file is open.
  check(H5Pset_fclose_degree(access, H5F_CLOSE_SEMI));
  check(H5Pset_cache(access, 0, 0, 0, 0));  // We hold the chunks ourselves.

  H5AC_cache_config_t cache = {};
  cache.version = H5AC__CURR_CACHE_CONFIG_VERSION;
  check(H5Pget_mdc_config(access, &cache));
  cache.set_initial_size = true;
  cache.initial_size = cache.min_size = cache.max_size = kMetadataCacheBytes;
  check(H5Pset_mdc_config(access, &cache));
  return access;
}

void Hdf5File::create(hid_t access) {
  const Handle creation = own(H5Pcreate(H5P_FILE_CREATE));
  check(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
  file_ = own(H5Fcreate(path().c_str(), H5F_ACC_TRUNC, creation, access));
  set_attribute(file_, kVersionAttribute, H5T_NATIVE_UINT64, 1, &kHdf5FormatVersion);
}

void Hdf5File::open(hid_t access) {
  file_ = own(H5Fopen(path().c_str(), H5F_ACC_RDONLY, access));
  const Handle attribute = own(H5Aopen(file_, kVersionAttribute, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(own(H5Aget_space(attribute))) != 1) fail();
  std::uint64_t version = 0;
  check(H5Aread(attribute, H5T_NATIVE_UINT64, &version));
  if (version > kHdf5FormatVersion) fail_later_version(path());
}

Handle Hdf5File::add_group(const char* name) const {
  return own(H5Gcreate2(file_, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

void Hdf5File::set_attribute(hid_t object, const char* name, hid_t type, hsize_t count,
                             const void* values) const {
  const Handle space =
      own(count == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &count, nullptr));
  Handle attribute = own(H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
  if (count > 0) check(H5Awrite(attribute, type, values));
  close(attribute);
}

void Hdf5File::describe(hid_t object, const std::string& name,
                        const std::vector<std::string>& texts) const {
  const Handle type = own(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, H5T_VARIABLE));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  std::vector<const char*> pointers;
  pointers.reserve(texts.size());
  for (const std::string& text : texts) pointers.push_back(text.c_str());
  set_attribute(object, name.c_str(), type, pointers.size(), pointers.data());
}

void Hdf5File::read(hid_t dataset, Element element, hsize_t first, hsize_t count,
                    char* into) const {
  const Handle from = own(H5Dget_space(dataset));
  check(H5Sselect_hyperslab(from, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
  const Handle to = own(H5Screate_simple(1, &count, nullptr));
  check(H5Dread(dataset, native_type(element), to, from, H5P_DEFAULT, into));
}

void Hdf5File::sync_and_close() {
  close(file_);
  plain_.finish();
}

void Hdf5File::fail() const {
  Cause cause;
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_cause, &cause);
  if (cause.error != 0) fail_on(mode_ == Mode::read ? "read" : "write", path(), cause.error);
  if (mode_ == Mode::read) fail_damaged_result(path(), "HDF5 says: " + printable(cause.message));
  throw Error(fmt::format("cannot write {}: HDF5 says \"{}\"; try again, or with --format text",
                          printable(path()), printable(cause.message)));
}

}  // namespace mrmpi
