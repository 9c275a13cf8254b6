#pragma once

// The public API. docs/api.md is its manual.

#include "mrmpi/api/any_job.hpp"
#include "mrmpi/api/program.hpp"
#include "mrmpi/api/values.hpp"

namespace mrmpi {

/// A MapReduce job with keys of type K, values of type V and, for a secondary sort, subkeys of type
/// S. Each is std::string, a number, or a type with a Boost.Serialization serialize(). Keys and
/// subkeys sort by bytes, by value, or field by field.
///
/// Each rank has one instance. An exception from any of its functions ends the job on all ranks.
template <class K, class V, class S = NoSubkey>
class Job : public AnyJob {
 public:
  using Key = std::conditional_t<kIsString<K>, PaddedView, const K&>;
  using Setup = TypedSettings<K, V>;
  using Emitter = TypedEmitter<K, V, S>;
  using Values = TypedValues<V, S>;
  using Output = mrmpi::Output;
  using Record = mrmpi::Record;

  /// Called once, after the options have their values.
  virtual void configure(Setup& /*setup*/) {}

  virtual void map(const Record& record, Emitter& out) = 0;
  /// Around the calls of map() for each split. Emit all that the job has held back by the end of
  /// finish_split(), since a checkpoint may follow.
  virtual void start_split(Emitter& /*out*/) {}
  virtual void finish_split(Emitter& /*out*/) {}

  /// Called for the keys of a part in order. The default writes each pair.
  virtual void reduce(Key key, Values& values, Output& out) {
    for (const auto& value : values) out.write(key, value);
  }
  /// The same for the keys of Settings::side_table, which are independent.
  virtual void reduce_side(PaddedView key, Values& values, Output& out) {
    for (const auto& value : values) out.write(key, value);
  }

 protected:
  Settings make_settings(const Settings& defaults) override {
    Setup setup{defaults};
    setup.format.numbers = ValueCodec<V>::kIsNumber;
    setup.format.subkeys = !std::is_same_v<S, NoSubkey>;
    setup.format.text_keys = kIsString<K>;
    setup.properties["key_order"] = kIsString<K>              ? "bytes"
                                    : std::is_arithmetic_v<K> ? "number"
                                                              : "fields";
    configure(setup);
    return std::move(static_cast<Settings&>(setup));
  }

 private:
  std::unique_ptr<MapContext> make_emitter(const MapContext& context) final {
    return std::make_unique<Emitter>(context);
  }
  void on_split_start(MapContext& out) final { start_split(static_cast<Emitter&>(out)); }
  void on_record(const Record& record, MapContext& out) final {
    map(record, static_cast<Emitter&>(out));
  }
  void on_split_end(MapContext& out) final { finish_split(static_cast<Emitter&>(out)); }

  void on_keys(Groups& groups, Output& out) final {
    Values values(groups);
    while (groups.next_key()) reduce(KeyCodec<K>::decode(groups.key()), values, out);
  }
  void on_side_keys(Groups& groups, Output& out) final {
    Values values(groups);
    while (groups.next_key()) reduce_side(groups.key(), values, out);
  }
  void on_empty_part(Columns& part) final { part.declare_pairs<K, V>(); }

  [[nodiscard]] std::string show_key(PaddedView key) const override {
    if constexpr (requires(std::ostream & stream, View<K> decoded) { stream << decoded; }) {
      std::ostringstream stream;
      stream << KeyCodec<K>::decode(key);
      return stream.str();
    } else {
      return std::string(key);
    }
  }
};

}  // namespace mrmpi
