#pragma once

#include <array>
#include <filesystem>
#include <map>

#include "core/sink.hpp"
#include "files/format.hpp"
#include "result/manifest.hpp"
#include "runs/blob.hpp"
#include "runs/format.hpp"

namespace mrmpi {

/// Writes a result's parts, and its side table, as lines of text.
///
/// Ranks can share a part unless it is compressed. Its first slice is written at once. A later one
/// waits in the store until join() knows the sizes before it.
class TextSink : public Sink {
 public:
  TextSink(std::filesystem::path folder, Partitions partitions, const Settings& settings,
           Codec codec, PageStore& store)
      : folder_(std::move(folder)),
        partitions_(partitions),
        settings_(settings),
        codec_(codec),
        store_(store) {}

  [[nodiscard]] Slicing finest_slicing() const override {
    return codec_ == Codec::none ? Slicing::between_values : Slicing::whole_parts;
  }
  std::unique_ptr<SliceWriter> open(WrittenSlice& slice) override;
  void join(World& world, std::span<WrittenSlice> shared,
            const std::function<void(std::uint64_t)>& on_start) override;

  /// Names within the folder: the partition's own file, and then its block index if it has one.
  [[nodiscard]] virtual std::vector<std::string> names(std::uint32_t partition) const;
  /// Collective. Finishes the files, once all slices are written. It may replace this rank's
  /// `slices`, and the new ones are what describe() must be given. Returns how many bytes this rank
  /// has added to the parts.
  virtual std::uint64_t complete(World& /*world*/, std::vector<WrittenSlice>& /*slices*/) {
    return 0;
  }
  /// Adds the files of all ranks' slices to the manifest, and writes any that the format has beside
  /// them. One rank calls it.
  virtual void describe(std::vector<WrittenSlice> slices, Manifest& manifest) const;

 protected:
  [[nodiscard]] virtual std::string_view extension() const { return extension_of(codec_); }

  std::filesystem::path folder_;
  Partitions partitions_;

 private:
  [[nodiscard]] std::size_t stream_count() const { return settings_.writes_tables ? 2 : 1; }

  const Settings& settings_;
  Codec codec_;
  PageStore& store_;
  /// The bytes of slices that wait for join(), by partition and slice: their text, and a table's
  /// entries.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::array<std::shared_ptr<Blob>, 2>> waiting_;
};

}  // namespace mrmpi
