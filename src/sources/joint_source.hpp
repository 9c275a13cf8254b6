#pragma once

#include <memory>

#include "sources/file_source.hpp"

namespace mrmpi {

/// The files' splits, and then those of Settings::own_input.
class JointSource final : public Source {
 public:
  /// `own` must outlive it.
  JointSource(std::unique_ptr<FileSource> files, const OwnInput& own)
      : files_(std::move(files)), own_(own) {}

  [[nodiscard]] const InputFiles& files() const override { return files_->files(); }
  void prepare(World& world, std::span<const Bundle> wanted, ReadLimits limits,
               const std::function<void(std::uint64_t)>& on_start) override;
  [[nodiscard]] std::vector<Bundle> bundles(std::uint64_t wanted) const override;
  [[nodiscard]] std::unique_ptr<SplitReader> reader(ReadLimits limits,
                                                    std::function<void()> poll) const override;
  [[nodiscard]] std::uint64_t memory_bytes() const override { return files_->memory_bytes(); }
  [[nodiscard]] std::uint64_t fingerprint() const override {
    return files_->fingerprint() + own_.fingerprint;
  }

 private:
  std::unique_ptr<FileSource> files_;
  const OwnInput& own_;
};

}  // namespace mrmpi
