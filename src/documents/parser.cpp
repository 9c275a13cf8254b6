#include "documents/parser.hpp"

#include "documents/json.hpp"
#include "documents/parquet.hpp"
#include "documents/tab_lines.hpp"
#include "documents/table_parser.hpp"
#include "documents/trec.hpp"
#include "documents/wet.hpp"

namespace mrmpi {

const Document& DocumentParser::parse(PaddedView record, std::uint64_t offset) {
  document_.id = {};
  document_.fields.clear();
  document_.fault.clear();
  document_.warning = {};
  document_.place = offset;
  read(record, document_);
  return document_;
}

std::unique_ptr<DocumentParser> make_parser(FileForm form, PaddedView header,
                                            const DocumentRules& rules) {
  switch (form) {
    case FileForm::text:
    case FileForm::binary:
      return rules.documents == "jsonl" ? json_parser(rules) : tab_line_parser(rules);
    case FileForm::tab_lines:
      return tab_line_parser(rules);
    case FileForm::table:
      return table_parser(header, rules);
    case FileForm::json_lines:
    case FileForm::json:
      return json_parser(rules);
    case FileForm::trec:
      return trec_parser(rules);
    case FileForm::wet:
      return wet_parser(rules);
    case FileForm::parquet:
      break;
  }
  return parquet_parser(header, rules);
}

}  // namespace mrmpi
