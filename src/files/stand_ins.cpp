#include "files/stand_ins.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/divide.hpp"
#include "base/file.hpp"
#include "base/hash.hpp"

namespace mrmpi {

namespace {

class UnpackedText final : public Stream {
 public:
  UnpackedText(const std::filesystem::path& folder, const Unpacked& text,
               std::shared_ptr<const File> file, std::uint64_t begin, std::uint64_t end,
               ReadContext& context)
      : folder_(folder),
        text_(text),
        file_(std::move(file)),
        at_(begin),
        end_(end),
        context_(context) {}

  std::size_t read(std::span<char> into) override {
    const std::uint64_t begin = at_;
    const std::uint64_t bytes_read = context_.bytes_read;
    for (into = into.first(std::min(into.size(), end_ - at_)); !into.empty();) {
      if (at_ >= stretch_end_) open_stretch();
      const std::size_t count = std::min(into.size(), stretch_end_ - at_);
      if (stretch_->read(into.first(count)) != count)
        fail_damaged(file_->path(), "it has changed since the job started");
      into = into.subspan(count);
      at_ += count;
    }
    context_.bytes_read = bytes_read + stored_before(at_) - stored_before(begin);
    return at_ - begin;
  }

  std::uint64_t skip(std::uint64_t count) override {
    count = std::min(count, end_ - at_);
    const std::uint64_t bytes_read = context_.bytes_read;
    if ((at_ += count) < stretch_end_) stretch_->skip(count);
    context_.bytes_read = bytes_read;
    return count;
  }

 private:
  void open_stretch() {
    const Unpacked::Stretch& stretch =
        std::ranges::upper_bound(text_.stretches, at_, {}, &Unpacked::Stretch::offset)[-1];
    stretch_.reset();
    if (stretch.copy.empty()) {
      Bzip2Sums checked_before;
      stretch_ = decode_piece(file_, text_.codec, stretch.piece, checked_before, context_);
    } else {
      const std::filesystem::path path = folder_ / stretch.copy;
      if (!context_.last_copy || context_.last_copy->path() != path) {
        await_name(path, context_.poll);
        context_.last_copy = std::make_shared<File>(File::open(path));
      }
      stretch_ = read_range(context_.last_copy, stretch.copy_offset, stretch.size, context_);
    }
    stretch_->skip(at_ - stretch.offset);
    stretch_end_ = stretch.offset + stretch.size;
  }

  [[nodiscard]] std::uint64_t stored_before(std::uint64_t offset) const {
    return scaled(offset, text_.stored_size, std::max<std::uint64_t>(text_.size, 1));
  }

  const std::filesystem::path& folder_;
  const Unpacked& text_;
  std::shared_ptr<const File> file_;
  std::uint64_t at_;
  std::uint64_t end_;
  ReadContext& context_;
  std::unique_ptr<Stream> stretch_;
  std::uint64_t stretch_end_ = 0;
};

}  // namespace

const Unpacked* StandIns::find(std::string_view name) const {
  const auto found = unpacked.find(name);
  return found != unpacked.end() ? &found->second : nullptr;
}

std::filesystem::path StandIns::spool_of(std::string_view name) const {
  return folder / fmt::format("pipe-{:x}", hash_bytes(name));
}

std::uint64_t StandIns::memory_bytes() const {
  std::uint64_t bytes = 0;
  for (const auto& [name, text] : unpacked) {
    bytes += 2 * (sizeof text + name.size() + text.stretches.size() * sizeof(Unpacked::Stretch));
  }
  return bytes;
}

std::unique_ptr<Stream> StandIns::read(const Unpacked& text, std::shared_ptr<const File> file,
                                       std::uint64_t offset, std::uint64_t size,
                                       ReadContext& context) const {
  return std::make_unique<UnpackedText>(folder, text, std::move(file), offset,
                                        std::min(offset + size, text.size), context);
}

}  // namespace mrmpi
