#pragma once

// The public API for jobs that map the words of documents.

#include "mrmpi/job.hpp"
#include "mrmpi/text_input.hpp"

namespace mrmpi {

/// A job with the options --tokens, --case, --documents, --stem and --stopwords, whose map() is
/// given the words of one document. See TextInput for what the job can set in `input`.
template <class K, class V, class S = NoSubkey>
class TextJob : public Job<K, V, S> {
 public:
  using typename Job<K, V, S>::Emitter;
  using Text = mrmpi::Text;

  virtual void map(const Text& text, Emitter& out) = 0;
  /// A job with more options adds them to these.
  Options options() override { return input.options(); }

 protected:
  TextInput input;

  void fit_to_input(const InputFiles* files, Settings& settings) override {
    input.complete(files, settings);
  }

 private:
  Settings make_settings(const Settings& defaults) final {
    return Job<K, V, S>::make_settings(input.prepare(defaults));
  }

  void map_records(MapTask& task, Emitter& out) final {
    if (input.maps_whole_files()) return map(input.read_file(task), out);
    input.start_split(task);
    while (const Record* record = task.next_record()) {
      if (const std::optional<Text> text = input.read(*record, task)) map(*text, out);
    }
  }
  /// map_records() never calls this.
  void map(const Record& /*record*/, Emitter& /*out*/) final {}
};

}  // namespace mrmpi
