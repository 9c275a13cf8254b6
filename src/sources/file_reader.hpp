#pragma once

#include "documents/tab_lines.hpp"
#include "mrmpi/setup.hpp"
#include "sources/binary_reader.hpp"
#include "sources/block_reader.hpp"
#include "sources/framed_reader.hpp"
#include "sources/parquet_reader.hpp"
#include "text/lines.hpp"

namespace mrmpi {

/// The form in which a job with these settings reads `file`. A job that sets neither form_of nor
/// record_bytes reads every file as text.
inline FileForm form_for(const Settings& settings, const Entry& file) {
  return settings.form_of || settings.record_bytes > 0 ? file.form : FileForm::text;
}

/// Reads a split of an input file of any form, and counts what it reads.
class FileReader {
 public:
  FileReader(const FileTable& files, const Settings& settings, ReadLimits limits,
             std::function<void()> poll);

  /// Starts on `split`, and returns what Split::header should be. `frame` is as for
  /// FramedReader::open.
  PaddedView open(const Split& split, std::uint64_t frame);
  /// As in SplitReader.
  std::optional<RecordBlock> next();
  /// As in SplitReader, but `following` isn't set.
  SplitReader::End close();
  /// After close(): whether the split goes as far as the file's text does.
  bool reached_end() { return blocks_.text().ends_by(split_end_); }

  FramedReader& framed() { return framed_; }

 private:
  std::optional<RecordBlock> next_of_text();

  const Settings& settings_;
  BlockReader blocks_;
  FramedReader framed_;
  ParquetReader parquet_;
  BinaryReader binary_;
  LineSplitter lines_;
  TabLineJoiner joiner_;

  FileForm form_ = FileForm::text;
  bool knows_text_ = false;
  std::uint64_t split_end_ = 0;
  PaddedView text_;
  SplitReader::End end_;
  bool line_is_open_ = false;
  std::uint64_t bytes_before_ = 0;
  std::uint64_t progress_from_ = 0;
};

}  // namespace mrmpi
