#include <fmt/format.h>

#include <map>

#include "compact/conversion.hpp"
#include "files/format.hpp"
#include "result/postings.hpp"
#include "search/texts.hpp"
#include "tools/spill.hpp"
#include "tools/standard_output.hpp"
#include "tools/tool.hpp"

namespace mrmpi {

namespace {

/// Without a BOM, and with a line feed at its end.
void print_document(Stream& text, TextBuffer& out) {
  constexpr std::size_t kPieceBytes = 256 * kKiB;
  std::string piece = text.take(kPieceBytes);
  if (piece.starts_with(kUtf8Bom)) piece.erase(0, kUtf8Bom.size());
  bool ends_line = false;
  for (; !piece.empty(); piece = text.take(kPieceBytes)) {
    out << piece;
    ends_line = piece.ends_with('\n');
  }
  if (!ends_line) out << '\n';
}

/// The documents whose ids follow the index's folder in `operands`. An id may be as it is, or as
/// `search` prints it. One that the index lacks gets a message, and is left out.
std::vector<compact::DocumentNumber> find_documents(compact::Index& index,
                                                    const Arguments& operands) {
  Arguments names;
  std::string buffer;
  for (const std::string& id : std::span(operands).subspan(1))
    names.insert(names.end(), {id, std::string(unescape_name(id, buffer))});
  const auto found = index.documents().find(names);
  std::vector<compact::DocumentNumber> documents;
  for (std::size_t i = 0; i < names.size(); i += 2) {
    if (const auto document = found[i] ? found[i] : found[i + 1]) {
      documents.push_back(*document);
    } else {
      tell_user(fmt::format("{} has no document {}", printable(operands[0]), printable(names[i])));
    }
  }
  return documents;
}

class Show final : public Tool {
 public:
  Options options() override { return {sources_option(sources_), scratch_option()}; }

  void run(const Arguments& operands) override {
    if (operands.size() < 2) throw UsageError("give an index's OUTPUT folder, and then IDs");
    const std::unique_ptr<compact::Index> index = compact::open_index(operands[0], scratch_);
    const std::vector<compact::DocumentNumber> documents = find_documents(*index, operands);

    // A compressed file can only be read forwards. So documents are read in the input's order, and
    // those that come before their turn wait in the spill.
    std::multimap<compact::DocumentNumber, std::size_t> turns;
    for (const compact::DocumentNumber document : documents) turns.emplace(document, turns.size());
    std::optional<Spill> spill;
    std::map<std::size_t, std::unique_ptr<Stream>> waiting;
    std::size_t next = 0;

    StandardOutput standard_output;
    TextBuffer out(standard_output);
    search::Texts texts(*index, sources_);
    std::uint64_t unread = 0;
    for (const auto& [document, turn] : turns) {
      std::unique_ptr<Stream> text;
      try {
        text = texts.open(document).text;
      } catch (const Error& error) {
        tell_user(error.what());
        ++unread;
      }
      if (text && turn != next) {
        if (!spill) spill.emplace(scratch_);
        text = spill->keep([&](TextBuffer& kept) { print_document(*text, kept); });
      }
      waiting[turn] = std::move(text);
      while (const auto due = waiting.extract(next)) {
        if (due.mapped()) print_document(*due.mapped(), out);
        ++next;
      }
    }
    out.flush();
    standard_output.finish();
    if (unread > 0) fail_for_texts(unread);
    if (documents.size() < operands.size() - 1) throw Error("");
  }

 private:
  std::string sources_;
};

}  // namespace

std::unique_ptr<Tool> make_show() { return std::make_unique<Show>(); }

}  // namespace mrmpi
