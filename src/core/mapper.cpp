#include "core/mapper.hpp"

#include <fmt/format.h>

#include "core/job_call.hpp"

namespace mrmpi {

namespace {

using Clock = std::chrono::steady_clock;

/// A pair takes about as long as this many bytes of text.
constexpr std::uint64_t kPairWork = 24;
/// A shorter map says more about the scheduler than about the rank.
constexpr std::chrono::milliseconds kLeastMeasured(250);
constexpr std::uint64_t kLeastWork = 2 * kMiB;

}  // namespace

Mapper::Mapper(AnyJob& job, const Settings& settings, const InputFiles& input, const Budget& budget,
               MapBuffer& buffer, Merging merging)
    : MapTask({input, merging.partitions.parts(), [this] { merging_.poll(0); }}, buffer),
      job_(job),
      settings_(settings),
      view_bytes_(budget.view_bytes),
      buffer_(buffer),
      merging_(std::move(merging)),

      ticker_(poll),
      labelled_runs_(merging_.runs.all().size()),
      sealed_runs_(labelled_runs_) {}

std::uint64_t Mapper::map(SplitReader& reader, SplitRange splits) {
  const std::uint64_t number = splits.begin;
  if (number != buffered_.end) {
    seal();
    buffered_ = {number, number};
  }
  reader_ = &reader;
  const Clock::time_point start = Clock::now();
  const Counters counted = call_job(
      *this, settings_.map_attempts, [&] { attempt_split(splits); }, [&] { abandon(); },
      [&] {
        if (subject) return fmt::format("mapping the key \"{}\"", printable(subject(), 100));
        if (split.is_own()) return std::string("reading its own input");
        if (split.file.name.empty()) return std::string("opening it");
        return fmt::format("mapping {} at offset {}", printable(split.file.name), record_.offset);
      });
  time_taken_ += Clock::now() - start;
  facts_.add(SplitRange{number, buffered_.end});
  add_counters(facts_.job_counters, counted);
  if (attempt > 0) facts_.counters["failed_attempts"] += attempt;
  if (tally > 0) facts_.tallies.push_back({split.file.index, split.begin, tally});
  has_unsealed_split_ = true;
  if (buffer_.saw_stray_bytes()) {
    facts_.first_stray = std::min(facts_.first_stray, {split.file.index, split.begin});
  }

  if (settings_.map_attempts > 1 || settings_.combines_splits || settings_.hadoop) {
    seal();
  } else if (labelled_runs_ < merging_.runs.all().size()) {
    label_runs();
    buffered_.begin = number;
  }
  return buffered_.end;
}

std::uint64_t Mapper::speed() const {
  if (time_taken_ < kLeastMeasured || work_done_ < kLeastWork) return 0;
  return work_done_ / static_cast<std::uint64_t>(time_taken_ / std::chrono::milliseconds(1)) + 1;
}

void Mapper::attempt_split(SplitRange splits) {
  const Clock::time_point start = Clock::now();
  split = {};
  subject = nullptr;

  split = reader_->open(splits.begin);
  split.follows_last = has_unsealed_split_;
  time_taken_ -= Clock::now() - start;
  tally = split_bytes_ = 0;
  texts_ = waiting_ = {};
  record_ = {.text = {}, .file = split.file.name, .offset = split.begin};
  buffer_.start_split(/*partitioned=*/!settings_.combines_splits);
  job_.run_map(*this);
  record_.text = {};
  buffer_.settle();

  // A checksum may come after the last record that the job wanted.
  while (reader_->next()) poll();
  const SplitReader::End end = reader_->close();
  split_bytes_ += end.kept_bytes;
  if (end.kept_bytes > 0) merging_.poll(end.kept_bytes);
  buffered_.end = std::min(end.following, splits.end);
  facts_.counters["map_input_records"] += end.lines;
  facts_.counters["bytes_read"] += end.bytes_read;
  facts_.counters["bytes_mapped"] += split_bytes_;
  work_done_ += split_bytes_;
  facts_.blank_lines += end.blank_lines;
  if (settings_.combines_splits) combine_split();
}

bool Mapper::refill() {
  if (waiting_.empty()) {
    const Clock::time_point start = Clock::now();
    const std::optional<RecordBlock> block = reader_->next();
    time_taken_ -= Clock::now() - start;
    if (!block) return false;
    waiting_ = block->records;
    block_ = block->text.data();
    block_offset_ = block->offset;
    split_bytes_ += block->text.size();
    merging_.poll(attempt == 0 ? block->progress : 0);
  }
  // The slower the job, the fewer records it gets between two polls.
  texts_ = waiting_.first(std::min<std::size_t>(waiting_.size(), ticker_.fire()));
  waiting_ = waiting_.subspan(texts_.size());
  return true;
}

void Mapper::skip(std::uint64_t offset, std::string_view fault) {
  ++facts_.counters["skipped_lines"];
  facts_.note_skipped({split.file.index, offset}, fault);
}

void Mapper::combine_split() {
  const std::uint64_t mapped = buffer_.flush().pairs_in;
  facts_.counters["map_output_records"] += mapped;
  facts_.counters["combine_input_records"] += mapped;

  Merging quiet = merging_;
  quiet.poll = [this](std::uint64_t /*bytes*/) { poll(); };
  const auto groups = quiet.open(whole_segments(merging_.runs.take(sealed_runs_)));
  groups->serve_job(settings_.format, view_bytes_);
  buffer_.start_split();
  if (groups->enter(0)) job_.run_combine(*groups, *this);
  facts_.counters["combine_output_records"] += buffer_.flush().pairs_out;
}

void Mapper::label_runs() {
  for (Run& run : merging_.runs.all().subspan(labelled_runs_)) run.splits = buffered_;
  labelled_runs_ = merging_.runs.all().size();
}

void Mapper::seal() {
  has_unsealed_split_ = false;
  const Clock::time_point start = Clock::now();
  const MapBuffer::Counts counts = buffer_.flush();
  time_taken_ += Clock::now() - start;
  work_done_ += counts.pairs_in * kPairWork;
  facts_.counters["map_output_records"] += counts.pairs_in;
  if (settings_.format.combines()) {
    facts_.counters["combine_input_records"] += counts.pairs_in;
    facts_.counters["combine_output_records"] += counts.pairs_out;
  }
  sealed_facts_.add(std::exchange(facts_, {}));

  label_runs();
  RunList& runs = merging_.runs;
  // Splits without pairs leave no gap between two runs.
  if (!runs.all().empty() && runs.all().back().splits.end == buffered_.begin) {
    runs.all().back().splits.end = buffered_.end;
  }
  buffered_.begin = buffered_.end;

  // Each run takes a page of the store, so tiny ones are joined, in the manner of a binary counter.
  while (runs.all().size() >= 2) {
    const Run& earlier = runs.all().end()[-2];
    const Run& later = runs.all().back();
    if (earlier.blob->is_saved() || earlier.splits.end != later.splits.begin ||
        earlier.blob->size() > 2 * later.blob->size() ||
        earlier.blob->size() + later.blob->size() > PageStore::kPageBytes) {
      break;
    }
    Merging uninterrupted = {settings_.format, merging_.partitions, runs, 4 * kMiB, [](auto) {}};
    uninterrupted.join(runs.take(runs.all().size() - 2));
  }
  sealed_runs_ = labelled_runs_ = merging_.runs.all().size();
}

void Mapper::abandon() {
  has_unsealed_split_ = false;
  buffer_.discard();
  merging_.runs.take(sealed_runs_);
  labelled_runs_ = sealed_runs_;
  facts_ = {};
}

}  // namespace mrmpi
