#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "mrmpi/detail/error.hpp"
#include "sources/block_reader.hpp"
#include "sources/walker.hpp"

namespace mrmpi::test {

/// Each document's text, by name.
using Texts = std::map<std::string, std::string>;

inline InputOptions inputs(std::vector<std::string> paths) {
  InputOptions options;
  options.paths = std::move(paths);
  options.memory_bytes = 64 * kMiB;
  return options;
}

/// Lists without MPI, which a process that goes on to run mpirun must not start.
inline FileTable list_alone(const InputOptions& options) {
  NameFilter filter(options);
  EntryQueue pending(kMiB);
  std::vector<PipedInput> pipes;
  const std::string root = expand_inputs(options, filter, pending, pipes);
  const StandIns none;
  std::vector<Entry> entries;
  std::string names;
  ReadContext context{.memory_bytes = options.memory_bytes};
  Walker walker(options, root, none, filter, context, [&](Entry entry, std::string_view name) {
    if (entry.finding == Finding::binary) return;
    if (entry.finding != Finding::examined) return pending.push(entry, name);
    entry.name_start = static_cast<std::uint32_t>(names.size());
    entry.name_size = static_cast<std::uint16_t>(name.size());
    entries.push_back(entry);
    names += name;
  });
  for (std::string batch; !(batch = pending.pop_batch()).empty();) {
    for_each_entry(batch, [&](const Entry& entry, auto name) { walker.visit(entry, name); });
  }
  return {{root, options.encoding, filter.hidden_count(), context.peak_decoder_bytes,
           options.memory_bytes},
          std::move(entries),
          std::move(names)};
}

inline BlockReader line_reader(const FileTable& files) {
  return {files, {.separators = {}, .limit_bytes = kMiB}, [] {}};
}

inline std::string read_text(BlockReader& reader, std::uint32_t file, std::uint64_t begin = 0,
                             std::uint64_t end = kEndOfFile) {
  std::string text;
  reader.open(file, begin, end);
  while (const auto block = reader.next()) text += block->text;
  return text;
}

inline Texts read_texts(const FileTable& files) {
  Texts texts;
  BlockReader reader = line_reader(files);
  for (std::uint32_t file = 0; file < files.size(); ++file) {
    texts[std::string(files[file].name)] = read_text(reader, file);
  }
  return texts;
}

inline Texts read_texts(const InputOptions& options) { return read_texts(list_alone(options)); }

inline Texts read_texts(const std::string& path) { return read_texts(inputs({path})); }

}  // namespace mrmpi::test
