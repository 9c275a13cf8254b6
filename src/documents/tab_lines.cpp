#include "documents/tab_lines.hpp"

#include "documents/fields.hpp"
#include "text/lines.hpp"

namespace mrmpi {

namespace {

class TabLineParser final : public DocumentParser {
 public:
  explicit TabLineParser(bool has_ids) : has_ids_(has_ids) {}

 private:
  void read(PaddedView line, Document& document) override {
    line = without_bom(line);
    if (is_blank(line)) return;
    if (!has_ids_) return document.fields.push_back(line);
    const std::size_t tab = line.find('\t');
    document.id = trim(line.substr(0, tab));
    if (tab == PaddedView::npos || document.id.empty()) {
      document.fault = tab == PaddedView::npos ? "it has no tab" : "its id is empty";
      return;
    }
    document.fields.push_back(line.substr(tab + 1));
  }

  bool has_ids_;
};

/// Whether `text` starts with one word and a tab.
bool starts_with_id(std::string_view text) {
  const auto* end = std::ranges::find_if(text, is_space);
  return end != text.begin() && end != text.end() && *end == '\t';
}

}  // namespace

std::unique_ptr<DocumentParser> tab_line_parser(const DocumentRules& rules) {
  return std::make_unique<TabLineParser>(!names_by_place(rules));
}

FileForm form_of_tab_lines(std::string_view head) {
  const bool has_only_crs = head.find('\n') == head.npos && std::ranges::count(head, '\r') > 0;
  const bool has_tabs = head.find('\t') != head.npos;
  return has_only_crs && (!has_tabs || starts_with_id(head.substr(head.find('\r') + 1)))
             ? FileForm::text
             : FileForm::tab_lines;
}

std::span<const PaddedView> TabLineJoiner::join(std::span<const PaddedView> lines) {
  joined_.clear();
  for (const PaddedView line : lines) {
    if (joined_.empty() || line.data()[-1] != '\r' || starts_with_id(line) ||
        is_blank(joined_.back())) {
      joined_.push_back(line);
    } else {
      joined_.back() = {joined_.back().data(),
                        static_cast<std::size_t>(line.end() - joined_.back().begin())};
    }
  }
  return joined_;
}

}  // namespace mrmpi
