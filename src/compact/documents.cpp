#include "compact/documents.hpp"

#include <map>

#include "compact/packing.hpp"

namespace mrmpi::compact {

namespace {

enum RowsBody : std::uint8_t { kLengths, kNames, kPlaces };

void take_name(ByteReader& in, PaddedString& name) {
  const std::uint64_t shared = in.varint();
  in.front_coded(name, shared, in.varint());
}

/// Calls use(Rows) for the entries that have `first` or later documents, until it returns false.
template <class Use>
void for_each_rows(const Table& table, DocumentNumber first, Use use) {
  for (auto entry = table.from(numbered_key(kRowsKey, first));
       entry && entry->key.starts_with(kRowsKey) && use(Rows(*entry)); entry.advance()) {
  }
}

}  // namespace

Rows::Rows(const Entry& entry) : bodies_{entry.body(0), entry.body(1), entry.body(2)} {
  ByteReader head(entry.head);
  const DocumentNumber last = number_in_key(entry.key);
  count_ = head.varint();
  require(count_ > 0 && count_ <= last % kRowsAtOnce + 1);
  first_ = last + 1 - count_;
  least_ = head.string();
  greatest_ = head.string();
}

bool Rows::may_have(std::string_view name) const {
  const std::string_view start = name.substr(0, kNameBoundBytes);
  return least_ <= start && start <= greatest_;
}

void Rows::read_lengths(float* out) const {
  ByteReader in(bodies_[kLengths].verified());
  Numbers lengths;
  for (std::size_t done = 0; done < count_; done += kBlock) {
    const std::size_t count = std::min(kBlock, count_ - done);
    Pack(in, count).unpack(lengths);
    std::copy_n(lengths.begin(), count, out + done);
  }
}

ByteReader Rows::names(std::size_t group) {
  if (!has_verified_names_) std::ignore = bodies_[kNames].verified();
  has_verified_names_ = true;
  ByteReader in(bodies_[kNames].unverified);
  const PaddedView offsets = in.bytes((count_ + kNameGroup - 1) / kNameGroup * 2);
  in.bytes(load<std::uint16_t>(offsets.data() + 2 * group));
  return in;
}

void Rows::read_name(DocumentNumber document, PaddedString& name) {
  const std::size_t i = document - first_;
  ByteReader in = names(i / kNameGroup);
  name.assign(least_);
  for (std::size_t left = i % kNameGroup + 1; left > 0; --left) take_name(in, name);
}

void Rows::for_each(const Use& use) {
  ByteReader packs(bodies_[kLengths].verified());
  ByteReader all_names = names(0);
  ByteReader places(bodies_[kPlaces].verified());
  Numbers lengths;
  PaddedString name;
  DocumentRow row;
  for (std::size_t i = 0; i < count_; ++i) {
    if (i % kBlock == 0) Pack(packs, std::min(kBlock, count_ - i)).unpack(lengths);
    if (i % kNameGroup == 0) name.assign(least_);
    take_name(all_names, name);
    const std::uint64_t place = places.varint();
    if (place % 2 == 1) row.set_file_facts(places.varint());
    row.place = place / 2 + (place % 2 == 1 ? 0 : row.place);
    row.name = name.view();
    row.length = lengths[i % kBlock];
    use(first_ + i, row);
  }
}

std::vector<Rows> Documents::rows_from(DocumentNumber first) const {
  std::vector<Rows> found;
  for_each_rows(table_, first, [&](const Rows& rows) {
    require(rows.first() == (found.empty() ? first : found.back().end()));
    return found.emplace_back(rows).end() < first + kRowsAtOnce;
  });
  return found;
}

Rows& Documents::rows_of(DocumentNumber document) {
  const DocumentNumber first = document - document % kRowsAtOnce;
  std::vector<Rows>& near = recent_[document / kRowsAtOnce % kRecent];
  if (near.empty() || near[0].first() != first) near = rows_from(first);
  const auto found = std::ranges::upper_bound(near, document, {}, &Rows::end);
  require(found != near.end());
  return *found;
}

PaddedView Documents::name(DocumentNumber document) {
  rows_of(document).read_name(document, name_);
  return name_.view();
}

DocumentRow Documents::row(DocumentNumber document) {
  DocumentRow found;
  rows_of(document).for_each([&](DocumentNumber number, const DocumentRow& row) {
    if (number == document) found = {name_.assign(row.name), row.length, row.file, row.place};
  });
  return found;
}

SourceFile Documents::source(std::uint64_t file) const {
  const std::string key = numbered_key(kSourceKey, file);
  const Table::Cursor entry = table_.from(key);
  require(entry && entry->key == key);
  return SourceFile::decode(entry->head);
}

std::vector<std::optional<DocumentNumber>> Documents::find(
    std::span<const std::string> names) const {
  std::map<std::string_view, std::optional<DocumentNumber>> wanted;
  for (const std::string& name : names) wanted[name];
  std::size_t left = wanted.size();
  for_each_rows(table_, 0, [&](Rows rows) {
    if (std::ranges::none_of(names, [&](const std::string& name) { return rows.may_have(name); }))
      return true;
    rows.for_each([&](DocumentNumber number, const DocumentRow& row) {
      const auto found = wanted.find(row.name);
      if (found != wanted.end() && !std::exchange(found->second, number)) --left;
    });
    return left > 0;
  });
  std::vector<std::optional<DocumentNumber>> numbers;
  for (const std::string& name : names) numbers.push_back(wanted[name]);
  return numbers;
}

void Documents::for_each(const Rows::Use& use) const {
  for_each_rows(table_, 0, [&](Rows rows) {
    rows.for_each(use);
    return true;
  });
}

}  // namespace mrmpi::compact
