#include "sinks/pair_sink.hpp"

#include "runs/run.hpp"

namespace mrmpi {

namespace {

class PairWriter final : public SliceWriter, private KeptWriter, private ByteSink {
 public:
  PairWriter(Add typed, const KeepingPlace& place, WrittenSlice& slice)
      : KeptWriter(typed), chunks_(place, slice) {}

  Destination destination() override {
    return {.text = text_, .end_row = [this] { text_.flush(); }, .kept = this};
  }

  void finish() override {
    text_.flush();
    if (chunk_.size > 0) end_chunk();
    chunks_.details.last_key = key_.view().substr(0, Mark::kMostBytes);
    chunks_.finish();
  }

 private:
  static constexpr std::size_t kBlockBytes = 64 * kKiB;
  /// A chunk is this fraction of those before it, so that a slice of any size has few.
  static constexpr std::uint64_t kGrowth = 16;

  void put(std::string_view key, std::uint64_t number, std::string_view rest) override {
    const int order = key.compare(key_.view());
    if (order < 0) chunks_.details.is_sorted = false;
    if (chunk_bytes_ >= written_bytes_ / kGrowth + kBlockBytes &&
        (!chunks_.details.is_sorted || key.substr(0, Mark::kMostBytes) > key_.view())) {
      end_chunk();
    }
    const bool is_first = chunk_.size++ == 0;
    if (is_first) chunk_.first_key = key.substr(0, Mark::kMostBytes);

    char* out = room_for(2 * kVarintRoom + key.size() + rest.size());
    if (order == 0 && !is_first) {
      out = put_small_varint(out, 0);
    } else {
      out = copy_padded<32>(key_.assign(key), put_small_varint(out, key.size() + 1));
    }
    commit(std::copy_n(rest.data(), rest.size(), put_varint(out, number)));
  }

  std::uint64_t copy_key(KeyGroups& groups, bool are_numbers) override {
    const auto take = [&](ValueList& list) {
      if (are_numbers) return std::pair(list.take_number(), PaddedView());
      const PaddedView bytes = list.take_string();
      return std::pair(bytes.size(), bytes);
    };
    ValueList list(groups.next_in_key());
    const auto [first_number, first_rest] = take(list);
    put(groups.key(), first_number, first_rest);
    std::uint64_t more = 0;
    do {
      if (list.empty()) continue;
      // Each value gains a byte, and a number of one byte may become one of the largest size.
      const auto bytes = static_cast<std::size_t>(list.end - list.at);
      char* out = room_for(bytes + (are_numbers ? kVarintRoom : 1) * bytes);
      for (; !list.empty(); ++more) {
        const auto [number, rest] = take(list);
        out = copy_padded<32>(rest, put_varint(put_small_varint(out, 0), number));
      }
      commit(out);
    } while (!(list = ValueList(groups.next_in_key())).empty());
    chunk_.size += more;
    return 1 + more;
  }

  /// Returns where the next bytes go. commit() is then told where they end.
  char* room_for(std::size_t bytes) {
    const std::size_t before = block_.size();
    return block_.resize(before + bytes) + before;
  }
  void commit(const char* end) {
    block_.resize(static_cast<std::size_t>(end - block_.view().data()));
    if (block_.size() >= kBlockBytes) end_block();
  }

  void end_block() {
    const std::uint64_t size = block_.size();
    if (size == 0) return;
    chunks_.write({reinterpret_cast<const char*>(&size), sizeof size});
    chunks_.write(block_.view());
    chunk_.largest_record = std::max(chunk_.largest_record, size);
    chunk_bytes_ += size;
    block_.clear();
  }

  void end_chunk() {
    end_block();
    chunks_.end_chunk(std::exchange(chunk_, {}));
    written_bytes_ += std::exchange(chunk_bytes_, 0);
  }

  void write(std::string_view text) override {
    if (text.empty()) return;
    throw Error(
        "the step's rows are kept, so each must be out.write(key, value); for rows of another "
        "form, run the job with write()");
  }

  ChunkWriter chunks_;
  Chunk chunk_;
  std::uint64_t chunk_bytes_ = 0;
  std::uint64_t written_bytes_ = 0;
  PaddedString block_;
  PaddedString key_;
  TextBuffer text_{*this, kKiB};
};

}  // namespace

std::unique_ptr<SliceWriter> PairSink::open(WrittenSlice& slice) {
  return std::make_unique<PairWriter>(add_, place_, slice);
}

}  // namespace mrmpi
