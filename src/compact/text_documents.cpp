#include "compact/text_documents.hpp"

#include <charconv>

#include "base/hash.hpp"
#include "mrmpi/detail/error.hpp"
#include "result/text_part.hpp"

namespace mrmpi::compact {

namespace {

constexpr std::uint64_t kSlotsPerDocument = 2;

/// Takes a tab and a number from the front of `fields`.
template <class Number>
bool take_field(std::string_view& fields, Number& number) {
  if (!fields.starts_with('\t')) return false;
  const auto [end, error] = std::from_chars(fields.begin() + 1, fields.end(), number);
  fields = {end, fields.end()};
  return error == std::errc();
}

}  // namespace

std::uint64_t TextDocuments::memory_bytes(const Result& result, DocumentNumber count) {
  return std::filesystem::file_size(result.checked_path(kName)) +
         count * (9 + 8 * kSlotsPerDocument);
}

TextDocuments::TextDocuments(const Result& result, DocumentNumber count,
                             std::pmr::memory_resource& memory)
    : path_(result.checked_path(kName)),
      text_(std::filesystem::file_size(path_), '\0', &memory),
      starts_(&memory),
      length_codes_(&memory),
      slots_(&memory) {
  read_text_part(result, kName)->read(text_);
  if (static_cast<DocumentNumber>(std::ranges::count(text_, '\n')) != count) {
    fail_damaged_result((result.folder() / Manifest::kName).native(),
                        "its count of documents is wrong");
  }
  starts_.resize(count + 1);
  length_codes_.resize(count);
  slots_.resize(kSlotsPerDocument * count + 1);
  for (DocumentNumber document = 0; document < count; ++document) {
    starts_[document + 1] = text_.find('\n', starts_[document]) + 1;
    const Line found = line(document);
    length_codes_[document] = length_code(found.length);
    std::size_t slot = home_of(found.escaped_name);
    while (slots_[slot] != 0) slot = (slot + 1) % slots_.size();
    slots_[slot] = document + 1;
  }
}

TextDocuments::Line TextDocuments::line(DocumentNumber document) const {
  std::string_view rest(&text_[starts_[document]], &text_[starts_[document + 1] - 1]);
  Line found = {rest.substr(0, rest.find('\t'))};
  rest.remove_prefix(found.escaped_name.size());
  const bool is_sound =
      take_field(rest, found.length) &&
      (rest.empty() || (take_field(rest, found.size) && take_field(rest, found.mtime_ns)));
  if (!is_sound) fail_damaged_result(path_, "a line is not what the job wrote");
  return found;
}

std::size_t TextDocuments::home_of(std::string_view escaped_name) const {
  return static_cast<std::size_t>(__uint128_t{hash_bytes(escaped_name)} * slots_.size() >> 64U);
}

bool TextDocuments::has_name(DocumentNumber document, std::string_view escaped_name) const {
  const std::string_view rest = std::string_view(text_).substr(starts_[document]);
  return rest.size() > escaped_name.size() && rest[escaped_name.size()] == '\t' &&
         rest.starts_with(escaped_name);
}

DocumentNumber TextDocuments::find(std::string_view escaped_name, DocumentNumber likely) const {
  if (likely < length_codes_.size() && has_name(likely, escaped_name)) return likely;
  for (std::size_t slot = home_of(escaped_name); slots_[slot] != 0;
       slot = (slot + 1) % slots_.size()) {
    if (has_name(slots_[slot] - 1, escaped_name)) return slots_[slot] - 1;
  }
  fail_damaged_result(path_, "it lacks the document " + printable(escaped_name, 200));
}

DocumentNumber TextDocuments::first_from(std::uint64_t offset) const {
  return static_cast<DocumentNumber>(std::lower_bound(starts_.begin(), starts_.end() - 1, offset) -
                                     starts_.begin());
}

}  // namespace mrmpi::compact
