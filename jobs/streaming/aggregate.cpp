#include "streaming/aggregate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "mrmpi/detail/error.hpp"
#include "streaming/words.hpp"
#include "text/lines.hpp"

namespace mrmpi::streaming {

namespace {

enum class Function : char { sum, max, min, double_sum, text_max, text_min, distinct, histogram };

constexpr auto kNames = std::to_array<std::string_view>(
    {"LongValueSum", "LongValueMax", "LongValueMin", "DoubleValueSum", "StringValueMax",
     "StringValueMin", "UniqValueCount", "ValueHistogram"});

template <class T>
T number_in(std::string_view partial) {
  return load<T>(partial.data() + 1);
}

class StartStep final : public Step {
 public:
  explicit StartStep(Steps next) : next_(std::move(next)) {}

  void add(PaddedView key, PaddedView value) override {
    const std::size_t colon = key.find(':');
    const auto* name = std::ranges::find(kNames, key.substr(0, colon));
    if (colon == key.npos || name == kNames.end() || key.find('\0') != key.npos) {
      throw Error(fmt::format(
          "aggregate can't use the key \"{}\"; write FUNCTION:ID without NULs, with one of {}",
          printable(key, 100), fmt::join(kNames, ", ")));
    }
    const auto function = static_cast<Function>(name - kNames.begin());
    *partial_.resize(1) = static_cast<char>(function);
    if (function < Function::double_sum) {
      append_number<std::int64_t>(key, value);
    } else if (function == Function::double_sum) {
      append_number<double>(key, value);
    } else if (function < Function::distinct) {
      partial_.append(value);
    } else {
      const std::size_t tab = function == Function::histogram ? value.rfind('\t') : value.npos;
      append_number<std::int64_t>(key, tab == value.npos ? one_.view() : value.substr(tab + 1));
      key_.assign(key);
      key_.append({"\0", 1});
      key_.append(value.substr(0, tab));
      key = key_.view();
    }
    next_->add(key, partial_.view());
  }
  void finish() override { next_->finish(); }

 private:
  template <class T>
  void append_number(PaddedView key, PaddedView text) {
    const std::optional<T> number = parse_hadoop_number<T>(trim(text));
    if (!number) {
      throw Error(fmt::format("aggregate needs a {}number for the key \"{}\", not \"{}\"",
                              std::is_integral_v<T> ? "whole " : "", printable(key, 100),
                              printable(text, 100)));
    }
    store(partial_.resize(1 + sizeof(T)) + 1, *number);
  }

  Steps next_;
  PaddedString one_{"1"};
  PaddedString key_;
  PaddedString partial_;
};

/// Formats a number as Java's Double.toString does.
std::string java_double(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  const bool is_plain = number == 0 || (std::abs(number) >= 1e-3 && std::abs(number) < 1e7);
  std::array<char, 32> bytes{};
  const auto form = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  const Strings pieces =
      split_at({bytes.data(), std::to_chars(bytes.begin(), bytes.end(), number, form).ptr}, "e");
  return fmt::format("{}{}{}", pieces[0], pieces[0].find('.') == std::string::npos ? ".0" : "",
                     is_plain ? "" : fmt::format("E{}", std::stoi(pieces[1])));
}

/// For each count, how many items have it.
using Histogram = std::map<std::int64_t, std::uint64_t>;

/// The number of items, and the least, median, greatest, mean and deviation of their counts.
std::string describe(const Histogram& histogram) {
  std::uint64_t items = 0;
  std::int64_t median = 0;
  double sum = 0;
  for (const auto& [count, times] : histogram) {
    items += times;
    sum += static_cast<double>(count) * static_cast<double>(times);
  }
  const double mean = sum / static_cast<double>(items);
  double squares = 0;
  std::uint64_t passed = 0;
  for (const auto& [count, times] : histogram) {
    if (passed <= items / 2) median = count;
    passed += times;
    const double distance = static_cast<double>(count) - mean;
    for (std::uint64_t item = 0; item < times; ++item) squares += distance * distance;
  }
  return fmt::format("{}\t{}\t{}\t{}\t{}\t{}", items, histogram.begin()->first, median,
                     histogram.rbegin()->first, java_double(mean),
                     java_double(std::sqrt(squares / static_cast<double>(items))));
}

class FinishStep final : public Step {
 public:
  explicit FinishStep(Steps next) : next_(std::move(next)) {}

  void add(PaddedView key, PaddedView value) override {
    if (key == key_.view()) return add_aggregate(total_, value);
    end_key(aggregate_name(key));
    key_.assign(key);
    total_ = value;
  }
  void finish() override {
    end_key({});
    next_->finish();
  }

 private:
  void end_key(PaddedView next_name) {
    if (total_.empty()) return;
    const PaddedView name = aggregate_name(key_.view());
    const auto function = static_cast<Function>(total_[0]);
    if (function == Function::distinct) ++items_;
    if (function == Function::histogram) ++histogram_[number_in<std::int64_t>(total_)];
    if (name == next_name) return;
    next_->add(name.substr(name.find(':') + 1), text_.assign(result(function)));
    items_ = 0;
    histogram_.clear();
  }

  [[nodiscard]] std::string result(Function function) const {
    if (function < Function::double_sum) return std::to_string(number_in<std::int64_t>(total_));
    if (function == Function::double_sum) return java_double(number_in<double>(total_));
    if (function < Function::distinct) return total_.substr(1);
    return function == Function::distinct ? std::to_string(items_) : describe(histogram_);
  }

  Steps next_;
  PaddedString key_;
  std::string total_;
  std::uint64_t items_ = 0;
  Histogram histogram_;
  PaddedString text_;
};

}  // namespace

Steps start_aggregates(Steps next) { return std::make_unique<StartStep>(std::move(next)); }
Steps finish_aggregates(Steps next) { return std::make_unique<FinishStep>(std::move(next)); }

void add_aggregate(std::string& total, std::string_view more) {
  if (total.empty()) {
    total = more;
    return;
  }
  char* const number = total.data() + 1;
  switch (static_cast<Function>(total[0])) {
    case Function::max:
      return store(number, std::max(load<std::int64_t>(number), number_in<std::int64_t>(more)));
    case Function::min:
      return store(number, std::min(load<std::int64_t>(number), number_in<std::int64_t>(more)));
    case Function::text_max:
    case Function::text_min:
      if ((more > total) == (static_cast<Function>(total[0]) == Function::text_max)) total = more;
      return;
    case Function::double_sum:
      return store(number, load<double>(number) + number_in<double>(more));
    default:  // Unsigned, to wrap as Java's long does.
      return store(number, load<std::uint64_t>(number) + number_in<std::uint64_t>(more));
  }
}

}  // namespace mrmpi::streaming
