#include "sources/file_source.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cluster/world.hpp"
#include "sources/unpacker.hpp"
#include "text/lines.hpp"
#include "text/scan.hpp"

namespace mrmpi {

namespace {

/// Opening a file, or starting a task, takes about as long as mapping this many bytes.
constexpr std::uint64_t kStartWeight = 1024;
/// The numbers that a file gets if the size of its text is unknown.
constexpr std::uint64_t kMostSplits = std::uint64_t{1} << 31U;
/// A smaller compressed file isn't worth the ranks' decoding together.
constexpr std::uint64_t kLeastSharedBytes = 128 * kKiB;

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
      : source_(source), blocks_(source.files_, source.rules(limits), std::move(poll)) {}

  Split open(std::uint64_t number) override {
    file_ = source_.file_of(number);
    knows_text_ = source_.files_.workload(file_).knows_text;
    const Split split = source_.split(file_, number);
    blocks_.open(file_, split.begin, split.end);
    end_ = {.following = number + 1};
    line_is_open_ = false;
    return split;
  }

  std::optional<RecordBlock> next() override {
    const std::optional<Block> block = blocks_.next();
    if (!block) return std::nullopt;
    text_ = block->text;
    const std::uint64_t stored =
        blocks_.bytes_read() - std::exchange(progress_from_, blocks_.bytes_read());
    const std::uint64_t progress = knows_text_ ? text_.size() : stored;
    if (source_.settings_.records != Records::lines) {
      end_.lines += count_line_feeds(text_);
      line_is_open_ = text_.back() != '\n';
      return RecordBlock{{&text_, 1}, text_, block->offset, progress};
    }
    const std::span<const PaddedView> lines = lines_.split(text_);
    end_.lines += lines.size();
    end_.blank_lines += static_cast<std::uint64_t>(std::ranges::count_if(lines, is_blank));
    return RecordBlock{lines, text_, block->offset, progress};
  }

  End close() override {
    if (line_is_open_ && blocks_.at_end_of_file()) ++end_.lines;
    if (!source_.files_.entry(file_).has_known_size() && blocks_.range_reaches_end()) {
      end_.following = source_.first_splits_[file_ + 1];
    }
    end_.bytes_read = blocks_.bytes_read() - std::exchange(bytes_before_, blocks_.bytes_read());
    return end_;
  }

 private:
  const FileSource& source_;
  BlockReader blocks_;
  LineSplitter lines_;
  std::uint32_t file_ = 0;
  PaddedView text_;
  End end_;
  bool line_is_open_ = false;
  bool knows_text_ = false;
  std::uint64_t bytes_before_ = 0;
  std::uint64_t progress_from_ = 0;
};

FileSource::FileSource(World& world, FileTable files, const Settings& settings)
    : files_(std::move(files)), settings_(settings), split_bytes_(settings.split_bytes) {
  std::uint64_t stored_bytes = 0;
  std::uint64_t weight = 0;
  for (std::uint32_t file = 0; file < files_.size(); ++file) {
    weight += kStartWeight + files_.likely_text_bytes(file);
    stored_bytes += files_[file].size;
    can_be_cut_ = can_be_cut_ || files_.entry(file).is_plain();
  }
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

void FileSource::prepare(World& world, std::span<const Bundle> wanted,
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
    BlockReader reader(files_, rules({settings_.memory_bytes / 8}), [&] { world.poll(); });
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
    const Workload workload = files_.workload(file);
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

RecordRules FileSource::rules(ReadLimits limits) const {
  const bool is_words = settings_.records == Records::word_blocks;
  return {is_words ? std::optional(settings_.separators) : std::nullopt, limits.record_bytes,
          limits.block_bytes};
}

std::unique_ptr<SplitReader> FileSource::reader(ReadLimits limits,
                                                std::function<void()> poll) const {
  return std::make_unique<Reader>(*this, limits, std::move(poll));
}

std::uint64_t FileSource::memory_bytes() const {
  return files_.memory_bytes() + (first_splits_.size() + (line_cuts_.empty() ? 0 : end())) * 8;
}

/// Only a rank that has read the file from its start could know the line's number. So it is counted
/// here, unless that would mean reading much of a large file again.
std::string FileSource::describe(std::uint32_t file, std::uint64_t offset,
                                 ReadLimits limits) const {
  const std::string name = printable(files_[file].name);
  if (offset > 256 * kMiB) return fmt::format("{}, at offset {}", name, offset);
  BlockReader reader(files_, rules(limits), [] {});
  reader.open(file, 0, offset);
  LineSplitter lines;
  std::uint64_t number = 1;
  while (const std::optional<Block> block = reader.next())
    number += lines.split(block->text).size();
  return fmt::format("{}, line {}", name, number);
}

}  // namespace mrmpi
