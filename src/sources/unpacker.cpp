#include "sources/unpacker.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/file.hpp"
#include "base/succeeds.hpp"
#include "core/schedule.hpp"
#include "core/work_queue.hpp"
#include "files/bzip2_blocks.hpp"

namespace mrmpi {

namespace {

constexpr std::uint64_t kPiecesPerRank = 32;
constexpr std::uint64_t kLeastPieceBytes = 64 * kKiB;
/// Every rank keeps track of all pieces, so --memory must be this many bytes for each.
constexpr std::uint64_t kPieceCost = 16 * kKiB;
constexpr std::uint64_t kWriteBytes = 256 * kKiB;
constexpr std::uint64_t kMostSentBytes = 16 * kMiB;
/// Copies are made only if the disk has this many times the compressed size free.
constexpr std::uint64_t kRoomRatio = 20;

struct PieceToDecode {
  std::size_t file;
  Piece piece;
};

/// A place in the text of one of the pieces. It follows the text in a parcel.
struct TextPlace {
  std::uint64_t piece = 0;
  std::uint64_t offset = 0;

  auto operator<=>(const TextPlace&) const = default;
};

/// What a rank reports of a piece that it has decoded, or of some text that it has copied.
struct Decoded {
  TextPlace place;
  std::uint64_t size = 0;
  std::string copy{};
  std::uint64_t copy_offset = 0;
  Bzip2Sums sums{};
  bool has_failed = false;

  auto packed() {
    return std::tie(place.piece, place.offset, size, copy, copy_offset, sums, has_failed);
  }
};

class Unpacker {
 public:
  Unpacker(World& world, std::span<const Packed> files, FileTable::Facts& facts)
      : world_(world),
        files_(files),
        stand_ins_(facts.stand_ins),
        context_{.poll = [this] { poll(); }, .memory_bytes = facts.memory_limit_bytes},
        opener_(facts.root, "", stand_ins_, context_),
        copy_name_(fmt::format("text-{}-{}", stand_ins_.unpacked.size(), world.rank())) {}

  /// Collective. Returns a bundle for each piece.
  std::vector<Bundle> plan() {
    std::uint64_t total_bytes = 0;
    for (const Packed& file : files_) total_bytes += file.entry.size;
    const std::uint64_t memory_bytes = context_.memory_bytes;
    piece_bytes_ =
        std::max({std::min(total_bytes / (kPiecesPerRank * world_.size()), memory_bytes / 16),
                  total_bytes / (memory_bytes / kPieceCost), kLeastPieceBytes});
    const bool has_room = world_.from_root([&] {
      std::error_code unknown;
      return std::filesystem::space(stand_ins_.folder, unknown).available / kRoomRatio >
             total_bytes;
    });

    std::vector<std::vector<Piece>> found =
        search_pieces(world_, files_, piece_bytes_, opener_, context_);
    std::vector<Bundle> bundles;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      if (files_[file].needs_copy() && !has_room) continue;
      if (files_[file].entry.codec == Codec::bzip2 && piece_bytes_ > memory_bytes / 8)
        found[file].clear();
      const bool is_whole = found[file].empty() && files_[file].is_tar;
      if (is_whole) found[file] = {{0, 8 * files_[file].entry.size}};
      for (Piece& piece : found[file]) {
        const std::uint64_t size = (piece.end - piece.begin) / 8;
        bundles.push_back({{pieces_.size(), pieces_.size() + 1}, size, size, is_whole});
        pieces_.push_back({file, std::move(piece)});
      }
    }
    return bundles;
  }

  /// Collective.
  void run(std::span<const Bundle> bundles) {
    WorkQueue queue(world_, bundles);
    world_.together([&] {
      while (const std::optional<WorkQueue::Work> work = queue.next()) {
        if (const auto* bundle = std::get_if<Bundle>(&*work)) {
          queue.offer_parcels(bundle->is_stream);
          Decoded result = {{bundle->splits.begin}};
          result.has_failed = !succeeds([&] { decode(result, queue); });
          done_.push_back(std::move(result));
          copied_up_to_.reset();
        } else {
          copy(std::get<std::string>(*work));
        }
      }
      if (!copy_ || succeeds([&] { copy_->close(); })) return;
      for (Decoded& each : done_) each.has_failed = true;
    });
    // A copy that nothing will read may have filled the disk.
    if (!assemble(world_.all_gather_items(done_)) && copy_) unlink(copy_->path().c_str());
  }

 private:
  void poll() { world_.poll(context_.bytes_read - std::exchange(polled_at_, context_.bytes_read)); }

  /// Writing a copy takes as long as decoding gzip, so ranks that are free are sent the text to
  /// write.
  void decode(Decoded& result, WorkQueue& queue) {
    const PieceToDecode& task = pieces_[result.place.piece];
    const Packed& file = files_[task.file];
    const std::unique_ptr<Stream> text =
        decode_piece(opener_.open_file(file.entry, file.name), file.entry.codec, task.piece,
                     result.sums, context_);
    if (!file.needs_copy()) result.size = text->skip(UINT64_MAX);
    const std::uint64_t sent_bytes =
        std::min({piece_bytes_, context_.memory_bytes / 16, kMostSentBytes});
    std::string parcel;
    TextPlace place = result.place;
    for (bool has_more = file.needs_copy(); has_more;) {
      if (is_full_) throw Error("there is no room for the copy");
      const bool is_wanted = queue.parcel_is_wanted() && world_.sending_bytes() <= sent_bytes;
      const std::size_t wanted = is_wanted ? sent_bytes : kWriteBytes;
      parcel.resize(wanted + sizeof place);
      const std::size_t count = text->read({parcel.data(), wanted});
      parcel.resize(count + sizeof place);
      store(&parcel[count], place);
      if (!is_wanted || !queue.send_parcel(parcel)) copy(parcel);
      place.offset += count;
      has_more = count == wanted;
    }
    opener_.check_unchanged(file.entry);
  }

  /// Adds a parcel's text to this rank's file.
  void copy(std::string_view parcel) {
    const std::string_view text = parcel.substr(0, parcel.size() - sizeof(TextPlace));
    const auto place = load<TextPlace>(&parcel[text.size()]);
    const auto write = [&] {
      if (!copy_) copy_ = File::create(stand_ins_.folder / copy_name_);
      copy_->write_at(copied_bytes_, text);
    };
    is_full_ = is_full_ || !succeeds(write);
    if (place != copied_up_to_) done_.push_back({place, 0, copy_name_, copied_bytes_});
    done_.back().size += text.size();
    done_.back().has_failed = is_full_;
    copied_bytes_ += text.size();
    copied_up_to_ = TextPlace{place.piece, place.offset + text.size()};
  }

  /// Adds the files that are whole to the stand-ins. Returns whether any has text in this rank's
  /// copy.
  bool assemble(std::vector<Decoded> all) {
    std::ranges::sort(all, {}, &Decoded::place);
    bool needs_ours = false;
    for (auto first = all.begin(), end = first; first != all.end(); first = end) {
      const std::size_t file = pieces_[first->place.piece].file;
      Unpacked text = {files_[file].entry.codec, files_[file].entry.size};
      Bzip2Sums sums;
      for (; end != all.end() && pieces_[end->place.piece].file == file; ++end) {
        sums.insert(sums.end(), end->sums.begin(), end->sums.end());
        if (end->size == 0) continue;
        const Piece piece = end->copy.empty() ? pieces_[end->place.piece].piece : Piece();
        text.stretches.push_back({piece, text.size, end->size, end->copy, end->copy_offset});
        text.size += end->size;
      }
      if (std::ranges::any_of(first, end, &Decoded::has_failed) || !are_consistent(sums)) continue;
      needs_ours = needs_ours || std::ranges::count(first, end, copy_name_, &Decoded::copy) > 0;
      stand_ins_.unpacked[files_[file].name] = std::move(text);
    }
    return needs_ours;
  }

  World& world_;
  std::span<const Packed> files_;
  StandIns& stand_ins_;
  ReadContext context_;
  Opener opener_;
  std::uint64_t polled_at_ = 0;
  std::uint64_t piece_bytes_ = 0;
  std::vector<PieceToDecode> pieces_;
  std::vector<Decoded> done_;

  /// This rank's file, to which it adds the text of any piece.
  std::string copy_name_;
  std::optional<File> copy_;
  std::uint64_t copied_bytes_ = 0;
  std::optional<TextPlace> copied_up_to_;
  /// Set once a write to it has failed.
  bool is_full_ = false;
};

}  // namespace

void unpack_files(World& world, std::span<const Packed> files, FileTable::Facts& facts,
                  const std::function<void(std::uint64_t)>& on_start) {
  if (files.empty() || facts.stand_ins.folder.empty()) return;
  Unpacker unpacker(world, files, facts);
  const std::vector<Bundle> bundles = unpacker.plan();
  if (bundles.empty()) return;
  on_start(bytes_in(bundles));
  unpacker.run(bundles);
}

}  // namespace mrmpi
