#pragma once

#include <fmt/ranges.h>

#include "documents/fields.hpp"
#include "documents/kinds.hpp"
#include "input/reading.hpp"
#include "sources/file_reader.hpp"
#include "support/temp_dir.hpp"
#include "writers.hpp"

namespace mrmpi::test {

/// One file, listed and read as a TextJob with these rules would.
class DocumentFile {
 public:
  DocumentFile(std::string_view name, std::string_view bytes,
               DocumentRules rules = {.documents = "lines"})
      : rules_(std::move(rules)), fields_(rules_) {
    settings.headings.assign(fields_.names().begin(), fields_.names().end());
    settings.form_of = [this](std::string_view path, std::string_view head) {
      return form_by_name(path, head, rules_, fields_.text_names());
    };
    InputOptions options = inputs({folder_.write(name, bytes)});
    options.questions.form_of = settings.form_of;
    files = list_alone(options);
  }

  [[nodiscard]] FileReader reader(std::uint64_t block_bytes = 64 * kKiB) const {
    return {files, settings, {kMiB, block_bytes}, [] {}};
  }

  /// Adds the documents that start in a range. Fields are joined by |, and a faulty record has the
  /// id "!".
  void read(FileReader& from, std::uint64_t begin, std::uint64_t end, Corpus& found,
            std::uint64_t frame = 0) const {
    const PaddedView header = from.open({files[0], begin, end}, frame);
    const std::unique_ptr<DocumentParser> parser = make_parser(files[0].form, header, rules_);
    while (const std::optional<RecordBlock> block = from.next()) {
      for (const PaddedView record : block->records) {
        const Document& document = parser->parse(record, 0);
        const std::vector<std::string_view> fields(document.fields.begin(), document.fields.end());
        if (!document.fault.empty()) found.emplace_back("!", document.fault);
        if (!fields.empty())
          found.emplace_back(document.id, fmt::format("{}", fmt::join(fields, "|")));
      }
    }
  }

  [[nodiscard]] Corpus read_all() const {
    Corpus found;
    FileReader whole = reader();
    read(whole, 0, kEndOfFile, found);
    return found;
  }

  Settings settings;
  FileTable files;

 private:
  TempDir folder_;
  DocumentRules rules_;
  Fields fields_;
};

}  // namespace mrmpi::test
