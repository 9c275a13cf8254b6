#pragma once

#include <iterator>
#include <type_traits>

#include "mrmpi/api/codec.hpp"
#include "mrmpi/runs/groups.hpp"

namespace mrmpi {

/// A key's values, or with kOneSubkey those of its present subkey, in one pass. They need not fit
/// in memory, so a string's view lasts only until the next value.
template <class V, bool kOneSubkey>
class ValueStream {
 public:
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = View<V>;
    using difference_type = std::ptrdiff_t;
    using pointer = const value_type*;
    using reference = const value_type&;

    Iterator() = default;
    explicit Iterator(Groups& groups) : groups_(&groups) { ++*this; }

    reference operator*() const { return value_; }
    pointer operator->() const { return &value_; }
    Iterator& operator++() {
      if (list_.empty()) {
        list_ = ValueList(kOneSubkey ? groups_->next_in_subkey() : groups_->next_in_key());
        if (list_.end == nullptr) return *this;
      }
      value_ = ValueCodec<V>::take(list_);
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(const Iterator& other) const { return list_.end == other.list_.end; }

   private:
    Groups* groups_ = nullptr;
    ValueList list_;
    value_type value_{};
  };

  explicit ValueStream(Groups& groups) : groups_(groups) {}

  /// Call it once.
  [[nodiscard]] Iterator begin() const { return Iterator(groups_); }
  [[nodiscard]] Iterator end() const { return {}; }

  /// The total of the values.
  [[nodiscard]] V sum() const requires std::is_arithmetic_v<V> {
    V total = 0;
    for (const V value : *this) total += value;
    return total;
  }

 protected:
  Groups& groups_;
};

/// A key's values, by subkey and then in input order. Loop over them all, or a subkey at a time:
///
///     while (values.next_subkey()) for (auto value : values.of_subkey()) ...
template <class V, class S>
class TypedValues : public ValueStream<V, false> {
 public:
  using ValueStream<V, false>::ValueStream;

  /// The subkey of the present value.
  [[nodiscard]] View<S> subkey() const { return KeyCodec<S>::decode(this->groups_.subkey()); }
  /// Moves to the first or next subkey. False after the last.
  bool next_subkey() { return this->groups_.next_subkey(); }
  [[nodiscard]] ValueStream<V, true> of_subkey() const {
    return ValueStream<V, true>(this->groups_);
  }
};

}  // namespace mrmpi
