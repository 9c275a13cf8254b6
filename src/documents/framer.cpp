#include "documents/framer.hpp"

#include "documents/json.hpp"
#include "documents/table.hpp"
#include "documents/trec.hpp"
#include "documents/wet.hpp"
#include "files/format.hpp"

namespace mrmpi {

std::size_t Framer::cut(PaddedView text, bool is_last, std::uint64_t stop,
                        std::vector<PaddedView>& records) {
  text_ = text;
  is_last_ = is_last;
  found_ = {};
  scanned_ = 0;
  std::size_t at = 0;
  while (at < std::min(text.size(), stop)) {
    // Files that have been joined may each start with a BOM.
    const bool may_be_bom = text[at] == kUtf8Bom[0];
    if (may_be_bom && lacks(at, kUtf8Bom.size())) break;
    const Frame frame = may_be_bom && text.substr(at).starts_with(kUtf8Bom)
                            ? gap(at + kUtf8Bom.size())
                            : frame_at(at);
    if (frame.end == kNone) break;
    if (frame.is_record) records.emplace_back(text.data() + at, frame.end - at);
    at = frame.end;
  }
  return at;
}

std::unique_ptr<Framer> make_framer(FileForm form, PaddedView header,
                                    std::span<const std::string> headings) {
  if (form == FileForm::table) return Table(header, headings).framer();
  if (form == FileForm::json) return json_framer();
  return form == FileForm::trec ? trec_framer() : wet_framer();
}

}  // namespace mrmpi
