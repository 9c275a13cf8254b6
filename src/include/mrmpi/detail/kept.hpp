#pragma once

// The pairs that a step keeps for later ones. They are stored as the job wrote them, in blocks:
//
//     pair = varint(size(key) + 1) key value
//          | varint(0) value                    if the pair before has the same key
//
// A key is as KeyCodec has it. A value is a varint if it is a number, and otherwise a varint of its
// size and then its bytes.

#include <optional>
#include <typeinfo>
#include <variant>

#include "mrmpi/detail/codec.hpp"

namespace mrmpi {

/// A key or value as a job hands it over, which need not be in the very type that is kept.
class Field {
 public:
  template <class T>
  explicit Field(const T& value) {
    if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      held_ = std::string_view(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      held_ = static_cast<double>(value);
    } else if constexpr (std::is_integral_v<T>) {
      held_ =
          static_cast<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(value);
    } else {
      held_ = Object{&typeid(T), &value};
    }
  }

  /// Converts the field to T, or throws. A string takes any text, a floating-point type any number,
  /// and an integer type a whole number that fits. Any other T takes only a T.
  template <class T>
  [[nodiscard]] std::conditional_t<std::is_arithmetic_v<T>, T, Given<T>> as() const {
    if constexpr (kIsString<T>) {
      if (const auto* text = std::get_if<std::string_view>(&held_)) return *text;
    } else if constexpr (std::is_arithmetic_v<T>) {
      if (const auto* number = std::get_if<std::uint64_t>(&held_)) return exactly<T>(*number);
      if (const auto* number = std::get_if<std::int64_t>(&held_)) return exactly<T>(*number);
      const auto* number = std::get_if<double>(&held_);
      if (number != nullptr && std::is_floating_point_v<T>) return static_cast<T>(*number);
    } else if (const auto* object = std::get_if<Object>(&held_)) {
      if (*object->type == typeid(T)) return *static_cast<const T*>(object->address);
    }
    refuse(typeid(T));
  }

 private:
  struct Object {
    const std::type_info* type;
    const void* address;
  };

  template <class T, class Whole>
  [[nodiscard]] T exactly(Whole number) const {
    const auto kept = static_cast<T>(number);
    if constexpr (std::is_integral_v<T>) {
      if (static_cast<Whole>(kept) != number || (kept > T{}) != (number > 0)) refuse(typeid(T));
    }
    return kept;
  }
  [[noreturn]] void refuse(const std::type_info& kept) const;

  std::variant<std::string_view, std::int64_t, std::uint64_t, double, Object> held_;
};

/// Takes the pairs of one slice.
class KeptWriter {
 public:
  /// An instance of add_as().
  using Add = void (*)(KeptWriter&, const Field& key, const Field& value);

  explicit KeptWriter(Add typed) : add_(typed) {}
  void add(const Field& key, const Field& value) { add_(*this, key, value); }

  template <class K, class V>
  static void add_as(KeptWriter& writer, const Field& key, const Field& value) {
    const std::string_view bytes = KeyCodec<K>::encode(key.as<K>(), writer.key_buffer_);
    if constexpr (ValueCodec<V>::kIsNumber) {
      writer.put(bytes, ValueCodec<V>::to_number(value.as<V>()), {});
    } else if constexpr (kIsString<V>) {
      writer.put(bytes, value.as<V>().size(), value.as<V>());
    } else {
      const PaddedView packed = pack_into(writer.value_buffer_, value.as<V>());
      writer.put(bytes, packed.size(), packed);
    }
  }

  /// Whether the writer keeps exactly the types K and V. If so, copy_key() can add pairs without
  /// decoding them.
  template <class K, class V>
  [[nodiscard]] bool keeps() const {
    return add_ == &add_as<K, V>;
  }
  /// Adds all the values of the present key, and returns their number.
  virtual std::uint64_t copy_key(KeyGroups& groups, bool are_numbers) = 0;

 protected:
  ~KeptWriter() = default;

 private:
  /// The value is the varint `number`, and then `rest`.
  virtual void put(std::string_view key, std::uint64_t number, std::string_view rest) = 0;

  Add add_;
  PaddedString key_buffer_;
  PaddedString value_buffer_;
};

/// Reads kept pairs in order. Unless it is done(), it stands between a key and a value.
class KeptCursor {
 public:
  [[nodiscard]] bool done() const { return is_done_; }
  [[nodiscard]] PaddedView key() const { return key_.view(); }
  /// A serial number that changes whenever the cursor leaves a key.
  [[nodiscard]] std::uint64_t key_number() const { return key_number_; }

  /// Reads the value, and moves to the next pair.
  template <class V>
  void take(V& value) {
    const std::uint64_t number = take_varint(at_);
    if constexpr (ValueCodec<V>::kIsNumber) {
      value = ValueCodec<V>::from_number(number);
    } else if constexpr (kIsString<V>) {
      value.assign(std::exchange(at_, at_ + number), number);
    } else {
      value = unpack<V>({std::exchange(at_, at_ + number), number});
    }
    advance();
  }
  /// Skips the remaining values of the key whose key_number() is `number`, if the cursor is still
  /// at that key.
  void pass(std::uint64_t number, bool are_numbers) {
    for (; key_number_ == number; advance()) {
      const std::uint64_t size = take_varint(at_);
      at_ += are_numbers ? 0 : size;
    }
  }

 protected:
  ~KeptCursor() = default;

  /// Sets `at_` and `end_` to the next block, which is padded. False if there is none.
  virtual bool refill() = 0;

  void advance() {
    if (at_ == end_ && !refill()) [[unlikely]] {
      ++key_number_;
      is_done_ = true;
    } else if (const std::uint64_t head = take_small_varint(at_); head != 0) {
      ++key_number_;
      key_.assign(PaddedView(std::exchange(at_, at_ + head - 1), head - 1));
      is_done_ = limit_ && key() >= *limit_;
    }
  }

  const char* at_ = nullptr;
  const char* end_ = nullptr;
  /// If set, the cursor is done() at the first key that isn't below this.
  std::optional<std::string_view> limit_;
  bool is_done_ = true;

 private:
  PaddedString key_;
  std::uint64_t key_number_ = 0;
};

}  // namespace mrmpi
