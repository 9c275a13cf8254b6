// The compact index, and the three Hadoop indexes, which are one job with three sets of defaults.

#include "index/compact_job.hpp"
#include "index/index_job.hpp"

namespace mrmpi {

namespace {

MRMPI_JOB("index", "Make a compact index, for search; add to an earlier one", CompactJob);

struct InvertedIndex : IndexJob {
  InvertedIndex() : IndexJob(Postings::offsets) { input.documents.reads_tables = false; }
};
MRMPI_JOB("invertedindex", "List the byte offsets at which each word occurs", InvertedIndex);

struct FrequencyIndex : IndexJob {
  FrequencyIndex() : IndexJob(Postings::counts) {
    input.documents.documents = "lines";
    input.tokens.letter_case = "lower";
  }
};
MRMPI_JOB("frequencyindex", "Count each word in each document", FrequencyIndex);

struct PositionIndex : IndexJob {
  PositionIndex() : IndexJob(Postings::positions) {
    input.documents.reads_tables = false;
    input.tokens.tokens = "punctuation";
    input.tokens.letter_case = "lower";
  }
};
MRMPI_JOB("positionindex", "List the word positions at which each word occurs", PositionIndex);

}  // namespace

}  // namespace mrmpi
