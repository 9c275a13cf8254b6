#include "search/context.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mrmpi/detail/error.hpp"
#include "text/source_lines.hpp"

namespace mrmpi::search {

namespace {

constexpr char kSeparator = syntax_of(Postings::offsets).separator;

}  // namespace

ContextFinder::ContextFinder(Index& index, const std::string& root)
    : index_(index),
      root_(root.empty() ? index.result().property("input_root") : root),
      sources_(root_, index.result().property("encoding")) {
  const std::string folder = printable(index.result().folder().native());
  if (index.postings() != Postings::offsets) {
    throw Error(fmt::format(
        "--context needs byte offsets, and {} has {}; run invertedindex on the same input", folder,
        syntax_of(index.postings()).name));
  }
  if (index.result().property("documents") != "files") {
    throw Error(
        fmt::format("--context needs to know each document's file, and those of {} are lines; run "
                    "invertedindex with --documents files",
                    folder));
  }
}

void ContextFinder::locate(const Query& query, std::span<const Ranked> ranked) {
  offsets_.clear();
  for (const Ranked& each : ranked) {
    offsets_.try_emplace(escape_name(index_.documents().name(each.document), kSeparator));
  }
  add_offsets(query);
}

void ContextFinder::add_offsets(const Query& query) {
  if (query.kind == Query::Kind::negation) return;
  for (const Query& child : query.children) add_offsets(child);
  index_.visit_terms(query, [&](PostingReader& reader) {
    while (!reader.at_end()) {
      const auto found = offsets_.find(reader.escaped_name());
      if (found == offsets_.end()) {
        reader.take_document();
      } else {
        found->second.push_back(reader.number());
        reader.advance();
      }
    }
  });
}

std::vector<MatchingLine> ContextFinder::lines_of(DocumentId document) {
  const std::string name = index_.documents().name(document);
  std::vector<std::uint64_t>& offsets = offsets_.at(escape_name(name, kSeparator));
  if (offsets.empty()) return {};
  std::ranges::sort(offsets);

  const ReopenedFile source = sources_.open(name);
  const FileStamp stamp = index_.documents().stamp(document);
  std::vector<MatchingLine> lines;
  auto next = offsets.begin();
  if (source.size == stamp.size && source.mtime_ns == stamp.mtime_ns) {
    read_lines(*source.text, (root_ / name).native(), [&](const SourceLine& line) {
      if (*next < line.offset) return false;
      const std::uint64_t end = line.offset + line.text.size();
      if (*next < end) {
        lines.push_back({line.number, std::string(line.text)});
        next = std::lower_bound(next, offsets.end(), end);
      }
      return next != offsets.end();
    });
  }
  if (next != offsets.end()) {
    throw Error(
        fmt::format("{} has changed since it was indexed", printable((root_ / name).native())));
  }
  return lines;
}

}  // namespace mrmpi::search
