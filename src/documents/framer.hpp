#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "mrmpi/context.hpp"
#include "mrmpi/detail/byte_set.hpp"
#include "text/scan.hpp"

namespace mrmpi {

/// Cuts text whose records aren't lines into frames. A frame is a record, or a gap between records.
///
/// Where a frame ends depends only on the text from its start, so framing can begin again at any
/// frame. Any text can be framed: what fits no rule becomes a record that its parser will refuse.
class Framer {
 public:
  Framer() = default;
  Framer(const Framer&) = delete;
  Framer& operator=(const Framer&) = delete;
  virtual ~Framer() = default;

  /// Frames `text` from its start, appends the records of the frames that start before `stop`, and
  /// returns where the last of those frames ends. `is_last` says that no text follows. Without it,
  /// cutting stops before a frame that more text could change, so the result may be 0.
  std::size_t cut(PaddedView text, bool is_last, std::uint64_t stop,
                  std::vector<PaddedView>& records);

  /// What messages call a record.
  [[nodiscard]] virtual std::string_view noun() const = 0;

 protected:
  static constexpr std::size_t kNone = std::string_view::npos;

  struct Frame {
    /// kNone if it takes more text to tell.
    std::size_t end = kNone;
    bool is_record = false;
  };
  static Frame gap(std::size_t end) { return {end, false}; }
  static Frame record(std::size_t end) { return {end, true}; }

  virtual Frame frame_at(std::size_t start) = 0;

  /// `place`; or for kNone, the end of the text if no more follows.
  [[nodiscard]] std::size_t or_end(std::size_t place) const {
    return place == kNone && is_last_ ? text_.size() : place;
  }
  /// Whether it takes more text to see `count` bytes from `place`.
  [[nodiscard]] bool lacks(std::size_t place, std::size_t count = 1) const {
    return !is_last_ && place + count > text_.size();
  }
  /// The next byte of `set` at or after `from`, or kNone. It is quick where such bytes are many.
  /// Within one cut(), all calls must give the same set, and `from` must never decrease.
  std::size_t find(const ByteSet& set, std::size_t from) {
    while (true) {
      for (; !found_.empty(); found_ = found_.subspan(1)) {
        if (window_ + found_.front() >= from) return window_ + found_.front();
      }
      window_ = std::max(from, scanned_);
      if (window_ >= text_.size()) return kNone;
      found_ = find_bytes(text_.substr(window_, kWindowBytes), set, buffer_);
      scanned_ = window_ + kWindowBytes;
    }
  }

  PaddedView text_;
  bool is_last_ = false;

 private:
  OffsetBuffer buffer_;
  /// What find() has left of the window from `window_` to `scanned_`.
  Offsets found_;
  std::size_t window_ = 0;
  std::size_t scanned_ = 0;
};

inline bool needs_framer(FileForm form) {
  return form == FileForm::table || form == FileForm::json || form == FileForm::trec ||
         form == FileForm::wet;
}

/// Whether its records are lines, or blocks of plain text.
inline bool is_read_by_lines(FileForm form) {
  return !needs_framer(form) && form != FileForm::parquet && form != FileForm::binary;
}

/// The Framer for a `form` that needs_framer(). Only a table uses `header`, which is Split::header,
/// and `headings`, which are Settings::headings.
std::unique_ptr<Framer> make_framer(FileForm form, PaddedView header,
                                    std::span<const std::string> headings);

}  // namespace mrmpi
