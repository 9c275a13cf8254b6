#include <algorithm>
#include <array>

#include "documents/fields.hpp"
#include "documents/markup.hpp"
#include "documents/trec.hpp"
#include "text/lines.hpp"

namespace mrmpi {

namespace {

/// Elements that hold a collection's bookkeeping, and those of a web page that aren't shown.
constexpr auto kUnread =
    std::to_array<std::string_view>({"docno", "docid", "docoldno", "dochdr", "fileid", "first",
                                     "second", "parent", "profile", "ht", "script", "style"});

constexpr std::string_view kCdata = "<![CDATA[";

/// Where the end tag of the element `name` starts in `text`, or npos.
std::size_t find_end_tag(PaddedView text, std::string_view name) {
  const std::string end_name = '/' + std::string(name);
  std::size_t at = text.find('<');
  while (at != text.npos && !starts_with_tag(text.substr(at), end_name))
    at = text.find('<', at + 1);
  return at;
}

class TrecParser final : public DocumentParser {
 public:
  explicit TrecParser(const DocumentRules& rules)
      : has_ids_(!names_by_place(rules)), most_fields_(rules.most_fields) {}

 private:
  void read(PaddedView record, Document& document) override {
    const std::optional<Tag> start = read_tag(record);
    const std::size_t end = record.rfind('<');
    if (!start || !same_but_for_case(start->name, "doc")) {
      document.fault = "it lies outside any <DOC>";
    } else if (end == 0 || !starts_with_tag(record.substr(end), "/doc")) {
      document.fault = "it has no </DOC>";
    } else {
      document.id = trim(start->attribute("id"));
      read_content(record.substr(0, end).substr(start->text.size()), document);
      if (!has_ids_) document.id = {};
      if (document.fields.empty()) document.fields.emplace_back();
    }
  }

  void read_content(PaddedView rest, Document& document) {
    to_ = field_ = text_.resize(rest.size());
    std::string_view outermost;
    std::array<bool, kUnread.size()> is_unclosed{};
    while (!rest.empty()) {
      if (rest.starts_with(kCdata)) {
        const PaddedView text = rest.substr(0, rest.find("]]>")).substr(kCdata.size());
        to_ = std::copy(text.begin(), text.end(), to_);
        rest.remove_prefix(std::min(rest.size(), kCdata.size() + text.size() + 3));
        continue;
      }
      const std::optional<Tag> tag = read_tag(rest);
      if (!tag) {
        const PaddedView text = rest.substr(0, rest.find('<', 1));
        to_ = copy_without_entities(text, to_);
        rest.remove_prefix(text.size());
        continue;
      }
      rest.remove_prefix(tag->text.size());
      *to_++ = ' ';
      if (tag->text.ends_with("/>")) continue;
      const auto kind = static_cast<std::size_t>(
          std::ranges::find_if(kUnread,
                               [&](auto name) { return same_but_for_case(name, tag->name); }) -
          kUnread.begin());
      if (kind < kUnread.size()) {
        const std::size_t end = is_unclosed[kind] ? rest.npos : find_end_tag(rest, tag->name);
        is_unclosed[kind] = end == rest.npos;
        const PaddedView held = rest.substr(0, is_unclosed[kind] ? rest.find_first_of("<\n") : end);
        if (kUnread[kind] == "docno" && !is_blank(held)) document.id = trim(held);
        rest.remove_prefix(held.size());
      } else if (tag->name.starts_with('/')) {
        if (!same_but_for_case(tag->name.substr(1), outermost)) continue;
        end_field(document);
        outermost = {};
      } else if (outermost.empty()) {
        outermost = tag->name;
      }
    }
    end_field(document);
  }

  void end_field(Document& document) {
    const PaddedView field = trim({field_, static_cast<std::size_t>(to_ - field_)});
    field_ = to_;
    if (field.empty()) return;
    if (document.fields.size() == most_fields_) refuse_many_fields(most_fields_);
    document.fields.push_back(field);
  }

  bool has_ids_;
  std::size_t most_fields_;
  /// The document without its markup. The present field lies between `field_` and `to_`.
  PaddedString text_;
  char* field_ = nullptr;
  char* to_ = nullptr;
};

}  // namespace

std::unique_ptr<DocumentParser> trec_parser(const DocumentRules& rules) {
  return std::make_unique<TrecParser>(rules);
}

}  // namespace mrmpi
