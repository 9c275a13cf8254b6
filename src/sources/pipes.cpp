#include "sources/pipes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <utility>

#include "base/file.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

void spool_pipes(std::span<const PipedInput> pipes,
                 const std::function<void(std::uint64_t)>& poll) {
  constexpr int kPatienceMilliseconds = 10;
  std::vector<File> named;
  std::vector<File> spools;
  std::vector<pollfd> ends;
  for (const auto& [path, spool] : pipes) {
    const int end = path == kStandardInput
                        ? STDIN_FILENO
                        : named.emplace_back(path, O_RDONLY | O_NONBLOCK).descriptor();
    ends.push_back({end, POLLIN, 0});
    spools.push_back(File::create(spool));
  }
  std::vector<std::uint64_t> sizes(pipes.size());
  std::vector<char> buffer(pipes.empty() ? 0 : 256 * kKiB);
  for (std::size_t open = pipes.size(); open > 0; poll(0)) {
    if (::poll(ends.data(), ends.size(), kPatienceMilliseconds) <= 0) continue;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (ends[i].revents == 0) continue;
      const ssize_t count = read(ends[i].fd, buffer.data(), buffer.size());
      if (count < 0 && errno != EAGAIN && errno != EINTR) fail_on("read", pipes[i].path);
      if (count > 0) {
        const auto size = static_cast<std::size_t>(count);
        spools[i].write_at(std::exchange(sizes[i], sizes[i] + size), {buffer.data(), size});
        poll(size);
      } else if (count == 0) {
        spools[i].close();
        ends[i].fd = -1;
        --open;
      }
    }
  }
}

}  // namespace mrmpi
