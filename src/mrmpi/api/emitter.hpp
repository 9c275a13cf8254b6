#pragma once

#include <cstdint>

#include "mrmpi/api/codec.hpp"
#include "mrmpi/api/context.hpp"
#include "mrmpi/map/map_buffer.hpp"
#include "mrmpi/map/map_facts.hpp"
#include "mrmpi/output/text_buffer.hpp"

namespace mrmpi {

/// A range of one file, mapped from start to end by one rank. Where splits fall depends on the
/// number of ranks and on checkpoints.
struct Split {
  InputFile file;
  /// It holds the records that start at this offset or after it.
  std::uint64_t begin = 0;
};

/// What map() is given. The views last until it returns.
struct Record {
  PaddedView text;
  /// The name of the file.
  PaddedView file;
  /// Where `text` starts in the file, from 0.
  std::uint64_t offset = 0;
};

/// The part of an Emitter that doesn't depend on the job's types.
class MapContext : public Context {
 public:
  MapContext(const Context& context, MapBuffer& buffer, MapFacts& facts, TextBuffer* map_only_text)
      : Context(context), buffer_(buffer), facts_(facts), map_only_text_(map_only_text) {}
  MapContext(const MapContext&) = default;
  MapContext& operator=(const MapContext&) = delete;
  virtual ~MapContext() = default;

  /// Counts a line that the job can't read. Too many fail the job: see --max-skipped.
  void skip(const Record& line) {
    ++facts_.skipped_lines;
    facts_.first_skipped = std::min(facts_.first_skipped, {split_.file.index, line.offset});
  }
  /// Adds to a count for this split. With Output::tally_before, reduce can then number things from
  /// the start of their file, though the file was cut.
  void tally(std::uint64_t count) { tally_ += count; }

  [[nodiscard]] const Split& split() const { return split_; }
  /// In a map-only run, the part's text, for jobs that format lines themselves. Otherwise null.
  [[nodiscard]] TextBuffer* map_only_text() const { return map_only_text_; }

 protected:
  MapBuffer& buffer_;
  PaddedString key_buffer_;
  PaddedString value_buffer_;

 private:
  friend class Mapper;

  MapFacts& facts_;
  TextBuffer* map_only_text_;
  Split split_;
  std::uint64_t tally_ = 0;
};

/// Takes a job's map output. It copies what it is given.
template <class K, class V, class S>
class TypedEmitter : public MapContext {
 public:
  explicit TypedEmitter(const MapContext& context) : MapContext(context) {}

  void emit(Given<K> key, Given<V> value) {
    if (!wrote_line(key, value)) add(KeyCodec<K>::encode(key, key_buffer_), value);
  }
  /// Quicker: the key needs no first copy.
  void emit(PaddedView key, Given<V> value) requires kIsString<K> {
    if (!wrote_line(key, value)) add(key, value);
  }

  /// The secondary sort: a key's values reach reduce in the order of their subkeys. Set one before
  /// a split's first pair. It holds until the next, and is stored once however many pairs share it.
  void set_subkey(Given<S> subkey) requires(!std::is_same_v<S, NoSubkey>) {
    if (map_only_text() == nullptr) buffer_.set_subkey(KeyCodec<S>::encode(subkey, key_buffer_));
  }

  /// Emits to Settings::side_table. A map-only run has none.
  void emit_side(PaddedView key, Given<V> value) {
    if (map_only_text() == nullptr) add(key, value, EntryKind::side_key);
  }

 private:
  void add(PaddedView key, Given<V> value, EntryKind kind = EntryKind::key) {
    buffer_.add(key, ValueCodec<V>::encode(value, value_buffer_), kind);
  }

  template <class Key, class Value>
  bool wrote_line(const Key& key, const Value& value) {
    if (map_only_text() == nullptr) [[likely]] {
      return false;
    }
    write_line(key, value);
    return true;
  }
  template <class Key, class Value>
  [[gnu::noinline]] void write_line(Key key, Value value) {  // NOLINT(performance-*): it is cold
    *map_only_text() << key << '\t' << value << '\n';
  }
};

}  // namespace mrmpi
