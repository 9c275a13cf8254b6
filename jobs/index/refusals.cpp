#include "index/refusals.hpp"

#include <fmt/format.h>

#include <optional>

#include "files/reopener.hpp"
#include "mrmpi/detail/error.hpp"
#include "result/manifest.hpp"
#include "text/source_lines.hpp"

namespace mrmpi {

namespace {

/// `folder` is empty or ends in a slash, and may lie in an archive. The manifest isn't parsed, as a
/// large one would take more than --memory.
bool holds_index(Reopener& input, const std::string& folder) {
  try {
    const std::unique_ptr<Stream> manifest = input.open(folder + Manifest::kName).text;
    bool found = false;
    read_lines(*manifest, folder, [&](const SourceLine& line) {
      return !(found = line.text.find("\"postings\": \"") != PaddedView::npos);
    });
    return found;
  } catch (const Error&) {
    return false;  // Without a manifest, it is no result of ours.
  }
}

}  // namespace

void refuse_repeated_id(std::string_view id, std::string_view first, std::string_view again) {
  throw Error(
      fmt::format("the id \"{}\" is in {} and again in {}; make the ids unique, or name "
                  "documents by their place with --id-field ''",
                  printable(id, 200), first, again));
}

void refuse_earlier_indexes(const InputFiles& files) {
  Reopener input(files.root(), "");
  std::optional<std::string> checked;
  for (std::uint32_t index = 0; index < files.size(); ++index) {
    const std::string_view name = files[index].name;
    const std::string_view folder = name.substr(0, name.rfind('/') + 1);
    const bool may_be_part =
        files[index].may_be_in_result && name.substr(folder.size()).starts_with("part-");
    if (!may_be_part || checked == folder) continue;
    if (!holds_index(input, checked.emplace(folder))) continue;
    throw Error(
        fmt::format("{} is an index, and no text to index; give the documents that it was made "
                    "from, or leave it out with --exclude",
                    printable((files.root() / name).parent_path().native())));
  }
}

}  // namespace mrmpi
