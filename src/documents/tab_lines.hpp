#pragma once

// Documents that are lines `id<TAB>text`, without quoting.

#include <span>

#include "documents/parser.hpp"

namespace mrmpi {

std::unique_ptr<DocumentParser> tab_line_parser(const DocumentRules& rules);

/// FileForm::tab_lines, unless lone CRs end the lines that `head` shows.
FileForm form_of_tab_lines(std::string_view head);

/// Undoes the cuts that a LineSplitter has made at CRs inside a document.
class TabLineJoiner {
 public:
  /// `lines` are all those of one text. Valid until the next call.
  std::span<const PaddedView> join(std::span<const PaddedView> lines);

 private:
  std::vector<PaddedView> joined_;
};

}  // namespace mrmpi
