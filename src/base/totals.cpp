#include "base/totals.hpp"

#include <cmath>
#include <limits>

namespace mrmpi {

namespace {

/// A digit's counter is named by this, a byte for its place, and the total's name.
constexpr char kDigitMark = '\2';
constexpr std::size_t kDigits = 70;
/// The three places after the digits count how often each of these values was added.
constexpr std::array kUnbounded = {HUGE_VAL, -HUGE_VAL, std::numeric_limits<double>::quiet_NaN()};
using Digits = std::array<std::int64_t, kDigits + kUnbounded.size()>;

/// Leaves each digit from 0 to 2^32 - 1. Returns whether the number is negative.
bool carry(Digits& digits) {
  std::int64_t carried = 0;
  for (std::size_t place = 0; place < kDigits; ++place) {
    carried += digits[place];
    digits[place] = carried & UINT32_MAX;
    carried >>= 32;
  }
  return carried < 0;
}

double value_of(Digits digits) {
  Digits negated{};
  std::ranges::transform(digits, negated.begin(), std::negate());
  const bool is_negative = carry(digits);
  carry(negated);
  long double size = 0;
  for (std::size_t place = 0; place < kDigits; ++place) {
    size += std::ldexp(static_cast<long double>((is_negative ? negated : digits)[place]),
                       32 * static_cast<int>(place) - 1074);
  }
  auto value = static_cast<double>(is_negative ? -size : size);
  for (std::size_t i = 0; i < kUnbounded.size(); ++i) {
    if (digits[kDigits + i] != 0) value += kUnbounded[i];
  }
  return value;
}

}  // namespace

void Totals::add_to(Counters& counters, const std::string& name, const Total& total) {
  const auto add = [&](std::size_t place, __int128_t count) {
    counters[std::string{kDigitMark, static_cast<char>(place)} + name] +=
        static_cast<std::uint64_t>(count);
  };
  add(0, 0);
  for (std::size_t column = 0; column < total.columns_.size(); ++column) {
    std::size_t place = column;
    __int128_t rest = total.columns_[column];
    for (; rest != 0 && rest != -1; rest >>= Total::kColumnBits) add(place++, rest & UINT32_MAX);
    if (rest != 0) add(place, rest);
  }
  const double unbounded = total.unbounded_;
  if (unbounded != 0) add(kDigits + (unbounded > 0 ? 0 : unbounded < 0 ? 1 : 2), 1);
}

std::map<std::string, double> Totals::take_from(Counters& counters) {
  std::map<std::string, Digits> all;
  std::erase_if(counters, [&](const auto& counter) {
    const auto& [name, count] = counter;
    if (name.size() < 2 || name[0] != kDigitMark) return false;
    all[name.substr(2)].at(static_cast<std::uint8_t>(name[1])) = static_cast<std::int64_t>(count);
    return true;
  });
  std::map<std::string, double> totals;
  for (const auto& [name, digits] : all) totals[name] = value_of(digits);
  return totals;
}

}  // namespace mrmpi
