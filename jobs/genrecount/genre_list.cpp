#include "genrecount/genre_list.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "mrmpi/detail/error.hpp"
#include "text/lines.hpp"

namespace mrmpi {

namespace {

/// In the order of u.item's flags, as u.genre gives it.
constexpr auto kFlaggedGenres = std::to_array<std::string_view>(
    {"unknown", "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary",
     "Drama", "Fantasy", "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi",
     "Thriller", "War", "Western"});

/// What IMDb, R, SQL and pandas write for no value.
constexpr auto kNulls =
    std::to_array<std::string_view>({"\\N", "NA", "NULL", "NaN", "nan", "None", "N/A"});

void for_each_part(PaddedView list, char separator, const std::function<void(PaddedView)>& use) {
  for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
    end = std::min(list.find(separator, start), list.size());
    if (const PaddedView part = trim(list.substr(start, end - start)); !part.empty()) use(part);
  }
}

/// `items` is what stands between the brackets.
void for_each_item(PaddedView items, const std::function<void(PaddedView)>& use) {
  const auto refuse = [&] {
    throw Error("the genres [" + printable(items, 100) +
                "] aren't a list of plain names; write them as A|B");
  };
  if (items.find('\\') != items.npos) refuse();
  if (items.find_first_of("'\"") == items.npos) {
    return for_each_part(items, ',',
                         [&](PaddedView item) { is_all_digits(item) ? refuse() : use(item); });
  }
  const bool has_objects = items.starts_with('{');
  // SQL quotes only some items, and a lone object has a colon after its first key.
  if (!has_objects && items.find(':') != items.npos) refuse();
  if (!has_objects &&
      (items.find_first_of("'\"") != 0 || items.find_last_of("'\"") + 2 < items.size()))
    refuse();
  bool has_names = false;
  PaddedView before;
  for (std::size_t open = 0, close = 0; (open = items.find_first_of("'\"", open)) != items.npos;
       open = close + 1) {
    if ((close = items.find(items[open], open + 1)) == items.npos) refuse();
    const PaddedView item = trim(items.substr(open + 1, close - open - 1));
    if (std::exchange(before, item) != "name" && has_objects) continue;
    has_names = true;
    if (!item.empty()) use(item);
  }
  if (!has_names) refuse();
}

}  // namespace

void for_each_genre(PaddedView list, const std::function<void(PaddedView)>& use) {
  list = trim(list);
  if (std::ranges::count(kNulls, list) > 0) return;
  // Python's lists and tuples, R's vectors, and SQL's arrays.
  if (list.starts_with("c(\"")) list.remove_prefix(1);
  const bool is_tuple =
      (list.starts_with("('") || list.starts_with("(\"") || list == "()") && list.ends_with(')');
  if (is_tuple || (list.starts_with('[') && list.ends_with(']')) ||
      (list.starts_with('{') && list.ends_with('}')))
    return for_each_item(trim(list.substr(1, list.size() - 2)), use);
  for_each_part(list, list.find('|') != list.npos ? '|' : ',', use);
}

bool read_genre_flags(PaddedView line, PaddedString& list) {
  line = trim(line);
  if (line.size() <= 2 * kFlaggedGenres.size()) return false;
  const PaddedView flags = line.substr(line.size() - 2 * kFlaggedGenres.size());
  // An id, a title, two dates and a link come first.
  if (std::ranges::count(line.substr(0, line.size() - flags.size()), '|') != 4) return false;
  list.clear();
  for (std::size_t i = 0; i < kFlaggedGenres.size(); ++i) {
    const std::string_view flag = flags.substr(2 * i, 2);
    if (flag != "|0" && flag != "|1") return false;
    if (flag == "|0") continue;
    list.append(kFlaggedGenres[i]);
    list.append("|");
  }
  return true;
}

}  // namespace mrmpi
