#include "mrmpi/checkpoint/checkpoint.hpp"

#include <fmt/format.h>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/base/file.hpp"
#include "mrmpi/base/hash.hpp"
#include "mrmpi/base/library.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

/// This layout is fixed, so that any version can tell that another wrote it.
using Stamp = std::pair<Identity, std::uint32_t>;

/// Why the checkpoint is of no use; empty if it is fit.
std::string objection(const std::optional<Stamp>& saved, const Stamp& now, bool parts_are_fixed) {
  if (!saved) return "it is damaged";
  for (const auto& [what, hash] : now.first) {
    const auto found = saved->first.find(what);
    if (found == saved->first.end() || found->second != hash) return what + " changed";
  }
  if (saved->first != now.first) return "the options changed";
  return parts_are_fixed && saved->second != now.second ? "--reducers changed" : "";
}

}  // namespace

std::uint64_t hash_program() { return hash_file("/proc/self/exe") + 3 * hash_file(library_path()); }

Checkpoint open_checkpoint(const fs::path& folder, const Identity& identity, std::uint32_t parts,
                           bool parts_are_fixed) {
  const fs::path path = folder / "identity";
  Stamp stamp = {identity, parts};
  bool resumed = false;
  const bool existed = fs::exists(path);
  if (existed) {
    const std::optional<std::string> bytes = read_sealed_file(path);
    const auto saved = bytes ? std::optional(unpack<Stamp>(*bytes)) : std::nullopt;
    const std::string why = objection(saved, stamp, parts_are_fixed);
    resumed = why.empty();
    if (resumed) stamp = saved.value();
    if (!resumed) tell_user(fmt::format("the checkpoint can't be used, as {}; starting over", why));
  }
  if (!resumed) {
    fs::remove_all(folder);
    make_folder(folder);
    write_sealed_file(path, pack(stamp));
  }
  return {folder,  hash_bytes(pack(stamp)), stamp.second,
          resumed, existed && !resumed,     names_in(folder)};
}

}  // namespace mrmpi
