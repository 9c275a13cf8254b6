#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mrmpi {

/// While one exists, SIGINT, SIGTERM and SIGHUP first remove a folder and then end the process.
/// That happens in the handler, since the job may be stuck and a launcher sends SIGKILL a second
/// later.
class RemoveOnInterrupt {
 public:
  /// `folder` lies directly in the work folder, and `removes` is true on one rank only. That rank
  /// removes `folder`; if the work folder is then empty, it also gives up the claim, and removes
  /// `top` if that is empty. The other ranks wait up to two seconds for it, as a launcher kills all
  /// ranks once any has ended.
  RemoveOnInterrupt(const std::filesystem::path& folder, const std::filesystem::path& top,
                    bool removes);
  RemoveOnInterrupt(const RemoveOnInterrupt&) = delete;
  RemoveOnInterrupt& operator=(const RemoveOnInterrupt&) = delete;
  ~RemoveOnInterrupt();

 private:
  static void handle(int signal);

  std::string folder_;
  std::string top_;
  bool removes_;
  std::vector<int> signals_;
};

}  // namespace mrmpi
