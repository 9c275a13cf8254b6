#include "core/checkpoint.hpp"

#include <fmt/format.h>

#include <boost/serialization/map.hpp>

#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/number.hpp"
#include "cluster/world.hpp"
#include "mrmpi/detail/archive.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

std::string difference(const Identity& saved, const Identity& now) {
  for (const auto& [what, hash] : now) {
    if (!saved.contains(what) || saved.at(what) != hash) return what + " changed";
  }
  return saved == now ? "" : "the options changed";
}

Checkpoint open_checkpoint(const fs::path& folder, const Identity& identity,
                           const std::function<void()>& on_new) {
  const fs::path path = folder / "identity";
  Checkpoint checkpoint;
  if (fs::exists(path)) {
    const std::optional<std::string> saved = read_sealed_file(path);
    const std::string why =
        saved ? difference(unpack<Identity>(*saved), identity) : "it is damaged";
    (why.empty() ? checkpoint.resumed : checkpoint.started_over) = true;
    if (!why.empty())
      tell_user(fmt::format("the checkpoint can't be used, as {}; starting over", why));
  }
  if (!checkpoint.resumed) {
    on_new();
    fs::remove_all(folder);
    make_folder(folder);
    write_sealed_file(path, pack(identity));
  }
  checkpoint.seed = hash_bytes(pack(identity));
  for (const std::string& name : names_in(folder)) {
    if (const auto rank = parse_number<std::uint32_t>(name))
      checkpoint.earlier_ranks = std::max<std::uint64_t>(checkpoint.earlier_ranks, *rank + 1);
  }
  return checkpoint;
}

void Checkpoint::share_files(World& world) {
  rank = world.rank();
  if (earlier_ranks == 0) return;
  // With fewer ranks than before, each takes several folders. With more, they share one.
  const std::size_t first = rank % earlier_ranks;
  const std::size_t sharers = (world.size() - first + earlier_ranks - 1) / earlier_ranks;
  world.together([&] {
    for (std::size_t each = first; each < earlier_ranks; each += world.size()) {
      const fs::path earlier = folder / std::to_string(each);
      for (const std::string& name : fs::exists(earlier) ? names_in(earlier) : Names()) {
        if (hash_bytes(name) % sharers == rank / earlier_ranks && !fs::path(name).has_extension()) {
          files.push_back(earlier / name);
        }
      }
    }
  });
}

fs::path Checkpoint::new_file(const std::string& name) const {
  if (!has_grown) make_folder(folder / std::to_string(rank));
  return folder / std::to_string(rank) / name;
}

bool holds_work(const fs::path& folder) {
  return fs::exists(folder) &&
         std::ranges::any_of(fs::recursive_directory_iterator(folder), [](const auto& entry) {
           return entry.is_regular_file() && entry.path().filename() != "identity" &&
                  !entry.path().has_extension();
         });
}

}  // namespace mrmpi
