#include "search/spellings.hpp"

#include <algorithm>
#include <unordered_map>

#include "compact/derived.hpp"

// The table's keys are the words that a reader sees in other terms than themselves. A word's body,
// or its head if that is short, lists those terms. Each is a varint for the step from the one
// before, in numbers that have a term's part in their high bits and its address below.

namespace mrmpi::search {

namespace {

constexpr unsigned kAddressBits = 44;
constexpr std::size_t kLongestHead = 32;

void write_spellings(compact::Index& index, Analyzer& analyzer, ScratchMemory& scratch,
                     compact::EntrySink& entries) {
  struct Terms {
    std::pmr::string steps;
    /// The number of the last term listed. Numbers count from 1.
    std::uint64_t last = 0;
  };
  std::pmr::monotonic_buffer_resource memory(&scratch);
  std::pmr::unordered_map<std::string_view, Terms> by_word(&memory);
  PaddedView term;
  std::uint64_t number = 0;
  const std::function<void(PaddedView)> note = [&](PaddedView word) {
    if (word == term) return;
    auto found = by_word.find(word);
    if (found == by_word.end()) {
      char* const kept = static_cast<char*>(memory.allocate(word.size(), 1));
      found = by_word
                  .emplace(std::string_view(kept, word.copy(kept, word.size())),
                           Terms{std::pmr::string(&memory)})
                  .first;
    }
    Terms& terms = found->second;
    std::array<char, kVarintRoom> step{};
    if (terms.last != number)
      terms.steps.append(step.data(), put_varint(step.data(), number - terms.last));
    terms.last = number;
  };
  PaddedString before;
  for (std::uint32_t part = 0; part < index.facts().parts; ++part) {
    for (auto entry = index.table(part).from(""); entry; entry.advance()) {
      if (entry->key == before.view()) continue;
      number = (std::uint64_t{part} << kAddressBits) + entry.address() + 1;
      analyzer.read_term(term = before.assign(entry->key), note);
    }
  }

  std::pmr::vector<std::pair<std::string_view, std::string_view>> sorted(&scratch);
  sorted.reserve(by_word.size());
  for (const auto& [word, terms] : by_word) sorted.emplace_back(word, terms.steps);
  std::ranges::sort(sorted);
  for (const auto& [word, steps] : sorted) {
    if (steps.size() > kLongestHead) entries.add_body(steps);
    entries.end_entry(word, steps.size() > kLongestHead ? "" : steps);
  }
}

void add_numbers(const compact::Entry& word, std::vector<std::uint64_t>& numbers) {
  compact::ByteReader steps(word.body_count > 0 ? word.body(0).verified() : word.head);
  for (std::uint64_t number = 0; !steps.empty();) numbers.push_back((number += steps.varint()) - 1);
}

void spell(Term& term, const compact::Table& words, compact::Index& index) {
  std::vector<std::uint64_t> numbers;
  if (const auto word = words.from(term.as_read); word && word->key == term.as_read)
    add_numbers(*word, numbers);
  if (!term.prefix.empty()) {
    for (auto word = words.from(term.prefix); word && word->key.starts_with(term.prefix);
         word.advance())
      add_numbers(*word, numbers);
  }
  std::vector<std::string>& all = term.spellings;
  all.push_back(std::exchange(term.as_read, ""));
  for (const std::uint64_t number : numbers) {
    const std::uint64_t part = number >> kAddressBits;
    compact::require(part < index.facts().parts);
    all.emplace_back(
        index.table(static_cast<std::uint32_t>(part)).at(number - (part << kAddressBits))->key);
  }
  if (!term.prefix.empty())
    std::erase_if(all, [&](const std::string& each) { return each.starts_with(term.prefix); });
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
}

}  // namespace

const compact::Table& Spellings::words() {
  if (words_) return *words_;
  ScratchMemory memory(scratch_);
  const auto write = [&](std::uint32_t /*table*/, compact::EntrySink& entries) {
    write_spellings(index_, analyzer_, memory, entries);
  };
  const compact::Derivation derivation = {kSpellingsFile, 1, write,
                                          "the spellings of its words are listed"};
  return *(words_ = derived_tables(index_.result(), derivation, scratch_)(0));
}

void Spellings::find(Query& query) {
  for (Term& term : query.terms) {
    if (!term.as_read.empty()) spell(term, words(), index_);
  }
  for (Query& child : query.children) find(child);
}

}  // namespace mrmpi::search
