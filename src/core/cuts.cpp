#include "core/cuts.hpp"

#include <optional>
#include <tuple>

#include "runs/cursor.hpp"

namespace mrmpi {

std::vector<Cut> cut_run(const Run& run, std::span<const Place> places) {
  constexpr std::size_t kReadBytes = 4 * kKiB;
  Segment rest = run.whole();
  rest.is_kept = true;
  std::optional<KeyCursor> cursor(std::in_place, rest, Place(), kReadBytes);
  bool more = cursor->next();
  auto mark = run.marks.begin();

  std::vector<Cut> cuts;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Place& place = places[i];
    const auto precedes = [&](std::string_view key, std::string_view subkey) {
      return std::tuple(key, subkey, run.splits.begin) <
             std::tuple(std::string_view(place.key), std::string_view(place.subkey), place.split);
    };
    const Mark* nearest = nullptr;
    for (; mark != run.marks.end() && (!mark->whole || precedes(mark->key, mark->subkey)); ++mark) {
      if (mark->whole) nearest = &*mark;
    }
    if (nearest != nullptr && nearest->offset > cursor->offset()) {
      rest.begin = nearest->offset;
      more = cursor.emplace(rest, Place{nearest->key, nearest->subkey}, kReadBytes).next();
    }

    bool inside_key = i > 0 && cuts.back().inside_key && places[i - 1].key == place.key;
    for (; more && precedes(cursor->key(), cursor->subkey()); more = cursor->next()) {
      inside_key = cursor->key() == place.key;
    }
    cuts.push_back({cursor->offset(), inside_key});
  }
  return cuts;
}

}  // namespace mrmpi
