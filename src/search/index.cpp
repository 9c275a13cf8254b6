#include "search/index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "mrmpi/detail/error.hpp"
#include "result/manifest.hpp"

namespace mrmpi::search {

namespace {

/// A prefix holds about 100 bytes for each document that it matches.
constexpr std::size_t kMostPrefixDocuments = 5'000'000;

Postings searchable_postings(const Result& result) {
  const std::string folder = printable(result.folder().native());
  const Manifest& manifest = result.manifest();
  const std::optional<Postings> postings = postings_named(result.property("postings"));
  if (!postings) {
    throw Error(fmt::format(
        "{} is a result of {}, not an index; make one with invertedindex, frequencyindex or "
        "positionindex",
        folder, printable(manifest.job)));
  }
  if (result.property("key_order") != "bytes" || manifest.parts.empty()) {
    throw Error(fmt::format("{} is unsorted map output; run {} again without --reducers 0", folder,
                            printable(manifest.job)));
  }
  if (!result.has(block_index_name(manifest.parts[0]))) {
    throw Error(fmt::format(
        "search seeks in plain text, and {} has parts like {}; run {} again without --compress "
        "and --format, or print this result with `mrmpi cat`",
        folder, printable(manifest.parts[0]), printable(manifest.job)));
  }
  return *postings;
}

std::uint64_t counter(const Result& result, const std::string& name) {
  const Counters& counters = result.manifest().steps.back().second;
  return counters.contains(name) ? counters.at(name) : 0;
}

}  // namespace

Index::Index(const std::filesystem::path& folder, std::uint64_t cache_bytes)
    : result_(folder),
      postings_(searchable_postings(result_)),
      bm25_(counter(result_, "documents"), counter(result_, "terms_in_documents")),
      dictionary_(result_, postings_),
      documents_(result_, cache_bytes / 2),
      outlines_(cache_bytes / 8),
      chunks_(cache_bytes / 8 * 3) {}

TokenRules Index::token_rules() const {
  return {result_.property("tokens"), result_.property("case"), result_.property("stem"),
          result_.property("stopwords"), !result_.property("folding").empty()};
}

std::shared_ptr<const Outline> Index::outline(const std::string& term) {
  return outlines_.get(term, [&] { return read_outline(term); });
}

Outline Index::read_outline(const std::string& term) {
  const std::optional<TermLine> line = dictionary_.find(term);
  if (!line) return {};
  Outline outline;
  outline.part = line->part;
  PostingReader reader = dictionary_.reader_of(line->part);
  for (reader.start(line->postings); !reader.at_end();) {
    const std::uint64_t begin = reader.offset();
    const bool skims = postings_ == Postings::counts;
    std::uint64_t documents = skims ? reader.skim(scratch_) : 0;
    std::string_view last_name;
    do {
      last_name = reader.take_document().name;
      ++documents;
    } while (!skims && !reader.at_end() && reader.offset() - begin < kWindowBytes);
    outline.pieces.push_back({{begin, reader.offset()}, documents_.find(last_name), documents});
    outline.documents += documents;
  }
  if (outline.documents > counter(result_, "documents")) {
    fail_damaged_result((result_.folder() / Manifest::kName).native(),
                        "it counts fewer documents than the parts hold");
  }
  return outline;
}

template <class Next>
std::vector<Hit> Index::hits_of(std::size_t count, Next next) {
  std::vector<Hit> hits;
  hits.reserve(count);
  std::array<std::uint64_t, DocumentTable::kBatch> times{};
  while (hits.size() < count) {
    const std::span batch(lookups_.data(), std::min(lookups_.size(), count - hits.size()));
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Occurrences occurrences = next();
      batch[i].name = occurrences.name;
      times[i] = occurrences.count;
    }
    documents_.find(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      hits.push_back({batch[i].id, bm25_.saturation(times[i], batch[i].length)});
    }
  }
  return hits;
}

std::shared_ptr<const Chunk> Index::chunk(const Outline& outline, const Outline::Piece& piece,
                                          PostingReader& reader) {
  return chunks_.get({outline.part, piece.postings.begin}, [&] {
    Chunk decoded;
    reader.start(piece.postings);
    if (postings_ == Postings::positions) decoded.offsets.push_back(reader.offset());
    decoded.hits = hits_of(piece.documents, [&] {
      const Occurrences occurrences = reader.take_document();
      if (postings_ == Postings::positions) decoded.offsets.push_back(reader.offset());
      return occurrences;
    });
    return decoded;
  });
}

void Index::visit_terms(const Query& leaf, const Dictionary::Visit& visit) {
  if (leaf.kind == Query::Kind::prefix) dictionary_.visit_prefix(leaf.prefix, visit);
  for (const Term& term : leaf.terms) dictionary_.visit_term(term.text, visit);
}

std::vector<Hit> Index::merge_prefix(const Query& prefix) {
  std::unordered_map<std::string, std::uint64_t> counts;
  std::string name;
  visit_terms(prefix, [&](PostingReader& reader) {
    while (!reader.at_end()) {
      const Occurrences occurrences = reader.take_document();
      counts[name = occurrences.name] += occurrences.count;
      if (counts.size() > kMostPrefixDocuments) {
        throw Error(fmt::format("{}* matches over {} documents; make the prefix longer",
                                printable(prefix.prefix), kMostPrefixDocuments));
      }
    }
  });
  std::vector<Occurrences> sorted;
  sorted.reserve(counts.size());
  for (const auto& [document, count] : counts) sorted.push_back({document, count});
  std::ranges::sort(sorted, {}, &Occurrences::name);
  return hits_of(sorted.size(), [next = sorted.begin()]() mutable { return *next++; });
}

}  // namespace mrmpi::search
