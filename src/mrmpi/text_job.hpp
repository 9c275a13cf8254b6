#pragma once

// The public API for jobs that map the words of documents.

#include "mrmpi/api/text_input.hpp"
#include "mrmpi/job.hpp"

namespace mrmpi {

/// A job with the options --tokens, --case, --documents, --stem and --stopwords, whose map() is
/// given words. Its constructor can change the defaults in `input`.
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

 private:
  Settings make_settings(const Settings& defaults) final {
    return Job<K, V, S>::make_settings(input.prepare(defaults));
  }
  void map(const Record& record, Emitter& out) final {
    if (const std::optional<Text> text = input.read(record, out)) map(*text, out);
  }
};

}  // namespace mrmpi
