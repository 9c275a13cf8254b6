#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "mrmpi/base/hash.hpp"
#include "mrmpi/base/sink.hpp"

namespace mrmpi {

/// A range of one of a result's files.
struct Extent {
  std::string name;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  /// The checksum() of its bytes, if that was taken as they were written. Otherwise 0.
  std::uint64_t checksum = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& name& offset& size& checksum;
  }
};

/// An extent's bytes on the way to their file. Taking the checksum here saves reading them back.
class ExtentSink final : public Sink {
 public:
  ExtentSink(std::shared_ptr<Sink> file, Extent& extent, bool takes_checksum)
      : file_(std::move(file)), extent_(extent), takes_checksum_(takes_checksum) {}

  void write(std::string_view bytes) override {
    if (takes_checksum_) extent_.checksum = checksum(bytes, extent_.checksum);
    file_->write(bytes);
  }
  void finish() override { file_->finish(); }

 private:
  std::shared_ptr<Sink> file_;
  Extent& extent_;
  bool takes_checksum_;
};

}  // namespace mrmpi
