#include "mrmpi/map/mapper.hpp"

#include <fmt/format.h>

#include <utility>

#include "mrmpi/api/job_call.hpp"

namespace mrmpi {

Mapper::Mapper(AnyJob& job, const FileTable& files, Records records, const RecordRules& rules,
               MapBuffer& buffer, std::uint32_t parts, MapOnlyText* map_only, MapHooks hooks)
    : job_(job),
      files_(files),
      records_(records),
      buffer_(buffer),
      map_only_(map_only),
      hooks_(std::move(hooks)),
      reader_(files, rules, [this] { poll(0); }),
      ticker_([this] { poll(0); }),
      emitter_(
          job.make_emitter({Context(files, parts, facts_.counters, [this] { poll(0); }), buffer,
                            facts_, map_only != nullptr ? &map_only->text() : nullptr})) {}

template <class Call>
void Mapper::call_job(Call call) {
  explain_failure(call, [this] {
    const Split& split = emitter_->split();
    return fmt::format("mapping {} at offset {}", printable(split.file.name),
                       offset_.value_or(split.begin));
  });
}

void Mapper::map(Stretch stretch) {
  for (Position at = stretch.begin; at < stretch.end; at = {at.file + 1, 0}) {
    poll(0);
    if (pause_wanted_ && at != stretch.begin) hooks_.pause(at);
    map_file(at.file, at.offset, at.file == stretch.end.file ? stretch.end.offset : kEndOfFile);
  }
}

void Mapper::map_file(std::uint32_t index, std::uint64_t begin, std::uint64_t end) {
  const Workload workload = files_.workload(index);
  bool line_is_open = false;
  std::uint64_t reached = 0;
  reader_.open(index, begin, end);
  start_split(files_[index], begin);
  while (const std::optional<Block> block = reader_.next()) {
    if (records_ == Records::lines) {
      map_lines(*block);
    } else {
      pause_if_wanted(block->offset);
      offset_ = block->offset;
      const Record record = {block->text, emitter_->split().file.name, block->offset};
      call_job([&] { job_.on_record(record, *emitter_); });
      facts_.records += count_line_feeds(block->text);
      line_is_open = block->text.back() != '\n';
      reached = block->offset + block->text.size();
    }
    poll(block->text.size());
  }
  const bool read_last_byte = workload.cuttable ? reached == workload.bytes : end == kEndOfFile;
  facts_.records += line_is_open && read_last_byte ? 1 : 0;
  finish_split(end == kEndOfFile);
}

void Mapper::map_lines(const Block& block) {
  Record record = {.text = {}, .file = emitter_->split().file.name};
  const std::span<const PaddedView> lines = lines_.split(block.text);
  for (auto line = lines.begin(); line != lines.end();) {
    const auto offset_of_line = [&] {
      return block.offset + static_cast<std::uint64_t>(line->data() - block.text.data());
    };
    pause_if_wanted(offset_of_line());
    call_job([&] {
      do {
        record.text = *line;
        offset_ = record.offset = offset_of_line();
        job_.on_record(record, *emitter_);
        ++facts_.records;
        if (is_blank(record.text)) ++facts_.blank_lines;
        ticker_.step();
      } while (++line != lines.end() && !pause_wanted_);
    });
  }
}

void Mapper::pause_if_wanted(std::uint64_t offset) {
  if (!pause_wanted_ || !offset_) return;
  const InputFile file = emitter_->split().file;
  if (files_.workload(file.index).keep_whole) return;
  finish_split(/*ends_file=*/false);
  hooks_.pause({file.index, offset});
  pause_wanted_ = false;
  start_split(file, offset);
}

void Mapper::start_split(const InputFile& file, std::uint64_t begin) {
  emitter_->split_ = {file, begin};
  emitter_->tally_ = 0;
  offset_.reset();
  if (map_only_ != nullptr) map_only_->start_split({file.index, begin});
  call_job([&] { job_.on_split_start(*emitter_); });
}

void Mapper::finish_split(bool ends_file) {
  call_job([&] {
    job_.on_split_end(*emitter_);
    if (map_only_ != nullptr) map_only_->text().flush();
    buffer_.settle();
  });
  const Position split = {emitter_->split().file.index, emitter_->split().begin};
  if (!ends_file && emitter_->tally_ > 0) facts_.tallies.push_back({split, emitter_->tally_});
  if (buffer_.saw_stray_bytes() && !std::exchange(saw_stray_bytes_, true)) {
    facts_.first_stray = split;
  }
}

}  // namespace mrmpi
