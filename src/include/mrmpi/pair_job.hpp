#pragma once

// Jobs that map the pairs of an earlier step. Include pipeline.hpp.

#include <boost/serialization/utility.hpp>
#include <cmath>
#include <iterator>
#include <optional>
#include <queue>

#include "mrmpi/job.hpp"

namespace mrmpi {

/// The values that one side of a join has for a key, in the order in which they were written. They
/// need not fit in memory, so they can be read only once, and each lasts until the next is read.
template <class V>
class Group {
 public:
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = V;
    using difference_type = std::ptrdiff_t;
    using pointer = const V*;
    using reference = const V&;

    explicit Iterator(Group* group = nullptr) : group_(group) {}
    reference operator*() const {
      if (group_ == nullptr) throw Error("this side of the join has no value left for the key");
      return group_->value_;
    }
    pointer operator->() const { return &**this; }
    Iterator& operator++() {
      if (!group_->take()) group_ = nullptr;
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(const Iterator&) const = default;

   private:
    Group* group_;
  };

  explicit Group(KeptCursor& cursor) : cursor_(cursor) {}
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  /// Whether this side lacks the key.
  [[nodiscard]] bool empty() const { return key_number_ == kAbsent; }
  [[nodiscard]] Iterator begin() {
    if (std::exchange(has_begun_, true)) refuse_second_reading("a key's values");
    return ++Iterator(this);
  }
  [[nodiscard]] Iterator end() { return Iterator(); }
  /// Reads the first value, for a side that has one at most.
  [[nodiscard]] std::optional<V> first() {
    return begin() == end() ? std::nullopt : std::optional(std::move(value_));
  }

 private:
  template <class, class, class>
  friend class Joined;
  static constexpr std::uint64_t kAbsent = UINT64_MAX;

  void open(bool has_key) {
    key_number_ = has_key ? cursor_.key_number() : kAbsent;
    has_begun_ = false;
  }
  bool take() {
    if (cursor_.key_number() != key_number_) return false;
    cursor_.take(value_);
    return true;
  }
  void close() { cursor_.pass(key_number_, ValueCodec<V>::kIsNumber); }

  KeptCursor& cursor_;
  std::uint64_t key_number_ = kAbsent;
  bool has_begun_ = false;
  V value_{};
};

/// A job whose input is Data, or a join. Its map() is public and not virtual, and takes the types
/// of that input:
///
///     void map(const Key& key, const Value& value, Emitter& out);
///     void map(const Key& key, Group<A>& left, Group<B>& right, Emitter& out);
///
/// Unless it has start_part() or finish_part(), its keys are taken to be independent.
template <class K, class V, class S = NoSubkey>
class PairJob : public BasicJob<K, V, S> {
 public:
  using typename BasicJob<K, V, S>::Emitter;
  template <class T>
  using Group = mrmpi::Group<T>;

  /// Set by the input, which knows its types: calls map() on all of a split.
  std::function<void(MapTask&, Emitter&)> map_split;

 private:
  Settings make_settings(const Settings& defaults) final {
    const auto& declared = this->declaration.functions;
    Settings settings = defaults;
    if (!declared.contains("start_part") && !declared.contains("finish_part")) {
      settings.slicing = Slicing::between_keys;
    }
    settings = BasicJob<K, V, S>::make_settings(settings);
    if (declared.contains("start_split") || declared.contains("finish_split") ||
        settings.combines_splits) {
      throw Error(
          "the splits of kept pairs depend on the ranks, so a PairJob can't see them; use "
          "combine_with, a counter or a total");
    }
    return settings;
  }
  void map_records(MapTask& task, Emitter& out) final { map_split(task, out); }
};

namespace detail {

/// The key that a PairJob is mapping, which a message about a failure names.
template <class K>
class PresentKey {
 public:
  explicit PresentKey(MapTask& task) : task_(task) {
    task.subject = [key = key_] {
      PaddedString buffer;
      return key_as_text<K>(PaddedString(KeyCodec<K>::encode(*key, buffer)).view());
    };
  }

  [[nodiscard]] const K& get() const { return *key_; }
  void read(const KeptCursor& cursor) { *key_ = KeyCodec<K>::decode(cursor.key()); }
  /// Call it after each call of map().
  void step() {
    if (--countdown_ == 0) countdown_ = task_.pace();
  }

 private:
  MapTask& task_;
  std::shared_ptr<K> key_ = std::make_shared<K>();
  std::uint32_t countdown_ = 1;
};

/// Keeps the pairs in the order of their keys.
template <class K, class V>
struct SortPairs : PairJob<K, V> {
  void map(const K& key, const V& value, typename SortPairs::Emitter& out) { out.emit(key, value); }
};

/// Writes `count` pairs in the order that they have, as many to each part.
template <class K, class V>
class WritePairs : public PairJob<std::uint32_t, std::pair<K, V>> {
 public:
  explicit WritePairs(std::uint64_t count) : count_(count) {}

  void configure(typename WritePairs::Setup& setup) override {
    setup.partition_with([](std::uint32_t part, std::uint32_t /*parts*/) { return part; });
    setup.slicing = Slicing::between_values;
    setup.properties["key_order"] = "parts";
  }
  void map(const K& key, const V& value, typename WritePairs::Emitter& out) {
    if (std::exchange(split_, out.split().number) != out.split().number) next_ = out.split().begin;
    out.emit(static_cast<std::uint32_t>(__uint128_t{next_++} * out.parts() / count_), {key, value});
  }
  void start_part(Output& out) override { out.name_columns<K, V>({"keys", "values"}); }
  void reduce(const std::uint32_t& /*part*/, typename WritePairs::Values& pairs,
              Output& out) override {
    for (const auto& [key, value] : pairs) out.write(key, value);
  }

 private:
  std::uint64_t count_;
  std::uint64_t split_ = UINT64_MAX;
  std::uint64_t next_ = 0;
};

/// Keeps the `count` pairs with the greatest values. Its key is a number that falls as the value
/// rises, with NaN last, and the pair's own key.
template <class K, class V>
class TopPairs : public PairJob<std::pair<BitsOf<V>, K>, V> {
 public:
  explicit TopPairs(std::uint64_t count) : left_(count) {}

  void configure(typename TopPairs::Setup& setup) override {
    setup.parts = 1;
    setup.slicing = Slicing::whole_parts;
    filters_ = left_ > 0 && left_ <= setup.job_bytes / sizeof(V) / 2;
  }
  void map(const K& key, const V& value, typename TopPairs::Emitter& out) {
    const auto order = static_cast<BitsOf<V>>(~(std::isnan(value) ? 0 : to_ordered(value)));
    if (filters_) {
      if (best_.size() == left_ && order > best_.top()) return;
      best_.push(order);
      if (best_.size() > left_) best_.pop();
    }
    out.emit({order, key}, value);
  }
  void reduce(typename TopPairs::Key key, typename TopPairs::Values& values, Output& out) override {
    for (auto value = values.begin(); left_ > 0 && value != values.end(); ++value, --left_) {
      out.keep(key.second, *value);
    }
  }

 private:
  std::uint64_t left_;
  /// If `count` values fit in the job's memory, `best_` holds the best that this rank has seen, and
  /// worse pairs aren't sent.
  bool filters_ = false;
  std::priority_queue<BitsOf<V>> best_;
};

}  // namespace detail

}  // namespace mrmpi
