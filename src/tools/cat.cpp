#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/file.hpp"
#include "files/decompress.hpp"
#include "result/hdf5.hpp"
#include "result/hdf5_text.hpp"
#include "result/line_merge.hpp"
#include "result/manifest.hpp"
#include "result/text_part.hpp"
#include "tools/index_text.hpp"
#include "tools/spill.hpp"
#include "tools/standard_output.hpp"
#include "tools/tool.hpp"

namespace mrmpi {

namespace {

using Texts = std::vector<std::unique_ptr<Stream>>;

/// For the parts that are open at once.
constexpr std::uint64_t kMergeMemoryBytes = 512 * kMiB;
constexpr std::uint64_t kPlainPartBytes = 4 * kKiB;
constexpr std::uint64_t kDecoderBytes = 4 * kMiB;

/// Raises the limit on open files as far as it goes. A part can take two.
std::size_t most_open_parts() { return std::max<std::size_t>(raise_open_file_limit() / 3, 1); }

class Cat final : public Tool {
 public:
  void run(const Arguments& operands) override {
    if (operands.size() != 1) throw UsageError("give one OUTPUT folder; see --help");
    const Result result(operands[0]);
    if (const std::string named = result.property("outputs"); result.manifest().parts.empty()) {
      throw Error(fmt::format("{} has no parts of its own; give one of its folders: {}",
                              printable(operands[0]), printable(named)));
    }
    const std::string order = result.property("key_order");
    StandardOutput out;
    if (compact::is_compact(result.manifest())) {
      compact::Index index(result);
      TextBuffer text(out);
      print_as_text(index, scratch_, text);
      text.flush();
    } else if (order == "number") {
      merge(result, KeyOrder::number, out);
    } else if (order == "bytes" || (order == "fields" && are_sorted_anyway(result))) {
      merge(result, KeyOrder::bytes, out);
    } else {
      concatenate(result, out);
    }
    out.finish();
  }

 private:
  OpenPart open(const Result& result, const std::string& name) {
    if (name.ends_with(kHdf5Extension)) return read_hdf5_as_text(result, name);
    const Codec codec = format_of(name).codec;
    return {decompress(read_text_part(result, name), codec, (result.folder() / name).native(),
                       context_),
            codec == Codec::none ? kPlainPartBytes : kDecoderBytes};
  }

  /// What a streaming reducer prints may or may not keep the order of its keys.
  bool are_sorted_anyway(const Result& result) {
    const std::vector<std::string>& parts = result.manifest().parts;
    return parts.size() > 1 && std::ranges::all_of(parts, [&](const std::string& name) {
             return has_sorted_lines(open(result, name).text);
           });
  }

  void concatenate(const Result& result, ByteSink& out) {
    std::vector<char> buffer(256 * kKiB);
    for (const std::string& name : result.manifest().parts) {
      const OpenPart part = open(result, name);
      while (const std::size_t count = part.text->read(buffer)) out.write({buffer.data(), count});
    }
  }

  /// Whenever no more parts can be open, those that are get merged into the spill.
  void merge(const Result& result, KeyOrder order, ByteSink& out) {
    const std::size_t most_parts = most_open_parts();
    std::optional<Spill> spill;
    Texts spilled;
    Texts parts;
    std::uint64_t memory_bytes = 0;
    for (const std::string& name : result.manifest().parts) {
      OpenPart part = open(result, name);
      part.memory_bytes += merge_buffer_bytes(result.manifest().parts.size());
      memory_bytes += part.memory_bytes;
      if (parts.size() == most_parts || (memory_bytes > kMergeMemoryBytes && !parts.empty())) {
        if (!spill) spill.emplace(scratch_);
        spilled.push_back(spill->keep(
            [&](TextBuffer& text) { merge_lines(std::exchange(parts, {}), order, text); }));
        memory_bytes = part.memory_bytes;
      }
      parts.push_back(std::move(part.text));
    }
    std::ranges::move(parts, std::back_inserter(spilled));
    TextBuffer text(out);
    merge_lines(std::move(spilled), order, text);
    text.flush();
  }

  ReadContext context_ = {.on_damage = fail_damaged_result};
};

}  // namespace

std::unique_ptr<Tool> make_cat() { return std::make_unique<Cat>(); }

}  // namespace mrmpi
