#include "documents/json.hpp"
#include "files/format.hpp"
#include "text/lines.hpp"

namespace mrmpi {

namespace {

/// A record is an outermost object. Brackets and commas between objects are gaps. An object that is
/// cut short ends where that first shows, so that those after it are read.
class JsonFramer final : public Framer {
 public:
  [[nodiscard]] std::string_view noun() const override { return "JSON object"; }

 private:
  static constexpr std::string_view kSpaces = " \t\n\r";
  static constexpr ByteSet kStops{"\"\\{}[]\n"};

  Frame frame_at(std::size_t start) override {
    static constexpr ByteSet kGaps = kWhitespace.with("[],\x1e");
    if (kGaps.contains(text_[start])) return gap(start + 1);
    if (text_[start] == '{') {
      // Asking for a key lets a search that starts inside a string fall into step.
      const std::size_t key = or_end(text_.find_first_not_of(kSpaces, start + 1));
      if (key == kNone) return {};
      if (key < text_.size() && (text_[key] == '"' || text_[key] == '}'))
        return record(object_end(start));
    }
    return record(or_end(text_.find_first_of("{\n", start + 1)));
  }

  std::size_t object_end(std::size_t start) {
    open_ = "{";
    bool in_string = false;
    for (std::size_t at = start; (at = find(kStops, at + 1)) != kNone;) {
      const char byte = text_[at];
      if (byte == '"') {
        in_string = !in_string;
      } else if (in_string) {
        if (byte == '\n') return at;
        if (byte == '\\' && !text_.substr(at + 1).starts_with('\n')) ++at;
      } else if (byte == '{') {
        const char before = text_[text_.find_last_not_of(kSpaces, at - 1)];
        const bool may_nest = open_.back() == '[' ? before == '[' || before == ',' : before == ':';
        if (!may_nest) return at;
        open_ += byte;
      } else if (byte == '[') {
        open_ += byte;
      } else if (byte == ']' && open_.back() == '[') {
        open_.pop_back();
      } else if (byte == '}') {
        open_.resize(open_.rfind('{'));
        if (open_.empty()) return at + 1;
      }
    }
    return or_end(kNone);
  }

  /// The braces and brackets that are open.
  std::string open_;
};

}  // namespace

std::unique_ptr<Framer> json_framer() { return std::make_unique<JsonFramer>(); }

FileForm form_of_json(std::string_view name, std::string_view head) {
  const PaddedString padded(head);
  const PaddedView text = trim(padded.view());
  const PaddedView line = trim(text.substr(0, text.find_first_of("\r\n")));
  if (!line.starts_with('{')) return FileForm::json;
  std::vector<PaddedView> records;
  JsonFramer().cut(line, /*is_last=*/false, /*stop=*/1, records);
  const bool is_longer_than_head =
      records.empty() && line.size() == text.size() && !is_space(head.back());
  const bool has_lines = is_longer_than_head
                             ? text_kind_of(name) == "jsonl" && inner_extension(name) != ".json"
                             : !records.empty() && records[0] == line;
  return has_lines ? FileForm::json_lines : FileForm::json;
}

}  // namespace mrmpi
