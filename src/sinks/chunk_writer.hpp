#pragma once

#include <boost/serialization/vector.hpp>
#include <filesystem>
#include <optional>

#include "base/file_writer.hpp"
#include "core/chunk.hpp"
#include "mrmpi/detail/archive.hpp"
#include "runs/blob.hpp"
#include "sinks/extent_writer.hpp"

namespace mrmpi {

/// Where a step's rows are kept: in a blob, or if a checkpoint is to have them, in a folder.
struct KeepingPlace {
  Blob* blob = nullptr;
  std::filesystem::path folder;
};

/// Stores the chunks of one slice.
class ChunkWriter {
 public:
  ChunkWriter(const KeepingPlace& place, WrittenSlice& slice) : blob_(place.blob), slice_(slice) {
    if (blob_ != nullptr) {
      begin_ = end_ = blob_->size();
      return;
    }
    slice.extents = {{kept_file_name(slice.partition, slice.index)}};
    file_.emplace(slice.extents[0],
                  std::make_unique<FileWriter>(File::create(place.folder / slice.extents[0].name)));
  }

  void write(std::string_view bytes) {
    file_ ? file_->write(bytes) : blob_->write(bytes);
    end_ += bytes.size();
  }
  /// Makes a chunk of the bytes since the last.
  void end_chunk(Chunk chunk) {
    chunk.begin = std::exchange(begin_, end_);
    chunk.end = end_;
    chunk.partition = slice_.partition;
    chunk.slice = slice_.index;
    details.chunks.push_back(std::move(chunk));
  }
  void finish() {
    if (file_) file_->finish();
    slice_.details = pack(details);
  }

  KeptSlice details;

 private:
  Blob* blob_;
  WrittenSlice& slice_;
  std::optional<ExtentWriter> file_;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace mrmpi
