#include "sources/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "cluster/world.hpp"
#include "files/transcode.hpp"
#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"
#include "sources/unpacker.hpp"
#include "sources/walker.hpp"

namespace mrmpi {

namespace {

/// About how much a rank sends or receives in one round, which bounds the copies in flight.
constexpr std::size_t kRoundBytes = 512 * kKiB;

/// Visiting this many names takes less time than a round of sharing them.
constexpr std::uint64_t kFewNames = 32;

/// Every rank keeps track of unpacked archives, so --memory must be this many bytes for each.
constexpr std::uint64_t kArchiveCost = 16 * kKiB;

std::uint64_t count_entries(std::string_view batch) {
  std::uint64_t count = 0;
  for_each_entry(batch, [&](const Entry& /*entry*/, std::string_view /*name*/) { ++count; });
  return count;
}

bool is_worth_sharing(std::string_view batch) {
  bool slow = false;
  for_each_entry(batch, [&](const Entry& /*entry*/, std::string_view name) {
    slow = slow || format_of(name) != Format{};
  });
  return slow || count_entries(batch) > kFewNames;
}

/// Listing goes in rounds. In each, the ranks deal out names that they have found, and visit those
/// that they are dealt. Rank 0 starts with the INPUTs, and lists a small input alone.
class Listing {
 public:
  Listing(World& world, const InputOptions& options)
      : world_(world),
        options_(options),
        filter_(options),
        context_{.poll = [&world] { world.poll(); }, .memory_bytes = options.memory_bytes},
        examined_(std::max<std::size_t>(4 * kKiB, kRoundBytes / world.size())) {}

  /// Collective.
  FileTable run() {
    facts_.root = world_.from_root([&] {
      std::vector<PipedInput> pipes;
      const std::filesystem::path root = expand_inputs(options_, filter_, pending_, pipes);
      spool_pipes(pipes, [&](std::uint64_t bytes) { world_.poll(bytes); });
      return root.string();
    });
    walk();
    if (unpack_archives()) walk();
    return assemble();
  }

 private:
  void walk() {
    Walker walker(options_, facts_.root, facts_.stand_ins, filter_, context_,
                  [&](const Entry& entry, std::string_view name) { keep(entry, name); });
    std::string batch;
    do {
      world_.together([&] {
        do {
          for_each_entry(batch, [&](const Entry& entry, auto name) { walker.visit(entry, name); });
          batch = pending_.pop_batch();
        } while (!batch.empty() && (world_.size() == 1 || !is_worth_sharing(batch)));
      });
    } while (deal(batch));
  }

  /// Collective. Unpacks the large archives that the ranks have met, and queues them to be listed.
  /// Returns false if there are none.
  bool unpack_archives() {
    const std::uint64_t count = world_.sum(count_entries(archives_));
    if (count == 0) return false;
    std::string mine = std::move(archives_);
    if (count * kArchiveCost < options_.memory_bytes) {
      std::map<std::string, Entry> distinct;
      for (const std::string& batch : world_.all_gather(mine)) {
        for_each_entry(batch,
                       [&](const Entry& entry, auto name) { distinct.emplace(name, entry); });
      }
      std::vector<Packed> files;
      files.reserve(distinct.size());
      for (const auto& [name, entry] : distinct) files.push_back({entry, name, /*is_tar=*/true});
      unpack_files(world_, files, facts_, options_.on_decoding);
    }
    for_each_entry(mine, [&](const Entry& entry, auto name) { pending_.push(entry, name); });
    return true;
  }

  void keep(Entry entry, std::string_view name) {
    if (entry.finding == Finding::large_archive) {
      entry.name_size = static_cast<std::uint16_t>(name.size());
      return append_entry(archives_, entry, name);
    }
    if (entry.finding == Finding::binary) {
      if (facts_.binary_count++ == 0 || name < facts_.first_binary) facts_.first_binary = name;
      return;
    }
    // Past the budget, only count: the refusal is certain, and has to say how much to give.
    const std::uint64_t held = FileTable::bytes_for(file_count_, name_bytes_) + pending_.bytes();
    is_full_ = is_full_ || held > options_.memory_bytes / 2;
    if (!is_full_ && entry.finding != Finding::examined) return pending_.push(entry, name);
    ++file_count_;
    name_bytes_ += name.size();
    if (!is_full_) examined_.push(entry, name);
  }

  /// Collective. Replaces each rank's batch by an even, contiguous share of all ranks' batches.
  /// False if they are all empty.
  bool deal(std::string& batch) const {
    const std::vector<std::uint64_t> counts = world_.all_gather(count_entries(batch));
    const std::uint64_t total = std::reduce(counts.begin(), counts.end());
    if (total == 0) return false;
    std::uint64_t place = std::reduce(counts.data(), &counts[world_.rank()]);
    std::vector<std::string> outgoing(world_.size());
    for_each_entry(batch, [&](const Entry& entry, std::string_view name) {
      append_entry(outgoing[place++ * world_.size() / total], entry, name);
    });
    batch.clear();
    for (const std::string& share : world_.all_to_all(outgoing)) batch += share;
    return true;
  }

  /// Collective. Gives every rank all that was examined.
  FileTable assemble() {
    count_binary_files();
    std::array totals = {file_count_, name_bytes_, filter_.hidden_count()};
    world_.sum(totals);
    const auto [files, name_bytes, hidden] = totals;
    const std::uint64_t decoder_bytes = world_.max(context_.peak_decoder_bytes);
    check_totals(files, name_bytes, hidden, decoder_bytes);

    std::vector<Entry> entries;
    std::string names;
    if (world_.is_root()) {
      entries.reserve(files);
      names.reserve(name_bytes + kPadding);
    }
    for (std::uint64_t rounds = world_.max(examined_.batches()); rounds > 0; --rounds) {
      for (const std::string& batch : world_.gather(examined_.pop_batch())) {
        for_each_entry(batch, [&](const Entry& entry, std::string_view name) {
          entries.emplace_back(entry).name_start = static_cast<std::uint32_t>(names.size());
          names += name;
        });
      }
    }
    facts_.hidden_count = hidden;
    facts_.decoder_bytes = decoder_bytes;
    return {std::move(facts_), std::move(entries), std::move(names), &world_};
  }

  /// Collective.
  void count_binary_files() {
    facts_.binary_count = world_.sum(facts_.binary_count);
    if (facts_.binary_count == 0) return;
    std::vector<std::string> names = world_.all_gather(facts_.first_binary);
    std::erase(names, "");
    facts_.first_binary = std::ranges::min(names);
  }

  /// Collective. All ranks have the same totals, and so throw alike.
  void check_totals(std::uint64_t files, std::uint64_t name_bytes, std::uint64_t hidden,
                    std::uint64_t decoder_bytes) const {
    if (files == 0 && facts_.binary_count > 0) {
      throw Error(printable(facts_.first_binary) +
                  " is binary, and the input has no text; convert it");
    }
    if (files == 0 && !options_.paths.empty()) {
      throw Error(fmt::format(
          "there are no input files in {}; check the INPUT{}{}", printable(facts_.root.native()),
          options_.exclude.empty() ? "" : " and --exclude",
          hidden == 0 ? "" : ", or give --hidden to read names that start with . or _"));
    }
    if (name_bytes > UINT32_MAX) {
      throw Error("the input files' names take over 4 GiB; join small files into larger ones");
    }
    const ReadContext needs{.memory_bytes = options_.memory_bytes,
                            .table_bytes = FileTable::bytes_for(files, name_bytes + kPadding),
                            .decoder_bytes = decoder_bytes};
    if (world_.max(is_full_ ? 1 : 0) > 0 || !needs.fits()) {
      needs.refuse_memory(fmt::format("the table of {} input files{}", files,
                                      decoder_bytes > 0 ? ", with their largest decoder," : ""));
    }
  }

  World& world_;
  const InputOptions& options_;
  NameFilter filter_;
  ReadContext context_;
  FileTable::Facts facts_ = {.encoding = options_.encoding,
                             .memory_limit_bytes = options_.memory_bytes,
                             .keeps_repeats = options_.keeps_repeats,
                             .stand_ins = {options_.copies}};
  /// A batch of the large archives that this rank has met.
  std::string archives_;
  EntryQueue pending_{kRoundBytes};
  EntryQueue examined_;
  std::uint64_t file_count_ = 0;
  std::uint64_t name_bytes_ = 0;
  bool is_full_ = false;
};

}  // namespace

FileTable list_inputs(World& world, const InputOptions& options) {
  InputOptions checked = options;
  checked.encoding = checked_encoding(options.encoding);
  return Listing(world, checked).run();
}

}  // namespace mrmpi
