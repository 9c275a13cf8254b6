#include "files/decompress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "files/archive_parser.hpp"
#include "files/codecs.hpp"
#include "files/feed.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace {

/// The most output between two polls, and between two checks of the decoder's memory.
constexpr std::size_t kStepBytes = 256 * kKiB;

class Decompressed final : public Stream {
 public:
  Decompressed(std::unique_ptr<Stream> source, Codec codec, std::string_view path,
               ReadContext& context)
      : feed_(std::move(source)),
        decoder_(make_decoder(codec)),
        concatenates_(codec != Codec::deflate),
        path_(path),
        context_(context) {}
  ~Decompressed() override { context_.decoder_bytes -= reserved_bytes_; }

  std::size_t read(std::span<char> into) override {
    std::size_t done = 0;
    while (done < into.size() && (in_stream_ || start_stream())) {
      context_.poll();
      done += step(into.subspan(done, std::min(into.size() - done, kStepBytes)));
    }
    return done;
  }

 private:
  /// False at the end. Zeros may pad a stream, as on tapes; anything else has to be another stream.
  bool start_stream() {
    if (started_ && !concatenates_) return false;
    while (started_ && feed_.available().starts_with('\0')) feed_.available().remove_prefix(1);
    if (feed_.available().empty()) return false;
    if (!decoder_->start()) fail_on("decompress", path_, ENOMEM);
    started_ = in_stream_ = true;
    return true;
  }

  std::size_t step(std::span<char> into) {
    std::string_view& in = feed_.available();
    const std::size_t offered = in.size();
    std::span<char> out = into;
    const Decoder::Status status = decoder_->step(in, out);
    const std::size_t produced = into.size() - out.size();
    account();
    switch (status) {
      case Decoder::Status::going:
        if (produced == 0 && in.size() == offered) context_.on_damage(path_, "it ends too early");
        break;
      case Decoder::Status::stream_ended:
        in_stream_ = false;
        break;
      case Decoder::Status::corrupt:
        context_.on_damage(path_, "its compressed data is corrupt");
        break;
      case Decoder::Status::wrong_checksum:
        context_.on_damage(path_, "its checksum is wrong");
        break;
      case Decoder::Status::out_of_memory:
        fail_on("make room for the compression window of", path_, ENOMEM);
    }
    return produced;
  }

  void account() {
    context_.decoder_bytes -= reserved_bytes_;
    reserved_bytes_ = decoder_->memory_bytes() + Feed::kMostBytes;
    context_.decoder_bytes += reserved_bytes_;
    if (!context_.fits()) context_.refuse_memory("decompressing " + printable(path_));
    if (context_.decoder_bytes > context_.decoder_limit_bytes) {
      throw Error(
          fmt::format("a later stream of {} takes {} to decompress, over a quarter of --memory; "
                      "give --memory {}",
                      printable(path_), format_size(context_.decoder_bytes),
                      format_memory_option(4 * context_.decoder_bytes)));
    }
    context_.peak_decoder_bytes = std::max(context_.peak_decoder_bytes, context_.decoder_bytes);
  }

  Feed feed_;
  std::unique_ptr<Decoder> decoder_;
  bool concatenates_;
  bool started_ = false;
  bool in_stream_ = false;
  std::uint64_t reserved_bytes_ = 0;
  std::string path_;
  ReadContext& context_;
};

}  // namespace

std::unique_ptr<Stream> decompress(std::unique_ptr<Stream> source, Codec codec,
                                   std::string_view path, ReadContext& context) {
  if (codec == Codec::none) return source;
  if (codec == Codec::lzw) return decompress_lzw(std::move(source), path);
  return std::make_unique<Decompressed>(std::move(source), codec, path, context);
}

}  // namespace mrmpi
