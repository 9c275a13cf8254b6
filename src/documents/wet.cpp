#include "documents/wet.hpp"

#include "base/number.hpp"
#include "text/lines.hpp"

namespace mrmpi {

namespace {

constexpr std::string_view kVersionLine = "WARC/1.";
constexpr std::size_t kMostHeadBytes = 64 * 1024;

/// A WARC record's named fields, which end at a blank line.
struct WarcHead {
  /// Reads the head that `text` starts with. If `text` ends before it does, `size` is 0.
  explicit WarcHead(PaddedView text, std::string_view id_name = {}) {
    for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != text.npos;
         start = end + 1) {
      const PaddedView line = text.substr(start, end - start);
      if (is_blank(line)) {
        size = end + 1;
        return;
      }
      const auto value_of = [&](std::string_view name, PaddedView& value) {
        if (line.size() > name.size() && line[name.size()] == ':' &&
            same_but_for_case(line.substr(0, name.size()), name)) {
          value = trim(line.substr(name.size() + 1));
        }
      };
      value_of("WARC-Type", type);
      value_of("Content-Length", stated_length);
      value_of(id_name, id);
    }
  }

  [[nodiscard]] std::optional<std::uint32_t> length() const {
    return parse_number<std::uint32_t>(stated_length);
  }

  std::size_t size = 0;
  PaddedView type;
  PaddedView stated_length;
  PaddedView id;
};

/// A page may quote a WARC record, so a record ends where its length says. But where no other
/// follows there, as after a change of line ends or encoding, it ends before the next that does.
class WetFramer final : public Framer {
 public:
  [[nodiscard]] std::string_view noun() const override {
    return "WARC record, by its Content-Length,";
  }

 private:
  Frame frame_at(std::size_t start) override {
    if (is_space(text_[start])) return gap(start + 1);
    if (lacks(start, kVersionLine.size())) return {};
    if (!text_.substr(start).starts_with(kVersionLine))
      return record(or_end(text_.find('\n', start)));
    const WarcHead head(text_.substr(start, kMostHeadBytes));
    if (head.size == 0 && lacks(start, kMostHeadBytes)) return {};
    const bool is_document =
        head.size == 0 || head.type.empty() || head.type == "conversion" || head.type == "response";
    if (const std::optional<std::uint32_t> length = head.length(); length && head.size > 0) {
      const std::size_t end = start + head.size + *length;
      const std::size_t next = or_end(text_.find_first_not_of("\r\n", end));
      if (next == kNone || lacks(next, kUtf8Bom.size() + kVersionLine.size())) return {};
      if (end <= next &&
          (next == text_.size() || without_bom(text_.substr(next)).starts_with(kVersionLine)))
        return {end, is_document};
    }
    return {or_end(text_.find("\nWARC/1.", start)), is_document};
  }
};

class WetParser final : public DocumentParser {
 public:
  explicit WetParser(const DocumentRules& rules)
      : id_name_(rules.id_fields.empty() ? "WARC-Record-ID" : rules.id_fields[0]) {}

 private:
  void read(PaddedView record, Document& document) override {
    const WarcHead head(record, id_name_);
    const PaddedView text = record.substr(head.size);
    // Each LF may have been a CRLF when the length was taken.
    const auto is_cut_short = [&](std::size_t length) {
      return text.size() < length && text.size() + count_line_feeds(text) + 2 < length;
    };
    if (!record.starts_with(kVersionLine)) {
      document.fault = "it lies outside any WARC record";
    } else if (head.type == "response") {
      document.fault = "it is a raw response, whose text hasn't been extracted";
    } else if (head.size == 0 || is_cut_short(head.length().value_or(0))) {
      document.fault = "it is cut short";
    } else if (head.id.empty() && !id_name_.empty()) {
      document.fault = "it has no " + id_name_;
    } else {
      document.id = id_name_.empty() ? PaddedView() : head.id;
      document.fields.push_back(text);
    }
  }

  std::string id_name_;
};

}  // namespace

std::unique_ptr<Framer> wet_framer() { return std::make_unique<WetFramer>(); }

std::unique_ptr<DocumentParser> wet_parser(const DocumentRules& rules) {
  return std::make_unique<WetParser>(rules);
}

}  // namespace mrmpi
