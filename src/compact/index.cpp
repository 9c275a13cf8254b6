#include "compact/index.hpp"

#include <deque>
#include <queue>

#include "base/partition.hpp"

namespace mrmpi::compact {

std::string table_name(const Result& result, std::uint32_t number) {
  const std::vector<std::string>& parts = result.manifest().parts;
  return number < parts.size() ? parts[number] : std::string(kMetaFolder) + '/' + kDocumentTable;
}

Index::Index(Result result, OpenTable open)
    : result_(std::move(result)),
      facts_(result_),
      open_(std::move(open)),
      tables_(facts_.parts + 1) {}

const Table& Index::table(std::uint32_t number) {
  std::unique_ptr<Table>& table = tables_[number];
  if (!table && open_) table = open_(number);
  if (!table) {
    const auto file =
        std::make_shared<Mapping>(File::open(result_.checked_path(table_name(result_, number))));
    table = std::make_unique<Table>(file, file->bytes());
  }
  return *table;
}

Documents& Index::documents() {
  return documents_ ? *documents_ : documents_.emplace(document_table());
}

void Index::close() {
  documents_.reset();
  for (std::unique_ptr<Table>& table : tables_) table.reset();
}

void Index::find_chunks(std::string_view term, std::vector<Chunk>& chunks) {
  const Table& part = table(hadoop_partition(PaddedString(term).view(), facts_.parts));
  for (auto entry = part.from(term); entry && entry->key == term; entry.advance())
    chunks.push_back(chunk_of(*entry));
}

void Index::for_each_entry(std::string_view prefix, const std::function<void(const Entry&)>& use) {
  for (std::uint32_t part = 0; part < facts_.parts; ++part) {
    for (auto entry = table(part).from(prefix); entry && entry->key.starts_with(prefix);
         entry.advance()) {
      use(*entry);
    }
  }
}

void Index::for_each_term(const std::function<void(PaddedView, std::span<const Chunk>)>& use) {
  const auto is_later = [](const Table::Cursor* a, const Table::Cursor* b) {
    return (*a)->key > (*b)->key;
  };
  std::deque<Table::Cursor> cursors;
  std::priority_queue<Table::Cursor*, std::vector<Table::Cursor*>, decltype(is_later)> next;
  for (std::uint32_t part = 0; part < facts_.parts; ++part) {
    if (cursors.emplace_back(table(part).from(""))) next.push(&cursors.back());
  }
  PaddedString term;
  std::vector<Chunk> chunks;
  while (!next.empty()) {
    Table::Cursor& entry = *next.top();
    next.pop();
    term.assign(entry->key);
    for (chunks.clear(); entry && entry->key == term.view(); entry.advance())
      chunks.push_back(chunk_of(*entry));
    if (entry) next.push(&entry);
    use(term.view(), chunks);
  }
}

}  // namespace mrmpi::compact
