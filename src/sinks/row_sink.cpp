#include "sinks/row_sink.hpp"

#include "runs/run_writer.hpp"

namespace mrmpi {

class RowSink::Writer final : public SliceWriter, private ByteSink {
 public:
  Writer(RowSink& sink, WrittenSlice& slice) : sink_(sink), chunks_(sink.place_, slice) {
    start_run();
  }

  Destination destination() override {
    return {.text = text_, .end_row = [this] { end_row(); }};
  }

  void finish() override {
    text_.flush();
    if (row_is_open_) throw Error("the job wrote text that it didn't end with end_line()");
    if (text_bytes_ > 0 || chunks_.details.chunks.empty()) end_run();
    chunks_.finish();
  }

 private:
  /// So that a checkpoint can fall inside a large slice.
  static constexpr std::uint64_t kUsualSplitBytes = 4 * kMiB;

  void write(std::string_view bytes) override {
    if (bytes.empty() && !row_is_open_) return;
    row_is_open_ = !row_ends_;
    text_bytes_ += bytes.size();
    piece_.assign(bytes);
    piece_.append(row_ends_ ? "\1" : "\2");
    writer_->add({}, piece_.view(), [](PaddedView& /*next*/) { return false; });
  }

  void end_row() {
    row_ends_ = true;
    text_.flush();
    row_ends_ = false;
    if (text_bytes_ < (sink_.split_bytes_ == kAnySplits ? kUsualSplitBytes : sink_.split_bytes_))
      return;
    end_run();
    start_run();
  }

  void start_run() {
    writer_ = std::make_unique<RunWriter>(format_, sink_.runs_);
    writer_->start_partition("rows");
    writer_->start_key({}, 0);
  }

  void end_run() {
    const Run run = writer_->finish();
    run.blob->for_each_page([&](std::string_view bytes) { chunks_.write(bytes); });
    chunks_.end_chunk({std::exchange(text_bytes_, 0), run.largest_record});
  }

  RowSink& sink_;
  ChunkWriter chunks_;

  PairFormat format_;
  std::unique_ptr<RunWriter> writer_;
  std::uint64_t text_bytes_ = 0;
  TextBuffer text_{*this, 32 * kKiB};
  PaddedString piece_;
  bool row_ends_ = false;
  bool row_is_open_ = false;
};

std::unique_ptr<SliceWriter> RowSink::open(WrittenSlice& slice) {
  return std::make_unique<Writer>(*this, slice);
}

}  // namespace mrmpi
