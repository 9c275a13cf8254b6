#include "streaming/field_selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mrmpi/detail/error.hpp"
#include "streaming/words.hpp"

namespace mrmpi::streaming {

namespace {

using Ranges = std::vector<FieldSelection::Range>;

constexpr std::size_t kOpen = SIZE_MAX;

/// Parses a list like "6,1-3,8-", or returns nothing. An open range such as "8-" is moved to the
/// end of a value's list, and dropped from a key's.
std::optional<Ranges> parse_ranges(std::string_view list, bool is_value) {
  Ranges ranges;
  std::optional<std::size_t> rest_from;
  for (const std::string& item : split_at(list, ",")) {
    const std::size_t dash = item.find('-');
    const auto first = parse_hadoop_number<std::uint16_t>(dash == 0 ? "0" : item.substr(0, dash));
    const auto last = dash == std::string::npos
                          ? first
                          : parse_hadoop_number<std::uint16_t>(item.substr(dash + 1));
    if (first && last) {
      ranges.push_back({*first, *last});
    } else if (first && dash + 1 == item.size()) {
      rest_from = *first;
    } else {
      return std::nullopt;
    }
  }
  if (rest_from && is_value) ranges.push_back({*rest_from, kOpen});
  return ranges;
}

class SelectStep final : public Step {
 public:
  SelectStep(const FieldSelection& selection, Steps next)
      : selection_(selection), next_(std::move(next)) {}

  void add(PaddedView key, PaddedView value) override {
    line_.clear();
    if (selection_.reads_keys) (line_ += key) += selection_.separator;
    line_ += value;
    // Java's split drops the empty fields at the end.
    while (line_.ends_with(selection_.separator)) {
      line_.resize(line_.size() - selection_.separator.size());
    }
    if (selection_.key.empty()) return next_->add(join(selection_.value, key_), {});
    next_->add(join(selection_.key, key_), join(selection_.value, value_));
  }
  void finish() override { next_->finish(); }

 private:
  /// Where the field after the one at `start` starts. Past the line's size if there is none.
  [[nodiscard]] std::size_t next_field(std::size_t start) const {
    return std::min(line_.find(selection_.separator, start), line_.size()) +
           selection_.separator.size();
  }

  /// Fields that the line lacks are empty, except in an open range.
  PaddedView join(const Ranges& ranges, PaddedString& out) const {
    const std::size_t gap = selection_.separator.size();
    out.clear();
    for (const auto [first, last] : ranges) {
      for (std::size_t field = 0, start = 0; field <= last; ++field) {
        const bool exists = start <= line_.size();
        if (!exists && last == kOpen) break;
        const std::size_t next = next_field(start);
        if (field >= first) {
          if (exists) out.append(std::string_view(line_).substr(start, next - gap - start));
          out.append(selection_.separator);
        }
        start = next;
      }
    }
    return out.view().substr(0, out.size() - std::min(gap, out.size()));
  }

  const FieldSelection& selection_;
  Steps next_;
  std::string line_;
  PaddedString key_;
  PaddedString value_;
};

}  // namespace

FieldSelection FieldSelection::parse(std::string_view spec, std::string separator) {
  const std::size_t colon = spec.find(':');
  const auto key = parse_ranges(spec.substr(0, colon), false);
  const auto value = parse_ranges(colon == spec.npos ? "" : spec.substr(colon + 1), true);
  if (!key || !value || (key->empty() && value->empty())) {
    throw UsageError(fmt::format(
        "\"{}\" selects no fields; set mapreduce.fieldsel.map.output.key.value.fields.spec, or "
        "that for reduce, to KEY:VALUE as in 6,5,1-3:0-",
        printable(spec)));
  }
  return {std::move(separator), *key, *value};
}

Steps select_fields(const FieldSelection& selection, Steps next) {
  return std::make_unique<SelectStep>(selection, std::move(next));
}

}  // namespace mrmpi::streaming
