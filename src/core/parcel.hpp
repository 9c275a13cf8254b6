#pragma once

#include <string>
#include <vector>

#include "core/source.hpp"

namespace mrmpi {

/// Consecutive splits that one rank has read, as bytes from which any rank can map them. For each
/// split there is a head, its blocks, and its end. The ranks run one program, so these are raw
/// structs.
class Parcel final : public SplitReader {
 public:
  /// Makes an empty parcel, which add() fills up to `most_bytes`.
  Parcel(const InputFiles& files, std::size_t most_bytes);
  /// Opens a parcel from the `bytes` that seal() returned on another rank.
  Parcel(const InputFiles& files, std::string bytes);

  /// Reads the split `number` into the parcel. Returns false if only some of it fitted. The parcel
  /// must then be mapped on this rank, and it reads the rest of that split from `reader`.
  bool add(SplitReader& reader, std::uint64_t number);
  /// Call it after the last add(), with the end of the bundle. Returns the bytes to send.
  std::string& seal(std::uint64_t bundle_end);

  /// What a block takes of a parcel.
  static std::size_t bytes_for(const RecordBlock& block);

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  [[nodiscard]] SplitRange splits() const { return splits_; }

  Split open(std::uint64_t number) override;
  std::optional<RecordBlock> next() override;
  End close() override;

 private:
  template <class T>
  void put(const T& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class T>
  T take() {
    return load<T>(&bytes_[std::exchange(at_, at_ + sizeof(T))]);
  }

  const InputFiles& files_;
  std::string bytes_;
  std::size_t most_bytes_ = 0;
  SplitRange splits_;

  /// Where the split that was opened last starts, and where reading has got to.
  std::size_t opened_at_ = 0;
  std::size_t at_ = 0;
  std::vector<PaddedView> records_;

  /// Of a split that didn't fit: where its bytes end, the block that was left over, and its reader.
  std::size_t cut_at_ = SIZE_MAX;
  std::optional<RecordBlock> left_over_;
  SplitReader* rest_ = nullptr;
};

}  // namespace mrmpi
