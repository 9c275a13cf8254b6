#include <simdjson.h>

#include <algorithm>

#include "documents/fields.hpp"
#include "documents/json.hpp"
#include "text/lines.hpp"

namespace mrmpi {
namespace {

namespace json = simdjson::ondemand;
static_assert(simdjson::SIMDJSON_PADDING <= kPadding);

constexpr int kDeepestNesting = 512;
constexpr ByteSet kJsonSpace(" \t\n\r");

bool failed(simdjson::error_code error) { return error != simdjson::SUCCESS; }

/// The parser's buffer of strings is padded as its input is.
PaddedView padded(std::string_view text) { return {text.data(), text.size()}; }

/// Whether `text` starts with the escape of a surrogate whose second digit is one of `digits`.
bool starts_with_surrogate(std::string_view text, std::string_view digits) {
  return text.size() >= 6 && (text.starts_with("\\ud") || text.starts_with("\\uD")) &&
         digits.find(text[3]) != digits.npos;
}

/// Replaces each half of a surrogate pair that lacks the other. False if there is none.
bool mend_surrogates(std::string_view text, PaddedString& mended) {
  char* const copy = mended.resize(text.size());
  std::ranges::copy(text, copy);
  for (std::size_t at = 0; (at = text.find('\\', at)) != text.npos; at += 2) {
    const std::string_view rest = text.substr(at);
    if (starts_with_surrogate(rest, "89abAB") &&
        starts_with_surrogate(rest.substr(6), "cdefCDEF")) {
      at += 6;
    } else if (starts_with_surrogate(rest, "89abcdefABCDEF")) {
      std::ranges::copy(std::string_view("\\ufffd"), copy + at);
    }
  }
  return mended.view() != text;
}

/// simdjson's On Demand parser checks only what is read, so everything is. Its DOM parser would
/// take up to 12 times the line's size, and refuse NaN and integers of over 64 bits.
class JsonParser final : public DocumentParser {
 public:
  explicit JsonParser(const DocumentRules& rules)
      : fields_(rules), has_paths_(std::ranges::any_of(fields_.names(), [](std::string_view name) {
          return name.find('.') != name.npos;
        })) {}

 private:
  void read(PaddedView record, Document& document) override {
    record = trim(without_bom(record));
    // A line may have been copied from an array.
    if (record.ends_with(',')) record = trim(record.substr(0, record.size() - 1));
    if (record.empty()) return;
    std::string_view fault = read_record(record);
    if (!fault.empty() && mend_surrogates(record, mended_)) fault = read_record(mended_.view());
    if (fault.empty()) return fields_.finish(document);
    document.fault = fault;
  }

  /// Returns the fault, if there is one.
  std::string_view read_record(PaddedView record) {
    if (!record.starts_with('{')) return "it isn't a JSON object";
    fields_.start();
    path_.clear();
    json::document document;
    const auto error =
        parser_.iterate(record.data(), record.size(), record.size() + kPadding).get(document);
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    if (error == simdjson::UTF8_ERROR) return "it isn't UTF-8; name its encoding with --encoding";
    if (error == simdjson::UNESCAPED_CHARS)
      return "a string in it has a tab or other control byte, which JSON escapes";
    if (error == simdjson::UNCLOSED_STRING || !record.ends_with('}'))
      return "its JSON is cut short, or followed by something else";
    if (failed(error) || !read_object(document.get_object(), 0)) return "it isn't valid JSON";
    return failed(document.current_location().error()) ? "" : "more follows its JSON object";
  }

  // These return whether the value is well-formed.

  bool read_object(simdjson::simdjson_result<json::object> object, int depth) {
    if (failed(object.error())) return false;
    const std::size_t path_size = path_.size();
    for (auto result : object) {
      json::field field;
      std::string_view name;
      if (failed(std::move(result).get(field)) || failed(field.unescaped_key().get(name)))
        return false;
      if (has_paths_) name = path_.append(depth > 0 ? "." : "").append(name);
      if (!read_value(field.value(), has_paths_ || depth == 0 ? fields_.roles_of(name) : 0,
                      depth + 1))
        return false;
      path_.resize(path_size);
    }
    return true;
  }

  bool read_array(simdjson::simdjson_result<json::array> array, Fields::Roles roles, int depth) {
    if (failed(array.error())) return false;
    bool is_empty = true;
    for (auto item : array) {
      if (failed(item.error()) || !read_value(item.value_unsafe(), roles, depth + 1)) return false;
      is_empty = false;
    }
    if (is_empty) fields_.add(roles, {});
    return true;
  }

  bool read_value(json::value value, Fields::Roles roles, int depth) {
    PaddedView token = padded(value.raw_json_token());
    while (!token.empty() && kJsonSpace.contains(token.back())) token.remove_suffix(1);
    if (depth > kDeepestNesting || token.empty()) return false;
    if (token[0] == '{') return read_object(value.get_object(), depth);
    if (token[0] == '[') return read_array(value.get_array(), fields_.text_roles(roles), depth);
    if (token[0] == '"') {
      std::string_view text;
      if (failed(value.get_string().get(text))) return false;
      fields_.add(roles, padded(text));
      return true;
    }
    for (const std::string_view word : {"null", "true", "false", "NaN", "Infinity", "-Infinity"}) {
      if (token == word) return true;
    }
    fields_.add(roles, without_zero_fraction(token));
    return !failed(value.get_double().error());
  }

  Fields fields_;
  /// If set, `path_` has the names that lead to the present value.
  bool has_paths_;
  std::string path_;
  json::parser parser_;
  PaddedString mended_;
};

}  // namespace

std::unique_ptr<DocumentParser> json_parser(const DocumentRules& rules) {
  return std::make_unique<JsonParser>(rules);
}

}  // namespace mrmpi
