#pragma once

#include <optional>

#include "compact/postings_writer.hpp"
#include "compact/table_writer.hpp"
#include "index/merged_indexes.hpp"
#include "index/text_mapper.hpp"
#include "mrmpi/text_job.hpp"

namespace mrmpi {

/// The job `index`, which makes the compact index. compact_pairs.hpp describes the pairs that it
/// emits.
class CompactJob : public TextJob<std::string, std::uint64_t, std::string> {
 public:
  CompactJob();

  Options options() override;
  void configure(Setup& setup) override;
  void start_split(Emitter& out) override;
  void map(const Text& text, Emitter& out) override;
  void finish_split(Emitter& out) override;
  void start_part(Output& out) override;
  void reduce(Key term, Values& values, Output& out) override;
  void reduce_side(PaddedView key, Values& values, Output& out) override;

 protected:
  void claim_inputs(Arguments& inputs, Settings& settings) override;
  void fit_to_input(const InputFiles* files, Settings& settings) override;

  /// Tests make these smaller. See Layout and Origin.
  compact::Layout layout_;
  std::uint64_t stripe_bytes_ = kGiB;

 private:
  template <bool kHasPositions>
  void write_postings(Values& values, compact::PostingsWriter& writer, const Output& out) const;
  void write_rows(Values& values, compact::EntrySink& table, Output& out) const;
  void check_name(PaddedView name, Values& places, const Output& out) const;

  bool omits_positions_ = false;
  bool stores_text_ = false;
  std::string sources_;
  MergedIndexes merged_;
  // Set once the input is known.
  std::unique_ptr<Numbering> numbering_;
  std::unique_ptr<TextMapper> mapper_;
  // Of the present part.
  std::unique_ptr<compact::TableWriter> part_;
  std::unique_ptr<compact::PostingsWriter> postings_;
};

}  // namespace mrmpi
