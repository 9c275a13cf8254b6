#pragma once

// The public API for commands of several steps. docs/pipelines.md is its manual.

#include <unordered_map>

#include "mrmpi/pair_job.hpp"

namespace mrmpi {

/// What a finished step has left. It is the same on all ranks.
struct Outcome {
  /// The job's counter, or its total, of this name. It is 0 if the job never touched it.
  [[nodiscard]] std::int64_t counter(const std::string& name) const {
    return counters.contains(name) ? static_cast<std::int64_t>(counters.at(name)) : 0;
  }
  [[nodiscard]] double total(const std::string& name) const {
    return totals.contains(name) ? totals.at(name) : 0;
  }

  Counters counters;
  std::map<std::string, double> totals;
  /// If the step kept pairs: their number, and whether they are sorted by key. If they aren't, the
  /// first join that needs them stores a sorted copy in `sorted`.
  std::uint64_t size = 0;
  bool is_sorted = false;
  std::shared_ptr<Outcome> sorted;
};

class Input;

/// Runs a pipeline's steps. All ranks make the same calls of it, and of what it returns.
class Flow {
 public:
  /// All the INPUTs of the command line.
  Input input();
  /// Returns each INPUT separately. It throws unless there is one for each of `names`, which the
  /// message shows:
  ///
  ///     auto [ratings, titles] = flow.inputs("RATINGS", "TITLES");
  template <class... Names>
  std::array<Input, sizeof...(Names)> inputs(const Names&... names);

  // Input and Data call the rest.

  struct Request {
    std::unique_ptr<AnyJob> job;
    /// The job reads either the files at `paths`, or the pairs of one or two earlier steps. A
    /// side's flag says whether its values are numbers.
    Arguments paths{};
    std::vector<std::pair<std::shared_ptr<Outcome>, bool>> sides{};
    /// If `keep` is set, the job's rows are kept. Otherwise they go to OUTPUT/`output`.
    KeptWriter::Add keep = nullptr;
    std::string output{};
  };

  virtual std::shared_ptr<Outcome> run(Request request) = 0;
  /// Calls `use` on every rank with a cursor over all the pairs. Their bytes, plus `pair_bytes` for
  /// each, count against --memory until the caller drops the returned handle.
  virtual std::shared_ptr<void> read_all(Outcome& pairs, std::uint64_t pair_bytes,
                                         const std::function<void(KeptCursor&)>& use) = 0;

 protected:
  ~Flow() = default;

  /// The INPUTs. If there are any `names`, it throws unless there are as many INPUTs.
  [[nodiscard]] virtual Arguments paths(const Arguments& names) const = 0;
};

/// A command of several steps. Register it with MRMPI_JOB.
class Pipeline {
 public:
  using Flow = mrmpi::Flow;

  virtual ~Pipeline() = default;

  /// The pipeline's own options, bound to its members. See also options_of().
  virtual Options options() { return {}; }
  /// Every rank calls it, and so does a run that continues from a checkpoint. Its steps may depend
  /// only on the options and on what earlier steps have left.
  virtual void run(Flow& flow) const = 0;

 protected:
  /// Adds the options of these job classes. Each step gets those of its own that were given.
  template <class... Jobs>
  Options options_of(Options options = {}) {
    const auto add = [&](std::shared_ptr<AnyJob> job) {
      for (Option& option : job->options()) options.push_back(std::move(option));
      option_holders_.push_back(std::move(job));
    };
    (add(std::make_shared<Jobs>()), ...);
    return options;
  }

 private:
  std::vector<std::shared_ptr<AnyJob>> option_holders_;
};

template <class K, class V>
class Data;

/// What a job can be run on. Each of these functions constructs a T from the `arguments`, and
/// returns when its step has finished.
template <class Source>
class Runnable {
 public:
  /// Keeps the job's rows, which are pairs of a K and a V.
  template <class T, class K = typename T::KeyType, class V = typename T::ValueType,
            class... Parameters>
  [[nodiscard]] Data<K, V> run(Parameters&&... arguments) const {
    Flow::Request request = request_for(make_job<T, true>(std::forward<Parameters>(arguments)...));
    request.keep = KeptWriter::add_as<K, V>;
    return {*flow_, flow_->run(std::move(request))};
  }
  /// Writes the job's rows as OUTPUT's parts.
  template <class T, class... Parameters>
  Outcome write(Parameters&&... arguments) const {  // NOLINT(*-nodiscard): few need the counters
    return write_to<T>("", std::forward<Parameters>(arguments)...);
  }
  /// Writes the job's rows as a result of their own, in the folder OUTPUT/name.
  template <class T, class... Parameters>
  Outcome write_to(const std::string& name,
                   Parameters&&... arguments) const {  // NOLINT(*-nodiscard)
    Flow::Request request = request_for(make_job<T>(std::forward<Parameters>(arguments)...));
    request.output = name;
    return *flow_->run(std::move(request));
  }

 protected:
  explicit Runnable(Flow& flow) : flow_(&flow) {}

  Flow* flow_;

 private:
  template <class T>
  [[nodiscard]] Flow::Request request_for(std::unique_ptr<T> job) const {
    return static_cast<const Source&>(*this).feed(std::move(job));
  }
};

/// Files, for a Job or a TextJob.
class Input : public Runnable<Input> {
 public:
  Input(Flow& flow, Arguments paths) : Runnable(flow), paths_(std::move(paths)) {}

 private:
  friend Runnable;

  template <class T>
  [[nodiscard]] Flow::Request feed(std::unique_ptr<T> job) const {
    static_assert(
        !requires { job->map_split; }, "files are for a Job or a TextJob, not a PairJob");
    return {std::move(job), paths_};
  }

  Arguments paths_;
};

inline Input Flow::input() { return {*this, paths({})}; }

template <class... Names>
std::array<Input, sizeof...(Names)> Flow::inputs(const Names&... names) {
  const Arguments all = paths({names...});
  auto path = all.begin();
  return {(static_cast<void>(names), Input(*this, {*path++}))...};
}

/// A few pairs that each rank holds whole. Copies share them, so hand it to a job by value.
template <class K, class V>
class SmallTable {
 public:
  /// The pairs, in the order of their Data.
  [[nodiscard]] auto begin() const { return held_->pairs.cbegin(); }
  [[nodiscard]] auto end() const { return held_->pairs.cend(); }
  [[nodiscard]] std::size_t size() const { return held_->pairs.size(); }

  /// The key's first value, or null.
  [[nodiscard]] const V* find(Given<K> key) const {
    const auto found = held_->places.find(index_key(key));
    return found == held_->places.end() ? nullptr : &held_->pairs[found->second].second;
  }

 private:
  friend Data<K, V>;
  using IndexKey = std::conditional_t<std::is_arithmetic_v<K>, K, std::string>;

  struct Held {
    std::vector<std::pair<K, V>> pairs;
    std::unordered_map<IndexKey, std::size_t> places;
    PaddedString buffer;
    IndexKey sought{};
    std::shared_ptr<void> memory;
  };

  [[nodiscard]] const IndexKey& index_key(Given<K> key) const {
    if constexpr (std::is_arithmetic_v<K>) {
      return held_->sought = key;
    } else {
      return held_->sought = KeyCodec<K>::encode(key, held_->buffer);
    }
  }

  std::shared_ptr<Held> held_ = std::make_shared<Held>();
};

/// The pairs that a step has kept, for a PairJob. They are spread over the ranks, and spill as they
/// must. Copies share them, and the last frees them.
template <class K, class V>
class Data : public Runnable<Data<K, V>> {
 public:
  Data(Flow& flow, std::shared_ptr<Outcome> kept) : Runnable<Data>(flow), kept_(std::move(kept)) {}

  [[nodiscard]] std::uint64_t size() const { return kept_->size; }
  /// A counter, or a total, of the step that kept the pairs. It is 0 if the job never touched it.
  [[nodiscard]] std::int64_t counter(const std::string& name) const { return kept_->counter(name); }
  [[nodiscard]] double total(const std::string& name) const { return kept_->total(name); }

  /// Without a job, these write the pairs as they are, in their order.
  using Runnable<Data>::write;
  using Runnable<Data>::write_to;
  void write() const { write_to(""); }
  void write_to(const std::string& name) const {
    this->template write_to<detail::WritePairs<K, V>>(name, size());
  }

  /// The pairs with the greatest values, in falling order. Of equal ones, smaller keys come first.
  [[nodiscard]] Data top(std::uint64_t count) const requires std::is_arithmetic_v<V> {
    return this->template run<detail::TopPairs<K, V>, K, V>(count);
  }

  /// Sends all the pairs to every rank. It throws if they would take over an eighth of --memory.
  [[nodiscard]] SmallTable<K, V> table() const {
    constexpr std::uint64_t kPairBytes = sizeof(std::pair<K, V>) + sizeof(K) + 64;
    SmallTable<K, V> table;
    auto& held = *table.held_;
    held.memory = this->flow_->read_all(*kept_, kPairBytes, [&](KeptCursor& cursor) {
      held.pairs.reserve(size());
      while (!cursor.done()) {
        auto& [key, value] = held.pairs.emplace_back(KeyCodec<K>::decode(cursor.key()), V{});
        cursor.take(value);
        held.places.emplace(table.index_key(key), held.pairs.size() - 1);
      }
    });
    return table;
  }

 private:
  friend Runnable<Data>;
  template <class, class, class>
  friend class Joined;

  [[nodiscard]] std::pair<std::shared_ptr<Outcome>, bool> side() const {
    return {kept_, ValueCodec<V>::kIsNumber};
  }
  [[nodiscard]] Data sorted() const {
    if (kept_->is_sorted) return *this;
    if (!kept_->sorted) kept_->sorted = this->template run<detail::SortPairs<K, V>>().kept_;
    return {*this->flow_, kept_->sorted};
  }

  template <class T>
  [[nodiscard]] Flow::Request feed(std::unique_ptr<T> job) const {
    static_assert(
        requires { job->map_split; }, "Data is for a PairJob");
    job->map_split = [&job = *job](MapTask& task, typename T::Emitter& out) {
      KeptCursor& cursor = *task.split.kept[0];
      detail::PresentKey<K> key(task);
      for (V value{}; !cursor.done(); key.step()) {
        key.read(cursor);
        cursor.take(value);
        job.map(key.get(), std::as_const(value), out);
      }
    };
    return {std::move(job), {}, {side()}};
  }

  std::shared_ptr<Outcome> kept_;
};

/// Two Data, key by key. A PairJob's map() gets each key that either has.
template <class K, class A, class B>
class Joined : public Runnable<Joined<K, A, B>> {
 public:
  Joined(const Data<K, A>& left, const Data<K, B>& right)
      : Runnable<Joined>(*left.flow_), left_(left.sorted()), right_(right.sorted()) {}

 private:
  friend Runnable<Joined>;

  template <class T>
  [[nodiscard]] Flow::Request feed(std::unique_ptr<T> job) const {
    static_assert(
        requires { job->map_split; }, "a join is for a PairJob");
    job->map_split = [&job = *job](MapTask& task, typename T::Emitter& out) {
      const auto [left, right] = task.split.kept;
      Group<A> lefts(*left);
      Group<B> rights(*right);
      for (detail::PresentKey<K> key(task); !left->done() || !right->done(); key.step()) {
        const int order = left->done() ? 1 : right->done() ? -1 : left->key().compare(right->key());
        key.read(order <= 0 ? *left : *right);
        lefts.open(order <= 0);
        rights.open(order >= 0);
        job.map(key.get(), lefts, rights, out);
        lefts.close();
        rights.close();
      }
    };
    return {std::move(job), {}, {left_.side(), right_.side()}};
  }

  Data<K, A> left_;
  Data<K, B> right_;
};

template <class K, class A, class B>
Joined<K, A, B> join(const Data<K, A>& left, const Data<K, B>& right) {
  return {left, right};
}

}  // namespace mrmpi
