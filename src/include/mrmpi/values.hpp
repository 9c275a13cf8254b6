#pragma once

#include <iterator>
#include <utility>

#include "mrmpi/detail/codec.hpp"

namespace mrmpi {

/// Throws the Error for a second begin() on `what`.
[[noreturn]] void refuse_second_reading(const char* what);

/// How far a job has read the present key's values.
struct ValueReading {
  KeyGroups& groups;
  bool began_key = false;
  bool began_subkey = false;
  /// An iterator has taken values from `groups` that it hasn't handed out.
  bool holds_values = false;
};

/// Some consecutive values, all in memory.
template <class V>
class ValueBatch {
 public:
  explicit ValueBatch(EncodedValues values) : list_(values) {}

  [[nodiscard]] bool empty() const { return list_.empty(); }
  /// Removes the first.
  View<V> take() { return ValueCodec<V>::take(list_); }

 private:
  ValueList list_;
};

/// A key's values, or with kOneSubkey those of its present subkey. They need not fit in memory, so
/// they can be read only once, and a second begin() throws.
template <class V, bool kOneSubkey>
class ValueStream {
 public:
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    /// So a container that is made from the values owns its strings.
    using value_type = V;
    using difference_type = std::ptrdiff_t;
    using pointer = const View<V>*;
    using reference = const View<V>&;

    Iterator() = default;
    explicit Iterator(ValueReading& reading) : reading_(&reading) { ++*this; }

    reference operator*() const { return value_; }
    pointer operator->() const { return &value_; }
    Iterator& operator++() {
      if (list_.empty()) {
        list_ = ValueList(next_values(*reading_));
        if (list_.end != nullptr) value_ = ValueCodec<V>::take(list_);
        reading_->holds_values = !list_.empty();
      } else {
        value_ = ValueCodec<V>::take(list_);
      }
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(const Iterator& other) const { return list_.end == other.list_.end; }

   private:
    ValueReading* reading_ = nullptr;
    ValueList list_;
    View<V> value_{};
  };

  explicit ValueStream(ValueReading& reading) : reading_(reading) {}

  [[nodiscard]] Iterator begin() const {
    start_reading();
    return Iterator(reading_);
  }
  [[nodiscard]] Iterator end() const { return {}; }

  /// In place of a loop: calls use(ValueBatch<V>) until it has had all the values. No batch is
  /// empty, and each lasts until its call returns. A loop over one never calls the engine, so it
  /// compiles to tighter code.
  template <class Use>
  void for_each_batch(Use use) const {
    start_reading();
    for (EncodedValues values; !(values = next_values(reading_)).empty();)
      use(ValueBatch<V>(values));
  }

  /// The total of the values.
  [[nodiscard]] V sum() const requires std::is_arithmetic_v<V> {
    V total = 0;
    for_each_batch([&](ValueBatch<V> batch) {
      while (!batch.empty()) total += batch.take();
    });
    return total;
  }

 protected:
  static EncodedValues next_values(const ValueReading& reading) {
    return kOneSubkey ? reading.groups.next_in_subkey() : reading.groups.next_in_key();
  }
  void start_reading() const {
    if (std::exchange(kOneSubkey ? reading_.began_subkey : reading_.began_key, true) ||
        reading_.holds_values) [[unlikely]] {
      refuse_second_reading("a key's values");
    }
  }

  ValueReading& reading_;
};

/// A key's values, by subkey and then in input order. Loop over them all, or a subkey at a time:
///
///     while (values.next_subkey()) for (auto value : values.of_subkey()) ...
template <class V, class S>
class TypedValues : public ValueStream<V, false> {
 public:
  using ValueStream<V, false>::ValueStream;

  /// The subkey of the present value.
  [[nodiscard]] View<S> subkey() const {
    return KeyCodec<S>::decode(this->reading_.groups.subkey());
  }
  /// Moves to the first or next subkey. False after the last.
  bool next_subkey() {
    this->reading_.began_subkey = this->reading_.holds_values = false;
    return this->reading_.groups.next_subkey();
  }
  [[nodiscard]] ValueStream<V, true> of_subkey() const {
    return ValueStream<V, true>(this->reading_);
  }
};

/// Keys in order, each with its values.
template <class K, class V, class S>
class SortedPairs {
 public:
  explicit SortedPairs(KeyGroups& groups) : groups_(groups) {}

  /// Calls use(key, TypedValues<V, S>&) for each key. Call it once.
  template <class Use>
  void for_each(Use use) {
    while (groups_.next_key()) {
      ValueReading reading = {groups_};
      TypedValues<V, S> values(reading);
      use(KeyCodec<K>::decode(groups_.key()), values);
    }
  }

 private:
  KeyGroups& groups_;
};

}  // namespace mrmpi
