#pragma once

#include <bit>
#include <cstdint>
#include <ranges>
#include <string>
#include <tuple>
#include <type_traits>

#include "mrmpi/detail/archive.hpp"
#include "mrmpi/detail/pair_format.hpp"

// How a job's types become the engine's bytes and numbers.

namespace mrmpi {

/// The subkey type of a job that has no secondary sort.
struct NoSubkey {};

template <class T>
inline constexpr bool kIsString = std::is_same_v<T, std::string>;

/// How a key or value of type T is handed to a job: a string as a view, anything else as itself.
template <class T>
using View = std::conditional_t<kIsString<T>, PaddedView, T>;

/// How a job hands a key or value of type T to the engine.
template <class T>
using Given = std::conditional_t<kIsString<T>, std::string_view, const T&>;

/// Whether T has an operator< that its author may expect keys to be sorted by. The standard
/// containers' don't count, since the manual gives those another order.
template <class T>
inline constexpr bool kHasOwnOrder =
    std::is_class_v<T> && !std::ranges::range<T> && requires(const T& a, const T& b) {
  a < b;
};
template <class... Fields>
inline constexpr bool kHasOwnOrder<std::tuple<Fields...>> =
    (kHasOwnOrder<Fields> || ...) &&
    ((kHasOwnOrder<Fields> || std::is_scalar_v<Fields> || kIsString<Fields>)&&...);
template <class A, class B>
inline constexpr bool kHasOwnOrder<std::pair<A, B>> = kHasOwnOrder<std::tuple<A, B>>;

/// Keys and subkeys become bytes that sort as they do.
template <class T>
struct KeyCodec {
  /// Returns a string key as it is. Any other is serialized into `buffer`, and returned as a
  /// PaddedView.
  static auto encode(Given<T> key, PaddedString& buffer) {
    if constexpr (kIsString<T>) {
      return key;
    } else {
      return pack_into<Layout::ordered>(buffer, key);
    }
  }
  static View<T> decode(PaddedView bytes) {
    if constexpr (kIsString<T>) {
      return bytes;
    } else {
      return unpack<T, Layout::ordered>(bytes);
    }
  }

  /// Throws unless T's operator< agrees with the order in which the engine found two keys.
  static void check_order(PaddedView earlier, PaddedView later) requires kHasOwnOrder<T> {
    if (decode(earlier) < decode(later)) return;
    throw Error(
        "a key's or subkey's operator< disagrees with the order of its serialized fields, which is "
        "the order that counts; serialize the fields to sort by first, and negate those that fall");
  }
};

/// Values become a 64-bit number if they are numbers, and bytes if not.
template <class T>
struct ValueCodec {
  static constexpr bool kIsNumber = std::is_arithmetic_v<T>;
  static_assert(!std::is_same_v<T, long double>, "numbers have at most 64 bits");

  static View<T> take(ValueList& list) {
    if constexpr (kIsNumber) {
      return from_number(list.take_number());
    } else if constexpr (kIsString<T>) {
      return list.take_string();
    } else {
      return unpack<T>(list.take_string());
    }
  }

  static std::uint64_t to_number(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      return std::bit_cast<detail::BitsOf<T>>(value);
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }
  static T from_number(std::uint64_t number) {
    if constexpr (std::is_floating_point_v<T>) {
      return std::bit_cast<T>(static_cast<detail::BitsOf<T>>(number));
    } else {
      return static_cast<T>(number);
    }
  }
};

/// A job's combiner for values that aren't numbers.
template <class T, class Combine>
class TypedCombiner final : public StringCombiner {
 public:
  explicit TypedCombiner(Combine combine) : combine_(std::move(combine)) {}

  void start(PaddedView value) override { total_ = decode(value); }
  void add(PaddedView value) override { total_ = combine_(std::move(total_), decode(value)); }
  PaddedView total() override {
    if constexpr (kIsString<T>) {
      return buffer_.assign(total_);
    } else {
      return pack_into(buffer_, total_);
    }
  }

 private:
  static T decode(PaddedView bytes) {
    if constexpr (kIsString<T>) {
      return T(bytes);
    } else {
      return unpack<T>(bytes);
    }
  }

  Combine combine_;
  T total_{};
  PaddedString buffer_;
};

}  // namespace mrmpi
