#pragma once

#include <hdf5.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "base/file.hpp"
#include "base/file_writer.hpp"
#include "mrmpi/columns.hpp"

namespace mrmpi {

/// Owns an HDF5 identifier of any kind.
class Handle {
 public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }
  [[nodiscard]] bool is_open() const { return id_ >= 0; }
  hid_t release() { return std::exchange(id_, -1); }

 private:
  hid_t id_ = -1;
};

/// The type of an element in memory.
hid_t native_type(Element element);

/// An open HDF5 file, unlocked and with small caches. Every failure throws an Error that names it,
/// and HDF5 prints nothing.
class Hdf5File {
 public:
  enum class Mode : std::uint8_t { read, create };

  /// A new file gets the format's version, and reading checks it.
  Hdf5File(const std::filesystem::path& path, Mode mode);

  [[nodiscard]] hid_t root() const { return file_; }
  [[nodiscard]] const std::string& path() const { return plain_.path(); }

  /// Throws if an HDF5 call has failed. Pass each call's result straight to check() or own(), since
  /// the next call clears HDF5's error stack.
  template <class Status>
  Status check(Status status) const {
    if (status < 0) fail();
    return status;
  }
  [[nodiscard]] Handle own(hid_t id) const { return Handle(check(id)); }
  /// Closing writes, so in a new file it can fail.
  void close(Handle& handle) const { check(H5Idec_ref(handle.release())); }

  [[nodiscard]] Handle add_group(const char* name) const;
  /// Gives `object` an attribute: a string if `texts` has one, and otherwise a list of strings.
  void describe(hid_t object, const std::string& name, const std::vector<std::string>& texts) const;
  /// Reads `count` elements of `dataset` from `first` on, and verifies their chunks' checksums.
  void read(hid_t dataset, Element element, hsize_t first, hsize_t count, char* into) const;

  /// Says that `bytes` more have been written, so that the disk can work beside the job.
  void wrote(std::uint64_t bytes) { plain_.has_grown(bytes); }
  /// All other handles into the file must be closed by now.
  void sync_and_close();

 private:
  [[nodiscard]] Handle access_list() const;
  void create(hid_t access);
  void open(hid_t access);
  void set_attribute(hid_t object, const char* name, hid_t type, hsize_t count,
                     const void* values) const;
  [[noreturn]] void fail() const;

  Mode mode_;
  /// Open from before HDF5's first write, so that its sync reports every late error.
  FileWriter plain_;
  Handle file_;
};

}  // namespace mrmpi
