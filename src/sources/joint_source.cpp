#include "sources/joint_source.hpp"

namespace mrmpi {

namespace {

class JointReader final : public SplitReader {
 public:
  JointReader(std::unique_ptr<SplitReader> files, std::uint64_t first_own)
      : files_(std::move(files)), first_own_(first_own) {}

  Split open(std::uint64_t number) override {
    number_ = number;
    if (number < first_own_) return files_->open(number);
    const std::uint64_t own = number - first_own_;
    return {{.name = {}, .index = Split::kOwn}, own, own + 1, number};
  }
  std::optional<RecordBlock> next() override {
    return number_ < first_own_ ? files_->next() : std::nullopt;
  }
  End close() override { return number_ < first_own_ ? files_->close() : End{number_ + 1}; }

 private:
  std::unique_ptr<SplitReader> files_;
  std::uint64_t first_own_;
  std::uint64_t number_ = 0;
};

}  // namespace

void JointSource::prepare(World& world, std::span<const Bundle> wanted, ReadLimits limits,
                          const std::function<void(std::uint64_t)>& on_start) {
  std::vector<Bundle> of_files(wanted.begin(), wanted.end());
  std::erase_if(of_files, [&](const Bundle& each) { return each.splits.begin >= files_->end(); });
  files_->prepare(world, of_files, limits, on_start);
}

std::vector<Bundle> JointSource::bundles(std::uint64_t wanted) const {
  std::vector<Bundle> all = files_->bundles(wanted);
  for (std::uint64_t number = files_->end(); const std::uint64_t weight : own_.split_weights) {
    all.push_back({{number, number + 1}, 0, weight});
    ++number;
  }
  return all;
}

std::unique_ptr<SplitReader> JointSource::reader(ReadLimits limits,
                                                 std::function<void()> poll) const {
  return std::make_unique<JointReader>(files_->reader(limits, std::move(poll)), files_->end());
}

}  // namespace mrmpi
