#include <boost/serialization/vector.hpp>
#include <mrmpi/text_job.hpp>

#include "clusters.hpp"
#include "minhash.hpp"

namespace dedup {

namespace {

struct Rules {
  double threshold = 0.8;
  bool exact = false;
  bool write_kept = false;
};

struct Document {
  /// The document's id, or with --write-kept its whole record.
  std::string text;
  /// With --write-kept, in the first document of a split: its table's header.
  std::string header;
  Signature signature;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& text& header& signature.bands;
    for (std::uint64_t& bits : signature.sketch) archive& bits;
  }
};

class Sign : public mrmpi::TextJob<Place, Document> {
 public:
  explicit Sign(Rules rules = {}) : rules_(rules), minhash_(rules.threshold) {
    input.tokens.tokens = "unicode";
    input.tokens.letter_case = "lower";
    input.keeps_words = false;
  }

  void map(const Text& text, Emitter& out) override {
    const mrmpi::Split& split = out.split();
    Document document = {std::string(rules_.write_kept ? text.record : text.document), "",
                         rules_.exact ? sign_exactly(input, text) : minhash_.sign(text.words)};
    if (rules_.write_kept) {
      // With the line feed that it is written with, this ends a WARC record.
      if (split.file.form == mrmpi::FileForm::wet) document.text += "\r\n\r";
      // Every object gets one line, as a file that mixed layouts couldn't be read again.
      if (split.file.form == mrmpi::FileForm::json)
        std::erase_if(document.text, [](char byte) { return byte == '\n' || byte == '\r'; });
      if (std::exchange(last_split_, split.number) != split.number) {
        document.header = split.header.substr(0, split.header.find_last_not_of("\r\n") + 1);
      }
    }
    out.emit({split.file.index, text.place}, document);
    ++out.counter("documents");
  }

 private:
  void fit_to_input(const mrmpi::InputFiles* files, mrmpi::Settings& settings) override {
    TextJob::fit_to_input(files, settings);
    const std::string& kind = input.documents.documents;
    const std::string by_lines = "if each line is a document, give --documents lines --id-field ''";
    if (rules_.write_kept && (kind == "files" || kind == "parquet")) {
      throw mrmpi::UsageError("--write-kept copies records of text, and these documents are " +
                              kind + "; leave it out to list those to drop" +
                              (kind == "files" ? ", or " + by_lines : ""));
    }
    if (kind == "files" && files != nullptr && files->size() == 1) {
      settings.warnings.push_back("the one file is one document, with no other to be a copy of; " +
                                  by_lines);
    }
  }

  Rules rules_;
  MinHash minhash_;
  std::uint64_t last_split_ = UINT64_MAX;
};

/// Links each document to earlier ones that share a band with it, and are alike.
class Match : public mrmpi::PairJob<std::uint64_t, std::string> {
 public:
  explicit Match(unsigned least_alike) : least_alike_(least_alike) {}

  static void map(const Place& place, const Document& document, Emitter& out) {
    const Candidate candidate = {place.first, place.second, document.signature.sketch};
    for (const std::uint64_t band : document.signature.bands) {
      out.emit(band, {reinterpret_cast<const char*>(&candidate), sizeof candidate});
    }
  }

  void reduce(Key /*band*/, Values& candidates, Output& out) override {
    unlike_.clear();
    for (const auto& bytes : candidates) {
      const auto next = mrmpi::load<Candidate>(bytes.data());
      bool is_new = true;
      for (const Candidate& earlier : unlike_) {
        if (count_alike(earlier.sketch, next.sketch) < least_alike_) continue;
        out.keep(next.place(), earlier.place());
        is_new = false;
      }
      if (is_new && unlike_.size() < kMostCompared) unlike_.push_back(next);
    }
  }

 private:
  static constexpr std::size_t kMostCompared = 256;

  struct Candidate {
    std::uint64_t file;
    std::uint64_t offset;
    Sketch sketch;

    [[nodiscard]] Place place() const { return {file, offset}; }
  };

  unsigned least_alike_;
  /// The band's first documents that are like none before them. Later ones are compared with these.
  std::vector<Candidate> unlike_;
};

/// Returns `id`, escaped if it holds a tab or a line end.
std::string as_field(std::string_view id) {
  return id.find_first_of("\t\r\n") == id.npos ? std::string(id) : mrmpi::printable(id, id.size());
}

/// Writes a line `dropped<TAB>kept` for each document of a cluster but the first.
struct ListDropped : mrmpi::PairJob<Place, std::string> {
  void configure(Setup& setup) override { setup.total_order = true; }

  static void map(const Place& place, Group<Document>& document, Group<Place>& first,
                  Emitter& out) {
    out.emit(first.first().value_or(place), document.begin()->text);
  }

  void reduce(Key /*first*/, Values& ids, Output& out) override {
    auto id = ids.begin();
    const std::string kept = as_field(*id);
    while (++id != ids.end()) {
      out.write(as_field(*id), kept);
      ++out.counter("duplicates");
    }
  }
};

struct FindHeaders : mrmpi::PairJob<std::string, bool> {
  void configure(Setup& setup) override { setup.combine_with(std::logical_or()); }
  static void map(const Place& /*place*/, const Document& document, Emitter& out) {
    if (!document.header.empty()) out.emit(document.header, true);
  }
};

/// Writes the records that are first in their clusters, with the header at the top of each part.
class WriteKept : public mrmpi::PairJob<Place, std::string> {
 public:
  explicit WriteKept(std::string header) : header_(std::move(header)) {}

  void configure(Setup& setup) override {
    setup.total_order = true;
    if (header_.empty()) setup.slicing = mrmpi::Slicing::between_keys;
  }

  static void map(const Place& place, Group<Document>& document, Group<Place>& first,
                  Emitter& out) {
    if (first.empty()) return out.emit(place, document.begin()->text);
    ++out.counter("duplicates");
  }

  void start_part(Output& out) override {
    out.name_columns<std::string>({"keys"});
    if (!header_.empty()) out.write(header_);
  }
  void reduce(Key /*place*/, Values& record, Output& out) override { out.write(*record.begin()); }

 private:
  std::string header_;
};

struct Dedup : mrmpi::Pipeline {
  Rules rules;

  mrmpi::Options options() override {
    return options_of<Sign>(
        {{"--threshold", &rules.threshold, "The Jaccard similarity at which documents are alike"},
         {"--exact", &rules.exact, "Drop only documents whose text is equal"},
         {"--write-kept", &rules.write_kept, "Write the records that are left, and no list"}});
  }

  void run(Flow& flow) const override {
    if (!(rules.threshold >= 0.3 && rules.threshold <= 1)) {
      throw mrmpi::UsageError("--threshold takes a number from 0.3 to 1");
    }
    const auto documents = flow.input().run<Sign>(rules);
    std::string header;
    if (rules.write_kept) {
      for (const auto& [found, unused] : documents.run<FindHeaders>().table()) {
        if (!header.empty()) {
          throw mrmpi::Error("--write-kept needs one header, and the tables have both " +
                             mrmpi::printable(header, 200) + " and " +
                             mrmpi::printable(found, 200));
        }
        header = found;
      }
    }
    const unsigned least_alike = rules.exact ? kHashes : MinHash(rules.threshold).least_alike();
    const auto all =
        join(documents, link_to_first(documents.run<Match, Place, Place>(least_alike)));
    rules.write_kept ? all.write<WriteKept>(header) : all.write<ListDropped>();
  }
};

MRMPI_JOB("dedup", "Find documents that are copies, or nearly, of earlier ones", Dedup);

}  // namespace

}  // namespace dedup
