#pragma once

// The public API. docs/api.md is its manual.

#include <optional>
#include <sstream>

#include "mrmpi/any_job.hpp"
#include "mrmpi/program.hpp"
#include "mrmpi/values.hpp"

namespace mrmpi {

/// A key as KeyCodec<K> has it, for messages and reports.
template <class K>
std::string key_as_text(PaddedView key) {
  if constexpr (Printable<K>) {
    std::ostringstream stream;
    stream << KeyCodec<K>::decode(key);  // NOLINT(bugprone-unintended-char-ostream-output)
    return stream.str();
  } else {
    return std::string(key);
  }
}

/// All of a job but its map(). Derive from Job, TextJob or PairJob.
template <class K, class V, class S = NoSubkey>
class BasicJob : public AnyJob {
 public:
  using Key = std::conditional_t<kIsString<K>, PaddedView, const K&>;
  using Setup = TypedSettings<K, V>;
  using Emitter = TypedEmitter<K, V, S>;
  using Values = TypedValues<V, S>;
  using Pairs = SortedPairs<K, V, S>;
  using Output = mrmpi::Output;
  using JobBase = BasicJob;
  using KeyType = K;
  using ValueType = V;
  static constexpr bool kPrintsPairs = Printable<K> && Printable<V>;

  /// Called once, after the options have their values.
  virtual void configure(Setup& /*setup*/) { not_overridden("configure"); }

  /// Around the calls of map() for each split. Emit all that the job has held back by the end of
  /// finish_split(), since the next split may go to another rank.
  virtual void start_split(Emitter& /*out*/) { not_overridden("start_split"); }
  virtual void finish_split(Emitter& /*out*/) { not_overridden("finish_split"); }
  /// Called after each split if Setup::combines_splits is set. It gets the split's pairs in order,
  /// and emits those that replace them.
  virtual void combine_split(Pairs& /*pairs*/, Emitter& /*out*/) {
    throw Error("the job sets combines_splits, but doesn't override combine_split");
  }

  /// Called for the keys of a part in order. The default writes each pair or, with a combiner, the
  /// total of each key and subkey.
  virtual void reduce(Key key, Values& values, Output& out) {
    write_pairs("reduce", key, values, out);
  }
  /// The same for the keys of Setup::side_table, which are independent.
  virtual void reduce_side(PaddedView key, Values& values, Output& out) {
    write_pairs("reduce_side", key, values, out);
  }
  /// Around the calls of reduce() for each part, empty ones too; in a sliced part, for each slice.
  virtual void start_part(Output& /*out*/) { not_overridden("start_part"); }
  virtual void finish_part(Output& /*out*/) { not_overridden("finish_part"); }

 protected:
  Settings make_settings(const Settings& defaults) override {
    if (defaults.map_only && !kPrintsPairs) {
      throw UsageError("--reducers 0 writes map output as text, and this job's lacks operator<<");
    }
    Setup setup{defaults};
    setup.format.numbers = ValueCodec<V>::kIsNumber;
    setup.format.subkeys = !std::is_same_v<S, NoSubkey>;
    setup.format.text_keys = kIsString<K>;
    setup.format.keeps_views = kIsString<V> || kIsString<S>;
    if constexpr (kHasOwnOrder<K>) setup.format.check_keys = KeyCodec<K>::check_order;
    if constexpr (kHasOwnOrder<S>) setup.format.check_subkeys = KeyCodec<S>::check_order;
    setup.properties["key_order"] = kIsString<K>              ? "bytes"
                                    : std::is_arithmetic_v<K> ? "number"
                                                              : "fields";
    for (const char* function : {"start_split", "finish_split"}) {
      if (declaration.functions.contains(function)) setup.split_bytes = kHadoopSplits;
    }
    configure(setup);
    combiner_ = std::move(setup.combiner);
    if (combiner_ && !declaration.functions.contains("reduce")) {
      setup.slicing = std::min(setup.slicing, Slicing::between_subkeys);
    }
    return std::move(static_cast<Settings&>(setup));
  }

  virtual void map_records(MapTask& task, Emitter& out) = 0;

 private:
  void run_map(MapTask& task) final {
    Emitter out(task);
    start_split(out);
    map_records(task, out);
    finish_split(out);
  }

  void run_combine(KeyGroups& groups, MapTask& task) final {
    Emitter out(task);
    Pairs pairs(groups);
    combine_split(pairs, out);
  }

  void run_reduce(ReduceTask& task) final {
    Output out(task);
    if (task.is_side) {
      return SortedPairs<std::string, V, S>(task.groups).for_each([&](auto key, Values& values) {
        reduce_side(key, values, out);
      });
    }
    start_part(out);
    if (task.to.kept != nullptr && task.to.kept->keeps<K, V>() && !combiner_ &&
        !declaration.functions.contains("reduce")) {
      while (task.groups.next_key())
        task.rows += task.to.kept->copy_key(task.groups, ValueCodec<V>::kIsNumber);
    } else {
      Pairs(task.groups).for_each([&](Key key, Values& values) { reduce(key, values, out); });
    }
    finish_part(out);
    if (out.columns() != nullptr && out.columns()->empty()) out.columns()->declare_row<K, V>();
  }

  template <class AnyKey>
  void write_pairs(std::string_view function, const AnyKey& key, Values& values, Output& out) {
    if (!std::exchange(checked_[function == "reduce"], true)) not_overridden(function);
    if (out.keeps_pairs()) {
      for_each_total(values, [&](const auto& value) { out.keep(key, value); });
    } else if constexpr (Printable<AnyKey> && Printable<V>) {
      for_each_total(values, [&](const auto& value) { out.write(key, value); });
    } else {
      throw Error("the job's keys or values can't be written as text: they lack operator<<");
    }
  }

  /// Calls `use` with the total of each subkey's values, or without a combiner, with each value.
  /// The engine has combined only some of them, depending on the ranks and the memory.
  template <class Use>
  void for_each_total(Values& values, Use use) {
    if (!combiner_) {
      for (const auto& value : values) use(value);
      return;
    }
    while (values.next_subkey()) {
      const auto all = values.of_subkey();
      auto value = all.begin();
      V total(*value);
      while (++value != all.end()) total = combiner_(std::move(total), V(*value));
      use(total);
    }
  }

  [[nodiscard]] std::string show_key(PaddedView key) const override { return key_as_text<K>(key); }

  std::function<V(V, V)> combiner_;
  /// Whether the default reduce_side() and reduce() have run yet.
  std::array<bool, 2> checked_{};
};

/// A MapReduce job with keys of type K, values of type V and, for a secondary sort, subkeys of type
/// S. Each is std::string, a number, or a type with a Boost.Serialization serialize(). Keys and
/// subkeys sort by bytes, by value, or field by field.
///
/// Each rank has one instance. An exception from any of its functions ends the job on all ranks.
template <class K, class V, class S = NoSubkey>
class Job : public BasicJob<K, V, S> {
 public:
  using typename BasicJob<K, V, S>::Emitter;
  using Record = mrmpi::Record;

  virtual void map(const Record& record, Emitter& out) = 0;

 protected:
  void map_records(MapTask& task, Emitter& out) override {
    while (const Record* record = task.next_record()) map(*record, out);
  }
};

}  // namespace mrmpi
