#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <span>

#include "mrmpi/context.hpp"
#include "mrmpi/detail/codec.hpp"
#include "mrmpi/detail/pair_batch.hpp"
#include "mrmpi/detail/text_buffer.hpp"

namespace mrmpi {

class KeptCursor;

/// A range of one file, which one rank maps from start to end. Where splits fall depends on the
/// input and on Settings::split_bytes, and never on the ranks.
struct Split {
  InputFile file;
  /// It holds the records that start at `begin` or later, and before `end`.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  /// Numbers rise in input order, and are consecutive within a file.
  std::uint64_t number = 0;
  /// The header that names the columns of a table or a Parquet file. It lasts as long as the split.
  PaddedView header{};
  /// True if this rank has just mapped the preceding split, and a checkpoint will keep both or
  /// neither. The job may then carry state over from that split.
  bool follows_last = false;
  /// A split of kept pairs has no records, but a cursor for each side. `begin` and `end` then count
  /// pairs.
  std::array<KeptCursor*, 2> kept{};

  /// Whether the split belongs to Settings::own_input, and to no file. `begin` is then its index
  /// there.
  [[nodiscard]] bool is_own() const { return file.index == kOwn; }
  static constexpr std::uint32_t kOwn = UINT32_MAX;
};

/// What map() is given. The views last until it returns.
struct Record {
  PaddedView text;
  /// The name of the file.
  PaddedView file;
  /// Where `text` starts in the file, from 0.
  std::uint64_t offset = 0;

  /// Reads the first fields of `text` into numbers and strings. False if one is missing, or isn't a
  /// number of its type.
  template <class... Fields>
  [[nodiscard]] bool parse(char separator, Fields&... fields) const {
    const char* at = text.data();
    const char* const end = at + text.size();
    const auto read = [&]<class T>(T& field) {
      if (at > end) return false;
      if constexpr (std::is_arithmetic_v<T>) {
        const auto [stop, fault] = std::from_chars(at, end, field);
        at = stop + 1;
        return fault == std::errc() && (stop == end || *stop == separator);
      } else {
        const char* const stop = std::find(at, end, separator);
        field = PaddedView(at, static_cast<std::size_t>(stop - at));
        at = stop + 1;
        return true;
      }
    };
    return (read(fields) && ...);
  }
};

/// The engine's side of an Emitter.
class MapTask : public Task {
 public:
  MapTask(Task task, PairBatch& pairs) : Task(std::move(task)), batch(pairs) {}

  /// The split's next record, or null after the last.
  const Record* next_record() {
    if (texts_.empty() && !refill()) [[unlikely]] {
      record_.text = {};
      return nullptr;
    }
    const char* const text = texts_.front().data();
    record_.text = texts_.front();
    record_.offset = block_offset_ + static_cast<std::uint64_t>(text - block_);
    texts_ = texts_.subspan(1);
    return &record_;
  }
  /// Whether `text` starts in the present record, and so is padded as that is.
  [[nodiscard]] bool is_in_record(std::string_view text) const {
    const auto address = [](std::string_view view) {
      return reinterpret_cast<std::uintptr_t>(view.data());
    };
    return address(text) - address(record_.text) < record_.text.size();
  }
  /// Counts the record at this offset of the split's file as unreadable.
  virtual void skip(std::uint64_t offset, std::string_view fault) = 0;

  /// Polls, and returns how many kept pairs the job may map before it calls this again.
  virtual std::uint32_t pace() = 0;

  PairBatch& batch;
  Split split;
  /// If set, says what the job is mapping, for a message.
  std::function<std::string()> subject;
  std::uint64_t tally = 0;
  /// Set in a map-only run.
  TextBuffer* map_only_text = nullptr;

 protected:
  ~MapTask() = default;

  /// Sets the three members below for some more records. False at the end of the split.
  virtual bool refill() = 0;

  std::span<const PaddedView> texts_;
  /// The texts lie in one block of the file, which starts at this address and this offset.
  const char* block_ = nullptr;
  std::uint64_t block_offset_ = 0;
  alignas(16) Record record_;
};

/// Takes a job's map output. It copies what it is given.
template <class K, class V, class S>
class TypedEmitter : public Context {
 public:
  explicit TypedEmitter(MapTask& task)
      : Context(task), task_(task), batch_(task.batch), map_only_text_(task.map_only_text) {}

  void emit(Given<K> key, Given<V> value) {
    if (wrote_line(key, value)) return;
    if constexpr (std::is_arithmetic_v<K>) {
      const std::uint64_t bytes = detail::ordered_bytes(key);
      batch_.add(std::string_view(reinterpret_cast<const char*>(&bytes), sizeof key),
                 number_for(value));
    } else if constexpr (!kIsString<K>) {
      add(KeyCodec<K>::encode(key, key_buffer_), value);
    } else if (task_.is_in_record(key)) {
      add({key.data(), key.size()}, value);
    } else {
      batch_.add(key, number_for(value));
    }
  }
  /// The same, and a little quicker, for a key that is known to be padded.
  void emit(PaddedView key, Given<V> value) requires kIsString<K> {
    if (!wrote_line(key, value)) add(key, value);
  }
  /// The secondary sort: a key's values reach reduce in the order of their subkeys. Each split
  /// must set one before its first pair. It is stored once, however many pairs share it.
  void set_subkey(Given<S> subkey) requires(!std::is_same_v<S, NoSubkey>) {
    if (map_only_text_ == nullptr) batch_.set_subkey(KeyCodec<S>::encode(subkey, key_buffer_));
  }
  /// Emits to Settings::side_table. A map-only run has none.
  void emit_side(PaddedView key, Given<V> value) {
    if (map_only_text_ == nullptr) add(key, value, /*is_side=*/true);
  }

  /// Counts a line that the job can't read. Too many fail the job: see --max-skipped. The message
  /// gives the first one's `fault`, as in "it has no tab".
  void skip(const Record& line, std::string_view fault = {}) { task_.skip(line.offset, fault); }
  /// Adds to a count for this split. With Output::tally_before, reduce can then number things from
  /// the start of their file, though the file was cut.
  void tally(std::uint64_t count) { task_.tally += count; }
  [[nodiscard]] const Split& split() const { return task_.split; }
  /// In a map-only run, the part's text, for jobs that format lines themselves. Otherwise null.
  [[nodiscard]] TextBuffer* map_only_text() const { return map_only_text_; }

 private:
  void add(PaddedView key, Given<V> value, bool is_side = false) {
    batch_.add(key, number_for(value), is_side);
  }
  std::uint64_t number_for(Given<V> value) {
    if constexpr (ValueCodec<V>::kIsNumber) {
      return ValueCodec<V>::to_number(value);
    } else if constexpr (kIsString<V>) {
      return batch_.stage_value(value);
    } else {
      return batch_.stage_value(
          [&](PaddedString& out) { SavingArchive<Layout::plain>(out) << value; });
    }
  }

  template <class Key, class Value>
  bool wrote_line(const Key& key, const Value& value) {
    if (map_only_text_ == nullptr) [[likely]] {
      return false;
    }
    // A job with other types is refused a map-only run before it starts.
    if constexpr (Printable<K> && Printable<V>) write_line(key, value);
    return true;
  }
  template <class Key, class Value>
  [[gnu::noinline]] void write_line(Key key, Value value) {  // NOLINT(performance-*): it is cold
    *map_only_text_ << key << '\t' << value << '\n';
  }

  MapTask& task_;
  PairBatch& batch_;
  TextBuffer* map_only_text_;
  PaddedString key_buffer_;
};

}  // namespace mrmpi
