#include "index/compact_job.hpp"

#include <fmt/format.h>

#include "index/refusals.hpp"

namespace mrmpi {

namespace {

constexpr std::uint64_t kLeastStoredSplit = 64 * kKiB;

std::uint64_t size_of(const InputFiles& files) {
  std::uint64_t bytes = 0;
  for (std::uint32_t file = 0; file < files.size(); ++file) bytes += files[file].size;
  return bytes;
}

}  // namespace

CompactJob::CompactJob() {
  input.tokens.tokens = "unicode";
  input.tokens.letter_case = "lower";
  input.independent_words = true;
}

Options CompactJob::options() {
  Options all = input.options();
  all.push_back({.name = "--sources",
                 .target = &sources_,
                 .help = "Where the files of an earlier index are now",
                 .value_name = "DIR"});
  all.push_back({"--no-positions", &omits_positions_, "Make a smaller index, without phrases"});
  all.push_back({"--store", &stores_text_, "Keep the documents' text in the index"});
  return all;
}

void CompactJob::configure(Setup& setup) {
  layout_.has_positions = !omits_positions_;
  setup.properties["postings"] = omits_positions_ ? "counts" : "positions";
  setup.properties[compact::kShelfProperty] = std::to_string(layout_.shelf_bits);
  if (stores_text_) setup.properties[compact::kStoreProperty] = "all";
  setup.writes_tables = true;
  setup.side_table = compact::kDocumentTable;
  setup.split_bytes = kAnySplits;
  setup.slicing = Slicing::between_subkeys;
  setup.sliced_subkey_bytes = Origin::kStripeBytes;
  setup.format.keeps_views = false;
  setup.job_bytes += TextMapper::kMemoryBytes;
  ++setup.record_cost;
}

void CompactJob::claim_inputs(Arguments& inputs, Settings& settings) {
  merged_.claim(inputs, {input.tokens, layout_.has_positions, stores_text_, sources_}, settings);
}

void CompactJob::fit_to_input(const InputFiles* files, Settings& settings) {
  refuse_earlier_indexes(*files);
  TextJob::fit_to_input(files, settings);
  if (files->size() == 0)
    settings.properties["documents"] = merged_.result(0).property("documents");
  // A sheet of stored text ends with its split, and a short one compresses badly.
  if (stores_text_ && settings.split_bytes == kAnySplits &&
      size_of(*files) < 256 * kLeastStoredSplit)
    settings.split_bytes = kLeastStoredSplit;
  const bool are_files = input.documents_are_files();
  numbering_ = std::make_unique<Numbering>(stripe_bytes_, merged_.sizes(), *files, are_files);
  mapper_ = std::make_unique<TextMapper>(
      TextMapper::Rules{.has_positions = layout_.has_positions,
                        .stores_text = stores_text_,
                        .has_files_as_documents = are_files,
                        .checks_names = !are_files || !merged_.empty(),
                        .source = {.name = "",
                                   .encoding = settings.properties["encoding"],
                                   .rules = input.documents}},
      *numbering_);
}

void CompactJob::start_split(Emitter& out) {
  out.split().is_own() ? merged_.map(*numbering_, out) : mapper_->start_split(out);
}

void CompactJob::map(const Text& text, Emitter& out) { mapper_->map(text, out); }

void CompactJob::finish_split(Emitter& out) {
  if (!out.split().is_own()) mapper_->finish_split(out);
}

void CompactJob::start_part(Output& out) {
  part_ = std::make_unique<compact::TableWriter>(out.text(), out.entries());
  postings_ = std::make_unique<compact::PostingsWriter>(*part_, layout_);
}

template <bool kHasPositions>
void CompactJob::write_postings(Values& values, compact::PostingsWriter& writer,
                                const Output& out) const {
  for (std::uint32_t stripe = 0; values.next_subkey();) {
    const Origin origin = Origin::decode(values.subkey());
    if (std::exchange(stripe, origin.stripe) != origin.stripe) writer.end_chunk();
    const compact::DocumentNumber first = numbering_->document(origin, out);
    const std::uint64_t words = kHasPositions ? numbering_->position(origin, out) : 0;
    const unsigned bits = origin.position_bits;
    values.of_subkey().for_each_batch([&](ValueBatch<std::uint64_t> batch) {
      while (!batch.empty()) {
        const std::uint64_t value = batch.take();
        const compact::DocumentNumber document = first + (value >> bits >> kLengthBits);
        const auto length = static_cast<std::uint8_t>((value >> bits) % (1U << kLengthBits));
        if constexpr (kHasPositions) {
          const std::uint64_t position = words + value % (std::uint64_t{1} << bits);
          if (position >= compact::kMostWords) [[unlikely]] {
            compact::refuse_long_document(out.files()[numbering_->file_of(origin)].name);
          }
          writer.add_position(document, length, static_cast<std::uint32_t>(position));
        } else {
          writer.add_count(document, length, 1);
        }
      }
    });
  }
}

void CompactJob::reduce(Key term, Values& values, Output& out) {
  postings_->start_term(term);
  layout_.has_positions ? write_postings<true>(values, *postings_, out)
                        : write_postings<false>(values, *postings_, out);
  postings_->end_chunk();
  if (!out.key_ends_later()) out.count_record();
}

void CompactJob::reduce_side(PaddedView key, Values& values, Output& out) {
  if (key[0] == kNameKey) return check_name(key.substr(1), values, out);
  compact::TableWriter table(out.text(), out.entries());
  if (key[0] == compact::kRowsKey) return write_rows(values, table, out);
  values.next_subkey();
  const PaddedView rest = values.subkey().substr(Origin::kBytes);
  if (key[0] == compact::kSourceKey) {
    ++out.counter(compact::kSourcesCounter);
    return table.end_entry(key, rest);
  }
  const compact::DocumentNumber first = numbering_->document(Origin::decode(values.subkey()), out);
  const PaddedString body(rest);
  compact::Sheet{first, first + values.sum(), {.unverified = body.view()}}.write(table);
}

void CompactJob::write_rows(Values& values, compact::EntrySink& table, Output& out) const {
  compact::RowsWriter writer(table);
  std::uint64_t& documents = out.counter(compact::kDocumentsCounter);
  std::uint64_t& terms = out.counter(compact::kTermsCounter);
  // A document that is a file has a row from each of its splits. So a row is written only once the
  // next is seen to be of another document.
  std::optional<compact::DocumentNumber> waiting;
  compact::DocumentRow whole;
  PaddedString name;
  while (values.next_subkey()) {
    compact::DocumentNumber document = numbering_->document(Origin::decode(values.subkey()), out);
    PairWriter::read_rows(values.subkey(), [&](const compact::DocumentRow& row) {
      terms += row.length;
      if (waiting == document) {
        whole.length += row.length;
        return;
      }
      if (waiting) writer.add(*waiting, whole);
      whole = row;
      whole.name = name.assign(row.name);
      waiting = document++;
      ++documents;
    });
  }
  writer.add(waiting.value(), whole);
  writer.end_entry();
}

void CompactJob::check_name(PaddedView name, Values& places, const Output& out) const {
  std::optional<std::pair<Origin, std::uint64_t>> first;
  const auto describe = [&](const Origin& origin, std::uint64_t place) -> std::string {
    if (numbering_->is_in_index(origin))
      return "the index " + printable(merged_.result(origin.input).folder().native());
    if (input.documents_are_files()) return "the input";
    return out.files().describe(numbering_->file_of(origin), place);
  };
  for (const std::uint64_t place : places) {
    const Origin origin = Origin::decode(places.subkey());
    if (!first) {
      first = {origin, place};
      continue;
    }
    const std::string where = describe(first->first, first->second);
    if (!numbering_->is_in_index(first->first))
      refuse_repeated_id(name, where, describe(origin, place));
    throw Error(fmt::format("\"{}\" is in {} and again in {}; add only documents that are new",
                            printable(name, 200), where, describe(origin, place)));
  }
}

}  // namespace mrmpi
