#include "sinks/row_sink.hpp"

#include <fmt/format.h>

#include <boost/serialization/vector.hpp>

#include "base/file_writer.hpp"
#include "core/row_run.hpp"
#include "runs/run_writer.hpp"
#include "sinks/extent_writer.hpp"

namespace mrmpi {

class RowSink::Writer final : public SliceWriter, private ByteSink {
 public:
  Writer(RowSink& sink, WrittenSlice& slice) : sink_(sink), slice_(slice), end_(sink.kept_.size()) {
    if (!sink.folder_.empty()) {
      slice.extents = {{fmt::format("rows-{}-{}", slice.partition, slice.index)}};
      file_.emplace(slice.extents[0], std::make_unique<FileWriter>(
                                          File::create(sink.folder_ / slice.extents[0].name)));
    }
    start_run();
  }

  Destination destination() override {
    return {.text = text_, .end_row = [this] { end_row(); }};
  }

  void finish() override {
    text_.flush();
    if (row_is_open_) throw Error("the job wrote text that it didn't end with end_line()");
    if (text_bytes_ > 0 || runs_.empty()) end_run();
    if (file_) file_->finish();
    slice_.details = pack(runs_);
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
    const std::uint64_t begin = std::exchange(end_, end_ + run.blob->size());
    runs_.push_back({begin, end_, run.largest_record, std::exchange(text_bytes_, 0)});
    run.blob->for_each_page(
        [&](std::string_view bytes) { file_ ? file_->write(bytes) : sink_.kept_.write(bytes); });
  }

  RowSink& sink_;
  WrittenSlice& slice_;
  /// Of the runs so far, in the file or in the sink's blob, which stays empty if there are files.
  std::uint64_t end_;
  std::optional<ExtentWriter> file_;
  std::vector<RowRun> runs_;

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
