#include "documents/trec.hpp"
#include "text/lines.hpp"

namespace mrmpi {

namespace {

/// Tags and comments between documents are gaps. Any other text there is a record, line by line.
class TrecFramer final : public Framer {
 public:
  [[nodiscard]] std::string_view noun() const override { return "TREC document"; }

 private:
  static constexpr std::size_t kLongestStart = std::string_view("</DOC>").size();

  Frame frame_at(std::size_t start) override {
    if (is_space(text_[start])) return gap(start + 1);
    if (lacks(start, kLongestStart)) return {};
    if (starts_with_tag(text_.substr(start), "doc")) return record(document_end(start));
    const std::size_t end = or_end(text_.find_first_of("<\n", start + 1));
    if (end == kNone || text_[start] != '<') return record(end);
    const std::size_t close = text_.substr(0, end).find('>', start);
    return close == kNone ? record(end) : gap(close + 1);
  }

  /// A document that lacks its end tag ends where the next starts a line.
  [[nodiscard]] std::size_t document_end(std::size_t start) const {
    for (std::size_t at = start; (at = text_.find('<', at + 1)) != kNone;) {
      if (lacks(at, kLongestStart)) return kNone;
      const std::string_view rest = text_.substr(at);
      if (starts_with_tag(rest, "/doc") && rest[kLongestStart - 1] == '>')
        return at + kLongestStart;
      if (text_[at - 1] == '\n' && starts_with_tag(rest, "doc")) return at;
    }
    return or_end(kNone);
  }
};

}  // namespace

bool starts_with_tag(std::string_view text, std::string_view name) {
  if (text.size() < name.size() + 2 || text[0] != '<') return false;
  const char after = text[name.size() + 1];
  return (after == '>' || is_space(after)) && same_but_for_case(text.substr(1, name.size()), name);
}

std::unique_ptr<Framer> trec_framer() { return std::make_unique<TrecFramer>(); }

}  // namespace mrmpi
