#pragma once

// The job behind invertedindex, frequencyindex and positionindex.

#include <optional>

#include "index/part_forms.hpp"
#include "mrmpi/text_job.hpp"
#include "result/postings.hpp"

namespace mrmpi {

/// Lists each word's postings, by document and then by number. A pair is a word and a number, under
/// its document's subkey. The side table "documents" gets a line for each document: its escaped
/// name and its number of terms, and for a file its size and mtime.
class IndexJob : public TextJob<std::string, std::uint64_t, std::string> {
 public:
  explicit IndexJob(Postings postings) : postings_(postings) {}

  void configure(Setup& setup) override;
  void start_split(Emitter& out) override;
  void map(const Text& text, Emitter& out) override;
  void finish_split(Emitter& out) override;
  void start_part(Output& out) override;
  void reduce(Key word, Values& numbers, Output& out) override;
  void finish_part(Output& out) override;
  void reduce_side(PaddedView name, Values& lengths, Output& out) override;

 protected:
  void fit_to_input(const InputFiles* files, Settings& settings) override;

 private:
  /// Throws for an id that two records have, except in an index of counts over lines, which adds
  /// them up as Hadoop does.
  void judge_repeated_id(PaddedView id, RecordPlace first, RecordPlace again, Output& out);
  DocumentKeys& document_keys(const Context& context);
  template <class Use>
  void for_each_posting(const Text& text, Use use);
  template <class Form>
  void write_postings(Form& form, Key word, Values& numbers, Output& out);

  Postings postings_;
  std::optional<DocumentKeys> document_keys_;
  /// Positions in a file count from `origin_`: the first of the consecutive splits that this rank
  /// has mapped. `words_` is the count so far, with stop words.
  std::uint64_t origin_ = 0;
  std::uint64_t words_ = 0;

  std::uint64_t words_before_split_ = 0;
  /// The terms of the present record or split so far. Stop words don't count.
  std::uint64_t terms_ = 0;
  PaddedString escaped_;
  bool has_warned_of_ids_ = false;
  /// With --format hdf5: the present part, and the memory that it may take.
  std::optional<PostingColumns> columns_;
  std::uint64_t columns_bytes_ = 0;
};

}  // namespace mrmpi
