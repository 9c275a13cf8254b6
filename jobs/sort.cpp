#include <mrmpi/job.hpp>

namespace {

/// The key is a whole line, or the start of a binary record, whose rest is then the value.
struct Sort : mrmpi::Job<std::string, std::string> {
  std::uint64_t record_bytes = 0;
  std::uint64_t key_bytes = 0;

  mrmpi::Options options() override {
    return {{"--record-bytes", &record_bytes, "Sort binary records of this size; 0 for lines"},
            {"--key-bytes", &key_bytes, "Compare only so much of each record; 0 for all"}};
  }

  void configure(Setup& setup) override {
    if (key_bytes > record_bytes) {
      throw mrmpi::UsageError("--key-bytes needs a --record-bytes that is at least as large");
    }
    if (setup.map_only) throw mrmpi::UsageError("--reducers 0 wouldn't sort; leave it out");
    setup.record_bytes = record_bytes;
    setup.total_order = true;
    setup.slicing = mrmpi::Slicing::between_values;
    setup.format.text_keys = setup.format.keeps_views = false;
    if (record_bytes > 0) return;
    // A CR ends a line only in a file that starts without any LF.
    setup.records = mrmpi::Records::line_blocks;
    setup.form_of = [](std::string_view /*name*/, std::string_view head) {
      const bool has_only_crs = head.find('\n') == head.npos && head.find('\r') != head.npos;
      return has_only_crs ? mrmpi::FileForm::text : mrmpi::FileForm::tab_lines;
    };
  }

  void map(const Record& record, Emitter& out) override {
    mrmpi::PaddedView text = record.text;
    if (record_bytes > 0) {
      const mrmpi::PaddedView key = text.substr(0, key_bytes > 0 ? key_bytes : record_bytes);
      return out.emit(key, text.substr(key.size()));
    }
    const bool cr_ends = out.split().file.form == mrmpi::FileForm::text;
    while (!text.empty()) {
      const std::size_t end =
          std::min(cr_ends ? text.find_first_of("\r\n") : text.find('\n'), text.size());
      const bool is_crlf = text.substr(end).starts_with("\r\n");
      out.emit(text.substr(0, end > 0 && text[end - 1] == '\r' ? end - 1 : end), {});
      text = text.substr(std::min(end + (is_crlf ? 2 : 1), text.size()));
    }
  }

  void start_part(Output& out) override { out.name_columns<std::string>({"keys"}); }

  void reduce(Key key, Values& values, Output& out) override {
    for (const auto& rest : values) {
      if (record_bytes == 0) {
        out.write(key);
      } else if (out.columns() != nullptr) {
        out.write(std::string(key).append(rest));
      } else {
        out.text() << key << rest;
        out.count_record();
      }
    }
  }
};

MRMPI_JOB("sort", "Sort lines, or binary records, by their bytes", Sort);

}  // namespace
