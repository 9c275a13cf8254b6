#include "search/topics.hpp"

#include <map>
#include <utility>

#include "documents/markup.hpp"
#include "documents/trec.hpp"
#include "mrmpi/detail/error.hpp"
#include "text/lines.hpp"
#include "text/lowercase.hpp"

namespace mrmpi::search {

namespace {

/// Without entities, or a first word such as `Number:`.
std::string plain_value(PaddedView text) {
  text = trim(text);
  for (const std::string_view label : {"Number:", "Topic:", "Description:"}) {
    if (same_but_for_case(text.substr(0, label.size()), label))
      text = trim(text.substr(label.size()));
  }
  PaddedString plain;
  char* const start = plain.resize(text.size());
  return {start, copy_without_entities(text, start)};
}

}  // namespace

std::vector<PaddedView> find_topics(PaddedView text) {
  std::vector<PaddedView> topics;
  if (!trim(text).starts_with('<')) return topics;
  for (std::size_t at = 0; (at = text.find('<', at)) != PaddedView::npos; ++at) {
    const PaddedView rest = text.substr(at);
    if (!starts_with_tag(rest, "top") && !starts_with_tag(rest, "topic")) continue;
    if (!topics.empty()) topics.back().remove_suffix(rest.size());
    topics.push_back(rest);
  }
  return topics;
}

NamedQuery read_topic(PaddedView topic) {
  // By tag, the text up to the next.
  std::map<std::string, PaddedView> values;
  PaddedView* open = nullptr;
  for (std::size_t at = 0; (at = topic.find('<', at)) != PaddedView::npos; ++at) {
    const std::optional<Tag> tag = read_tag(topic.substr(at));
    if (!tag) continue;
    if (constexpr std::string_view kCdata = "<![CDATA[";
        open != nullptr && tag->text.starts_with(kCdata)) {
      const PaddedView text = topic.substr(at + kCdata.size());
      *std::exchange(open, nullptr) = text.substr(0, text.find("]]>"));
      continue;
    }
    if (open != nullptr) open->remove_suffix(topic.size() - at);
    if (at == 0) values["number"] = tag->attribute("number");
    const auto [value, is_new] =
        values.try_emplace(lowercase(tag->name), topic.substr(at + tag->text.size()));
    open = is_new ? &value->second : nullptr;
    at += tag->text.size() - 1;
  }
  const auto first_of = [&](std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (std::string value = plain_value(values[name]); !value.empty()) return value;
    }
    throw Error(std::string("the topic has no <") + *names.begin() + ">");
  };
  std::string id = first_of({"num", "number"});
  // Topic 051 is 51 in TREC's judgments.
  if (is_all_digits(id)) id.erase(0, std::min(id.find_first_not_of('0'), id.size() - 1));
  return {id, first_of({"title", "query", "desc", "description"})};
}

}  // namespace mrmpi::search
