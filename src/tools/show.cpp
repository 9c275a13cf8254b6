#include <fmt/format.h>

#include "compact/conversion.hpp"
#include "files/format.hpp"
#include "result/postings.hpp"
#include "search/texts.hpp"
#include "tools/standard_output.hpp"
#include "tools/tool.hpp"

namespace mrmpi {

namespace {

/// Without a BOM, and with a line feed at its end.
void print_document(Stream& text, ByteSink& out) {
  constexpr std::size_t kPieceBytes = 256 * kKiB;
  std::string piece = text.take(kPieceBytes);
  if (piece.starts_with(kUtf8Bom)) piece.erase(0, kUtf8Bom.size());
  bool ends_line = false;
  for (; !piece.empty(); piece = text.take(kPieceBytes)) {
    out.write(piece);
    ends_line = piece.ends_with('\n');
  }
  if (!ends_line) out.write("\n");
}

class Show final : public Tool {
 public:
  Options options() override { return {sources_option(sources_), scratch_option()}; }

  void run(const Arguments& operands) override {
    if (operands.size() < 2) throw UsageError("give an index's OUTPUT folder, and then IDs");
    const std::unique_ptr<compact::Index> index = compact::open_index(operands[0], scratch_);
    // An id may be as it is, or as `search` prints it.
    Arguments names;
    std::string buffer;
    for (const std::string& id : std::span(operands).subspan(1))
      names.insert(names.end(), {id, std::string(unescape_name(id, buffer))});
    const auto found = index->documents().find(names);

    StandardOutput out;
    search::Texts texts(*index, sources_);
    std::uint64_t unknown = 0;
    std::uint64_t unread = 0;
    for (std::size_t i = 0; i < names.size(); i += 2) {
      const std::optional<compact::DocumentNumber> document = found[i] ? found[i] : found[i + 1];
      if (!document) {
        tell_user(
            fmt::format("{} has no document {}", printable(operands[0]), printable(names[i])));
        ++unknown;
        continue;
      }
      compact::DocumentText text;
      try {
        text = texts.open(*document);
      } catch (const Error& error) {
        tell_user(error.what());
        ++unread;
        continue;
      }
      print_document(*text.text, out);
    }
    out.finish();
    if (unread > 0) fail_for_texts(unread);
    if (unknown > 0) throw Error("");
  }

 private:
  std::string sources_;
};

}  // namespace

std::unique_ptr<Tool> make_show() { return std::make_unique<Show>(); }

}  // namespace mrmpi
