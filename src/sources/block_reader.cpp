#include "sources/block_reader.hpp"

#include <algorithm>
#include <utility>

namespace mrmpi {

namespace {

/// How far past a range's end the first read goes. Later reads double the overshoot.
constexpr std::uint64_t kOvershootBytes = 64;

/// With reads no longer than the limit, only the buffer's first record can exceed it.
RecordRules with_short_blocks(RecordRules rules) {
  rules.block_bytes =
      std::max<std::size_t>(1, std::min<std::uint64_t>(rules.block_bytes, rules.limit_bytes));
  return rules;
}

}  // namespace

BlockReader::BlockReader(const FileTable& files, RecordRules rules, std::function<void()> poll)
    : rules_(with_short_blocks(rules)),
      text_(files, rules_.limit_bytes + 2 + rules_.block_bytes, std::move(poll)) {}

void BlockReader::open(std::uint32_t file, std::uint64_t begin, std::uint64_t end) {
  const bool goes_on = std::exchange(has_read_range_, false) && text_.is_in(file) && begin == end_;
  end_ = end;
  searched_ = 0;
  if (goes_on) return;

  const Entry& entry = text_.files().entry(file);
  separators_ =
      rules_.separators.value_or(ByteSet(entry.form == FileForm::tab_lines ? "\n" : "\r\n"));
  const std::uint64_t first_record = entry.has_bom ? kUtf8Bom.size() : 0;
  lent_ = 0;
  in_foreign_record_ = begin > first_record;
  // The byte before `begin` tells whether a record starts there.
  text_.seek(file, in_foreign_record_ ? begin - 1 : first_record);
}

bool BlockReader::at_end_of_file() {
  if (text_.view().empty()) fill();
  return text_.has_ended() && text_.view().size() <= (in_foreign_record_ ? 1 : 0);
}

std::optional<Block> BlockReader::next() {
  drop(std::exchange(lent_, 0));
  if (in_foreign_record_) skip_foreign_record();
  if (in_foreign_record_ || text_.offset() >= end_) return end_range();

  std::size_t cut = 0;
  while ((cut = find_cut()) == 0 && !text_.has_ended()) {
    // The extra byte is for a CR that waits to see if an LF follows.
    if (text_.view().size() > rules_.limit_bytes + 1) check_first_record();
    fill();
  }
  if (cut == 0) return end_range();
  if (cut > rules_.limit_bytes) check_first_record();
  lent_ = cut;
  return Block{text_.view().substr(0, cut), text_.offset()};
}

std::nullopt_t BlockReader::end_range() {
  has_read_range_ = true;
  text_.check_unchanged();
  return std::nullopt;
}

bool BlockReader::is_boundary(std::size_t place) const {
  const PaddedView held = text_.view();
  const char before = held[place - 1];
  if (!separators_.contains(before)) return false;
  return rules_.separators || before != '\r' || (place < held.size() && held[place] != '\n');
}

std::size_t BlockReader::first_boundary(std::size_t from) const {
  for (std::size_t place = from; place <= text_.view().size(); ++place) {
    if (is_boundary(place)) return place;
  }
  return 0;
}

std::size_t BlockReader::find_cut() {
  const std::size_t filled = text_.view().size();
  const std::size_t from = std::max<std::size_t>(1, std::exchange(searched_, filled));
  if (const std::uint64_t range_left = end_ - text_.offset(); range_left <= filled) {
    if (const std::size_t cut = first_boundary(std::max<std::size_t>(from, range_left))) return cut;
  }
  if (text_.has_ended()) return filled;
  for (std::size_t place = filled; place >= from; --place) {
    if (is_boundary(place)) return place;
  }
  return 0;
}

/// Drops the rest of a record that started before the range, but looks no further than its end.
void BlockReader::skip_foreign_record() {
  while (text_.offset() + 1 < end_) {
    fill();
    if (const std::size_t start = first_boundary(1)) {
      in_foreign_record_ = false;
      return drop(start);
    }
    if (!text_.view().empty()) drop(text_.view().size() - 1);
    if (text_.has_ended()) return;
  }
}

void BlockReader::fill() {
  const std::size_t filled = text_.view().size();
  const std::size_t block = rules_.block_bytes;
  const std::uint64_t distance = text_.end() < end_ ? end_ - text_.end() : text_.end() - end_;
  text_.fill(std::min<std::uint64_t>(filled < block ? block - filled : block,
                                     std::min<std::uint64_t>(distance, block) + kOvershootBytes));
}

void BlockReader::drop(std::size_t count) {
  text_.drop(count);
  searched_ -= std::min(searched_, count);
}

/// Throws if the buffer's first record is over the limit. Call it only when the buffer holds more
/// bytes than the limit.
void BlockReader::check_first_record() const {
  const std::string_view allowed = text_.view().substr(0, rules_.limit_bytes + 1);
  if (std::ranges::any_of(allowed, [&](char byte) { return separators_.contains(byte); })) return;
  const bool lines = !rules_.separators;
  refuse_long_record(text_, lines ? "line" : "token", rules_.limit_bytes,
                     lines ? kLineLimitBytes : kTokenLimitBytes);
}

}  // namespace mrmpi
