#include "sources/file_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/hash.hpp"
#include "cluster/world.hpp"
#include "documents/parquet.hpp"
#include "mrmpi/detail/units.hpp"
#include "sources/text_cursor.hpp"
#include "text/lines.hpp"

namespace mrmpi {

namespace {

/// Roughly how many times its size a compressed text is.
constexpr std::uint64_t kUsualRatio = 4;

/// Roughly how many times as long as plain text it takes to decode and map text.
std::uint64_t slowness(Codec codec) {
  if (codec == Codec::bzip2) return 6;
  return codec == Codec::xz ? 3 : 1;
}

}  // namespace

template <class Items>
void FileTable::keep(Items items, std::span<const typename Items::value_type>& view, World* world) {
  using Item = typename Items::value_type;
  if (world == nullptr || world->size() == 1) {
    const auto own = std::make_shared<Items>(std::move(items));
    view = *own;
    owners_.push_back(own);
    return;
  }
  const SharedBytes shared =
      world->share({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
  view = {reinterpret_cast<const Item*>(shared.bytes.data()), shared.bytes.size() / sizeof(Item)};
  owners_.push_back(shared.owner);
}

FileTable::FileTable(Facts facts, std::vector<Entry> entries, std::string names, World* world)
    : facts_(std::move(facts)) {
  names_ = names.append(kPadding, '\0');
  const auto name = [&](const Entry& file) -> std::string_view { return name_of(file); };
  std::ranges::sort(entries, {}, [&](const Entry& file) {
    return std::tuple(disk_name_of(file), file.offset, name(file));
  });
  const auto same_name = [&](const Entry& a, const Entry& b) { return name(a) == name(b); };
  if (!facts_.keeps_repeats)
    entries.erase(std::unique(entries.begin(), entries.end(), same_name), entries.end());

  std::vector<std::uint32_t> by_name(entries.size());
  std::iota(by_name.begin(), by_name.end(), 0U);
  if (!std::ranges::is_sorted(entries, {}, name)) {
    std::ranges::sort(by_name, {}, [&](std::uint32_t index) { return name(entries[index]); });
  }
  std::vector<NamePlace> name_places(entries.size());
  for (std::uint32_t rank = 0; rank < entries.size(); ++rank) {
    Entry& file = entries[by_name[rank]];
    file.name_rank = rank;
    name_places[rank] = {file.name_start, file.name_size};
  }
  keep(std::move(entries), entries_, world);
  keep(std::move(by_name), by_name_, world);
  keep(std::move(name_places), name_places_, world);
  keep(std::move(names), names_, world);

  // Each stream of an xz or zstd file names its own window, of up to 2 GiB.
  const auto has_window = [](Codec codec) { return codec == Codec::xz || codec == Codec::zstd; };
  if (std::ranges::any_of(entries_, [&](const Entry& file) {
        return has_window(file.codec) || has_window(file.packing);
      })) {
    facts_.decoder_bytes =
        std::max(facts_.decoder_bytes, std::min(facts_.memory_limit_bytes / 4, 2100 * kMiB));
  }
}

std::uint64_t FileTable::bytes_for(std::uint64_t files, std::uint64_t name_bytes) {
  return files * (sizeof(Entry) + sizeof(std::uint32_t) + sizeof(NamePlace)) + name_bytes;
}

std::uint64_t FileTable::likely_text_bytes(std::uint32_t index) const {
  return entries_[index].extracted_size * (entries_[index].codec == Codec::none ? 1 : kUsualRatio);
}

Workload FileTable::workload(std::uint32_t index) const {
  const Entry& file = entries_[index];
  if (const Unpacked* text =
          file.codec != Codec::none ? facts_.stand_ins.find(name_of(file)) : nullptr) {
    return {.cuttable = true, .bytes = text->size, .knows_text = true, .weight = text->size};
  }
  const bool is_unpacked = (file.stand_in & Entry::kUnpacked) != 0;
  return {.cuttable = is_unpacked ? file.has_known_size() : file.is_plain(),
          .follows_previous = file.in_compressed_tar() && index > 0 &&
                              disk_name_of(entries_[index - 1]) == disk_name_of(file),
          .bytes = file.has_known_size() ? file.extracted_size : file.size,
          .knows_text = file.has_known_size(),
          .weight = likely_text_bytes(index) *
                    std::max(slowness(file.codec), is_unpacked ? 1 : slowness(file.packing))};
}

std::filesystem::path FileTable::path(std::uint32_t index) const {
  return root() / disk_name_of(entries_[index]);
}

/// Ranks don't know line numbers, so this reads the file again up to `offset` to count them. It
/// gives only the offset if that is far into the file, or if the file's copy has been removed.
std::string FileTable::describe(std::uint32_t index, std::uint64_t offset) const {
  const Entry& file = entries_[index];
  const std::string name = printable(name_of(file));
  if (file.form == FileForm::parquet) return fmt::format("{}, row {}", name, offset + 1);
  std::error_code absent;
  const bool is_copied = file.stand_in != 0 || facts_.stand_ins.find(name_of(file)) != nullptr;
  if (offset > 256 * kMiB || file.form == FileForm::binary ||
      (is_copied && (std::filesystem::is_empty(facts_.stand_ins.folder, absent) || absent))) {
    return fmt::format("{}, at offset {}", name, offset);
  }
  TextCursor text(*this, kMiB, [] {});
  LineSplitter lines;
  std::uint64_t number = 1;
  for (text.seek(index, 0); text.fill(std::min(kMiB / 2, offset - text.end()));) {
    const PaddedView held = text.view();
    number += lines.split(held.substr(0, whole_lines(held, 0))).size();
    // A line may be longer than the cursor holds, so only a CR that wasn't counted is kept.
    text.drop(held.size() - (held.ends_with('\r') ? 1 : 0));
  }
  number += text.view().size();
  return fmt::format("{}, line {}{}", name, number,
                     file.form == FileForm::json ? fmt::format(", at offset {}", offset) : "");
}

std::uint64_t FileTable::memory_bytes() const {
  // Compressed files may yet be unpacked.
  const std::uint64_t for_pieces = facts_.decoder_bytes > 0 ? facts_.memory_limit_bytes / 64 : 0;
  const bool has_parquet = std::ranges::count(entries_, FileForm::parquet, &Entry::form) > 0;
  const std::uint64_t for_pages = has_parquet ? facts_.memory_limit_bytes / kParquetPageShare : 0;
  return bytes_for(size(), names_.size()) + facts_.decoder_bytes + facts_.stand_ins.memory_bytes() +
         for_pieces + for_pages;
}

std::uint64_t FileTable::fingerprint() const {
  std::uint64_t hash = hash_bytes(root().native());
  std::string bytes;
  for (Entry file : entries_) {
    const std::string_view name = name_of(file);
    file.version.changed = 0;  // chmod, for one, changes nothing that matters.
    file.stand_in = 0;         // It depends on the room for a copy.
    file.name_start = 0;       // It depends on how the ranks shared the listing.
    bytes.clear();
    append_entry(bytes, file, name);
    hash = hash_bytes(bytes, hash);
  }
  return hash;
}

}  // namespace mrmpi
