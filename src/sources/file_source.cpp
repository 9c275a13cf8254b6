#include "sources/file_source.hpp"

#include <cmath>

#include "cluster/world.hpp"
#include "core/schedule.hpp"
#include "sources/file_reader.hpp"
#include "sources/frame_search.hpp"
#include "sources/unpacker.hpp"
#include "text/lines.hpp"

namespace mrmpi {

namespace {

/// Opening a file, or starting a task, takes about as long as mapping this many bytes.
constexpr std::uint64_t kStartWeight = 1024;
/// How many split numbers a file gets if the size of its text is unknown.
constexpr std::uint64_t kMostSplits = std::uint64_t{1} << 31U;
/// A smaller compressed file isn't worth the ranks' decoding together.
constexpr std::uint64_t kLeastSharedBytes = 128 * kKiB;

/// A file that needs a Framer is read as a stream if it is smaller than a rank's share of the work
/// divided by this. A larger one is worth reading twice, to find where each split's records start.
constexpr std::uint64_t kStreamsPerShare = 4;

/// How many ranks' shares of the work a compressed file may be before the ranks decode it together.
double most_shares(Codec codec) { return decodes_quickly(codec) ? 4 : 1.2; }

/// Splits grow as the root of the input, so that their number does too: 280 of 280 KB for 76 MB,
/// and 31,000 of 32 MB for a terabyte. Smaller inputs get 256.
std::uint64_t usual_split_bytes(std::uint64_t total_bytes) {
  const auto by_root = static_cast<std::uint64_t>(32 * std::sqrt(static_cast<double>(total_bytes)));
  return std::min(total_bytes / 256, by_root) + 1;
}

}  // namespace

class FileSource::Reader final : public SplitReader {
 public:
  Reader(const FileSource& source, ReadLimits limits, std::function<void()> poll)
      : source_(source), reader_(source.files_, source.settings_, limits, std::move(poll)) {}

  Split open(std::uint64_t number) override {
    split_ = source_.split(source_.file_of(number), number);
    split_.header = reader_.open(split_, source_.frame_for(split_));
    return split_;
  }

  std::optional<RecordBlock> next() override { return reader_.next(); }

  End close() override {
    const std::uint32_t file = split_.file.index;
    const bool is_last = !source_.files_.entry(file).has_known_size() && reader_.reached_end();
    End end = reader_.close();
    end.following = is_last ? source_.first_splits_[file + 1] : split_.number + 1;
    return end;
  }

 private:
  const FileSource& source_;
  FileReader reader_;
  Split split_;
};

FileSource::FileSource(World& world, FileTable files, const Settings& settings)
    : files_(std::move(files)), settings_(settings), split_bytes_(settings.split_bytes) {
  std::uint64_t stored_bytes = 0;
  std::uint64_t weight = 0;
  for (std::uint32_t file = 0; file < files_.size(); ++file) {
    weight += kStartWeight + files_.likely_text_bytes(file);
    stored_bytes += files_[file].size;
    can_be_cut_ = can_be_cut_ || files_.entry(file).is_plain();
    if (const Entry& entry = files_.entry(file);
        settings.record_bytes > 0 && entry.has_known_size()) {
      check_whole_records(files_[file].name, entry.extracted_size, settings.record_bytes);
    }
    has_parquet_ = has_parquet_ || form_of(file) == FileForm::parquet;
  }
  if (has_parquet_) world.together(load_parquet);
  if (split_bytes_ == kAnySplits) split_bytes_ = usual_split_bytes(weight);
  if (const std::optional<HadoopRules>& hadoop = settings.hadoop) {
    split_bytes_ = std::max(std::min(split_bytes_, stored_bytes / hadoop->wanted_splits),
                            hadoop->least_split_bytes);
    if (hadoop->lines_per_split > 0) line_cuts_ = cut_by_lines(world, hadoop->lines_per_split);
    if (hadoop->lines_per_split > 0 || hadoop->least_split_bytes > 1) can_be_cut_ = false;
  }
  first_splits_.reserve(files_.size() + 1);
  for (std::uint32_t file = 0; file < files_.size(); ++file) {
    first_splits_.push_back(first_splits_.back() + splits_of(file));
  }
}

void FileSource::prepare(World& world, std::span<const Bundle> wanted, ReadLimits limits,
                         const std::function<void(std::uint64_t)>& on_start) {
  unpack(world, wanted, on_start);
  find_frames(world, wanted, limits);
}

void FileSource::find_frames(World& world, std::span<const Bundle> wanted, ReadLimits limits) {
  if (world.size() == 1) return;
  const std::uint64_t least_bytes = weight_of(wanted) / world.size() / kStreamsPerShare;
  std::vector<SplitStart> starts;
  std::vector<std::pair<std::uint32_t, std::size_t>> counts;
  for (const Bundle& bundle : wanted) {
    for (std::uint32_t file = file_of(bundle.splits.begin); first_splits_[file] < bundle.splits.end;
         ++file) {
      const Workload workload = files_.workload(file);
      if (!needs_framer(form_of(file)) || !workload.cuttable || workload.bytes < least_bytes ||
          (!counts.empty() && counts.back().first == file)) {
        continue;
      }
      const std::uint64_t splits =
          std::min(splits_of(file), (workload.bytes - 1) / split_bytes_ + 1);
      for (std::uint64_t index = 1; index < splits; ++index)
        starts.push_back({file, index * split_bytes_});
      counts.emplace_back(file, splits - 1);
    }
  }
  if (starts.empty()) return;
  FileReader reader(files_, settings_, limits, [&] { world.poll(); });
  const std::vector<std::uint64_t> frames = search_frames(world, starts, reader.framed());
  for (std::span left = frames; const auto& [file, count] : counts) {
    frames_[file].assign(left.begin(), left.first(count).end());
    left = left.subspan(count);
  }
}

std::uint64_t FileSource::frame_for(const Split& split) const {
  const auto found = frames_.find(split.file.index);
  if (found == frames_.end()) return 0;
  const std::vector<std::uint64_t>& frames = found->second;
  const std::size_t known = std::min(split.number - first_splits_[split.file.index], frames.size());
  return known == 0 ? 0 : frames[known - 1];
}

Workload FileSource::workload_of(std::uint32_t file) const {
  Workload workload = files_.workload(file);
  if (needs_framer(form_of(file)) && !frames_.contains(file)) workload.cuttable = false;
  return workload;
}

FileForm FileSource::form_of(std::uint32_t file) const {
  return form_for(settings_, files_.entry(file));
}

void FileSource::unpack(World& world, std::span<const Bundle> wanted,
                        const std::function<void(std::uint64_t)>& on_start) {
  // However little of a stream is wanted, it is decoded from its start.
  std::map<std::uint32_t, std::uint64_t> streams;
  std::uint64_t total_weight = 0;
  for (const Bundle& bundle : wanted) {
    const std::uint32_t file = file_of(bundle.splits.begin);
    const Entry& entry = files_.entry(file);
    if (!bundle.is_stream || entry.codec == Codec::none || entry.container != Container::none ||
        entry.charset != Charset::utf8 || entry.size < kLeastSharedBytes) {
      total_weight += bundle.weight;
    } else if (streams.emplace(file, files_.workload(file).weight).second) {
      total_weight += std::max(streams[file], bundle.weight);
    }
  }
  const auto share = static_cast<double>(total_weight) / static_cast<double>(world.size());
  std::vector<Packed> packed;
  for (const auto& [file, weight] : streams) {
    if (static_cast<double>(weight) > most_shares(files_.entry(file).codec) * share) {
      packed.push_back({files_.entry(file), std::string(files_[file].name)});
    }
  }
  unpack_files(world, packed, files_.facts(), on_start);
}

std::uint32_t FileSource::file_of(std::uint64_t number) const {
  return static_cast<std::uint32_t>(std::ranges::upper_bound(first_splits_, number) -
                                    first_splits_.begin() - 1);
}

std::uint64_t FileSource::splits_of(std::uint32_t file) const {
  if (!line_cuts_.empty()) return line_cuts_[file].size();
  const Entry& entry = files_.entry(file);
  if (entry.keep_whole || (settings_.hadoop && !entry.is_plain())) return 1;
  if (form_of(file) == FileForm::parquet && !entry.is_plain()) return 1;
  if (!entry.has_known_size()) return std::min(kMostSplits, UINT64_MAX / split_bytes_);
  const std::uint64_t bytes = entry.extracted_size;
  // As on Hadoop, the last split may be a tenth larger than the others.
  const std::uint64_t count = bytes / split_bytes_;
  return count + (count == 0 || bytes % split_bytes_ > split_bytes_ / 10 ? 1 : 0);
}

std::vector<std::vector<std::uint64_t>> FileSource::cut_by_lines(World& world,
                                                                 std::uint64_t lines) const {
  return world.from_root([&] {
    std::vector<std::vector<std::uint64_t>> cuts(files_.size());
    BlockReader reader(files_, {.separators = {}, .limit_bytes = settings_.memory_bytes / 8},
                       [&] { world.poll(); });
    LineSplitter splitter;
    std::uint64_t most = settings_.memory_bytes / 512;
    for (std::uint32_t file = 0; file < files_.size(); ++file) {
      reader.open(file, 0, kEndOfFile);
      std::uint64_t passed = 0;
      while (const std::optional<Block> block = reader.next()) {
        for (const PaddedView line : splitter.split(block->text)) {
          if (passed++ % lines != 0) continue;
          if (most-- == 0) throw Error("there are too many splits; give each more lines");
          cuts[file].push_back(block->offset +
                               static_cast<std::uint64_t>(line.data() - block->text.data()));
        }
      }
    }
    return cuts;
  });
}

Split FileSource::split(std::uint32_t file, std::uint64_t number) const {
  const auto start_of = [&](std::uint64_t each) -> std::uint64_t {
    const std::uint64_t index = each - first_splits_[file];
    if (index == 0) return 0;
    if (each == first_splits_[file + 1]) return kEndOfFile;
    if (!line_cuts_.empty()) return line_cuts_[file][index];
    // Hadoop gives a line that starts exactly at a cut to the split before it.
    return index * split_bytes_ + (settings_.hadoop ? 1 : 0);
  };
  return {files_[file], start_of(number), start_of(number + 1), number};
}

std::vector<Bundle> FileSource::bundles(std::uint64_t wanted) const {
  // Commands may take any time on little text, so the start of each counts as work.
  std::uint64_t total_weight = kStartWeight * (settings_.hadoop ? end() : files_.size());
  for (std::uint32_t file = 0; file < files_.size(); ++file)
    total_weight += files_.workload(file).weight;
  std::vector<Bundle> bundles;
  const auto add = [&](const Bundle& more, bool is_tied) {
    if (bundles.empty() ||
        (!is_tied && bundles.back().weight + more.weight > total_weight / wanted)) {
      return bundles.push_back(more);
    }
    Bundle& last = bundles.back();
    last = {{last.splits.begin, more.splits.end},
            last.bytes + more.bytes,
            last.weight + more.weight,
            last.is_stream || more.is_stream};
  };
  for (std::uint32_t file = 0; file < files_.size(); ++file) {
    const Workload workload = workload_of(file);
    const SplitRange all = {first_splits_[file], first_splits_[file + 1]};
    if (!workload.cuttable && all.begin < all.end) {
      add({all, workload.bytes, workload.weight + kStartWeight,
           all.end - all.begin > 1 || workload.follows_previous},
          workload.follows_previous);
    }
    for (std::uint64_t number = all.begin; workload.cuttable && number < all.end;) {
      const Split each = split(file, number);
      const std::uint64_t bytes = std::min(each.end, workload.bytes) - each.begin;
      number =
          each.end >= workload.bytes && !files_.entry(file).has_known_size() ? all.end : number + 1;
      add({{each.number, number},
           bytes,
           bytes + (each.begin == 0 || settings_.hadoop ? kStartWeight : 0)},
          false);
    }
  }
  return bundles;
}

std::unique_ptr<SplitReader> FileSource::reader(ReadLimits limits,
                                                std::function<void()> poll) const {
  return std::make_unique<Reader>(*this, limits, std::move(poll));
}

std::uint64_t FileSource::memory_bytes() const {
  return files_.memory_bytes() + (has_parquet_ ? kParquetBytes : 0) +
         (first_splits_.size() + (line_cuts_.empty() ? 0 : end())) * 8;
}

}  // namespace mrmpi
