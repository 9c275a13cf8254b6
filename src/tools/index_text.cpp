#include "tools/index_text.hpp"

#include <numeric>

#include "compact/postings.hpp"
#include "result/posting_writer.hpp"

namespace mrmpi {

namespace {

template <class T>
using Large = std::pmr::vector<T>;

class NamesInOrder {
 public:
  NamesInOrder(compact::Index& index, ScratchMemory& memory)
      : text_(&memory), starts_(1, 0, &memory), ranks_(index.facts().documents, &memory) {
    index.documents().for_each([&](auto /*document*/, const compact::DocumentRow& row) {
      text_.insert(text_.end(), row.name.begin(), row.name.end());
      starts_.push_back(text_.size());
    });
    text_.resize(text_.size() + kPadding);
    compact::require(starts_.size() == ranks_.size() + 1);
    Large<compact::DocumentNumber> order(ranks_.size(), &memory);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [this](auto document) { return name(document); });
    for (std::uint64_t rank = 0; rank < order.size(); ++rank) ranks_[order[rank]] = rank;
  }

  [[nodiscard]] PaddedView name(compact::DocumentNumber document) const {
    return {&text_[starts_[document]], starts_[document + 1] - starts_[document]};
  }
  [[nodiscard]] std::uint64_t rank(compact::DocumentNumber document) const {
    return ranks_[document];
  }

 private:
  Large<char> text_;
  Large<std::uint64_t> starts_;
  Large<std::uint64_t> ranks_;
};

template <Postings kPostings>
void print_terms(compact::Index& index, ScratchMemory& memory, TextBuffer& out) {
  constexpr bool kHasPositions = kPostings == Postings::positions;
  struct Item {
    std::uint64_t rank;
    compact::DocumentNumber document;
    /// Of its numbers.
    std::uint64_t begin;
    std::uint64_t end;
  };
  const NamesInOrder names(index, memory);
  Large<Item> items(&memory);
  Large<std::uint32_t> numbers(&memory);
  const auto add = [&](const compact::Posting& posting) {
    if (items.empty() || items.back().document != posting.document)
      items.push_back({names.rank(posting.document), posting.document, numbers.size(), 0});
    if (!kHasPositions) numbers.push_back(posting.count);
    for (const std::uint32_t position : posting.positions) numbers.push_back(position + 1);
    items.back().end = numbers.size();
  };

  PaddedString escaped;
  index.for_each_term([&](PaddedView term, std::span<const compact::Chunk> chunks) {
    items.clear();
    numbers.clear();
    for (const compact::Chunk& chunk : chunks)
      for_each_posting(chunk, index.facts().layout, kHasPositions, add);
    if (!std::ranges::is_sorted(items, {}, &Item::rank)) std::ranges::sort(items, {}, &Item::rank);
    out << term << '\t';
    for (bool is_first = true; const Item& item : items) {
      PaddedView name = names.name(item.document);
      if (needs_escaping(name, syntax_of(kPostings)))
        name = escape_name(name, syntax_of(kPostings), escaped);
      const PostingWriter<kPostings> writer(out, name);
      for (std::uint64_t i = item.begin; i < item.end; ++i)
        writer.write(numbers[i], std::exchange(is_first, false));
    }
    out << '\n';
  });
}

}  // namespace

void print_as_text(compact::Index& index, const std::filesystem::path& scratch, TextBuffer& out) {
  ScratchMemory memory(scratch);
  index.facts().layout.has_positions ? print_terms<Postings::positions>(index, memory, out)
                                     : print_terms<Postings::counts>(index, memory, out);
}

}  // namespace mrmpi
