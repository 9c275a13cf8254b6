#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "mrmpi/base/counters.hpp"
#include "mrmpi/input/file_table.hpp"

namespace mrmpi {

/// What a job can reach in both map and reduce.
class Context {
 public:
  Context(const FileTable& files, std::uint32_t parts, Counters& counters,
          std::function<void()> poll)
      : files_(files), parts_(parts), counters_(counters), poll_(std::move(poll)) {}

  /// A named counter, summed over all ranks. The reference lasts to the end of the split or part.
  [[nodiscard]] std::uint64_t& counter(std::string_view name) const {
    const auto found = counters_.find(name);
    return found != counters_.end() ? found->second : counters_[std::string(name)];
  }
  [[nodiscard]] const FileTable& files() const { return files_; }
  [[nodiscard]] std::uint32_t parts() const { return parts_; }
  /// Code that runs for seconds on end calls this now and then, so that a failure elsewhere can
  /// end it. Let whatever it throws pass.
  void poll() const { poll_(); }

 private:
  const FileTable& files_;
  std::uint32_t parts_;
  Counters& counters_;
  std::function<void()> poll_;
};

}  // namespace mrmpi
