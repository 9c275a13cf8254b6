#include "sources/file_reader.hpp"

#include <algorithm>

namespace mrmpi {

namespace {

RecordRules record_rules(const Settings& settings, ReadLimits limits) {
  const bool is_words = settings.records == Records::word_blocks;
  return {is_words ? std::optional(settings.separators) : std::nullopt, limits.record_bytes,
          limits.block_bytes};
}

}  // namespace

FileReader::FileReader(const FileTable& files, const Settings& settings, ReadLimits limits,
                       std::function<void()> poll)
    : settings_(settings),
      blocks_(files, record_rules(settings, limits), std::move(poll)),
      framed_(blocks_.text(), limits, settings.headings),
      parquet_(blocks_.text(), limits, settings.headings),
      binary_(blocks_.text(), limits, settings.record_bytes) {}

PaddedView FileReader::open(const Split& split, std::uint64_t frame) {
  const FileTable& files = blocks_.text().files();
  const std::uint32_t file = split.file.index;
  form_ = form_for(settings_, files.entry(file));
  knows_text_ = files.workload(file).knows_text;
  split_end_ = split.end;
  end_ = {};
  line_is_open_ = false;
  if (form_ == FileForm::parquet) return parquet_.open(file, split.begin, split.end);
  if (needs_framer(form_)) return framed_.open(file, split.begin, split.end, frame);
  form_ == FileForm::binary ? binary_.open(file, split.begin, split.end)
                            : blocks_.open(file, split.begin, split.end);
  return {};
}

std::optional<RecordBlock> FileReader::next() {
  const bool is_parquet = form_ == FileForm::parquet;
  const bool is_text = is_read_by_lines(form_);
  std::optional<RecordBlock> block = is_text                     ? next_of_text()
                                     : is_parquet                ? parquet_.next()
                                     : form_ == FileForm::binary ? binary_.next()
                                                                 : framed_.next();
  if (!block) return block;
  if (!is_text) end_.lines += block->records.size();
  const std::uint64_t bytes_read = blocks_.text().bytes_read();
  const std::uint64_t stored = bytes_read - std::exchange(progress_from_, bytes_read);
  if (!is_parquet) block->progress = block->text.size();
  if (!knows_text_) block->progress = stored;
  return block;
}

std::optional<RecordBlock> FileReader::next_of_text() {
  const std::optional<Block> block = blocks_.next();
  if (!block) return std::nullopt;
  text_ = block->text;
  if (settings_.records == Records::line_blocks) {
    const LineCounts counts = count_lines(text_);
    const std::size_t lines =
        std::max(counts.line_feeds + (text_.back() == '\n' ? 0 : 1), counts.filled);
    end_.lines += lines;
    end_.blank_lines += lines - counts.filled;
    return RecordBlock{{&text_, 1}, text_, block->offset};
  }
  if (settings_.records == Records::word_blocks) {
    end_.lines += count_line_feeds(text_);
    line_is_open_ = text_.back() != '\n';
    return RecordBlock{{&text_, 1}, text_, block->offset};
  }
  std::span<const PaddedView> lines = lines_.split(text_);
  if (form_ == FileForm::tab_lines) lines = joiner_.join(lines);
  end_.lines += lines.size();
  end_.blank_lines += static_cast<std::uint64_t>(std::ranges::count_if(lines, is_blank));
  return RecordBlock{lines, text_, block->offset};
}

SplitReader::End FileReader::close() {
  if (line_is_open_ && blocks_.at_end_of_file()) ++end_.lines;
  const std::uint64_t bytes_read = blocks_.text().bytes_read();
  end_.bytes_read = bytes_read - std::exchange(bytes_before_, bytes_read);
  return end_;
}

}  // namespace mrmpi
