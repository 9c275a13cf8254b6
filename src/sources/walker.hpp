#pragma once

#include <sys/stat.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "files/entry.hpp"
#include "files/examiner.hpp"
#include "files/opener.hpp"
#include "sources/selection.hpp"

namespace mrmpi {

/// Does one rank's share of listing. visit() takes a name that any rank has found, and lists it if
/// it is a folder or an archive, or examines it if it is a document.
class Walker {
 public:
  /// Receives what visit() finds: examined documents, and names that need a visit of their own.
  using Report = std::function<void(const Entry& entry, std::string_view name)>;

  /// `options.encoding` has been through checked_encoding().
  Walker(const InputOptions& options, const std::string& root, const StandIns& stand_ins,
         NameFilter& filter, ReadContext& context, Report report);

  void visit(const Entry& entry, std::string_view name);

 private:
  void visit_unknown(Finding finding, std::string_view name, const std::string& path);
  void visit_folder(std::string_view name, const std::string& path);
  void visit_file(const Entry& found, std::string_view name, const std::string& path);
  void report_members(const Members& members, std::string_view name, const std::string& path);

  const StandIns& stand_ins_;
  NameFilter& filter_;
  ReadContext& context_;
  Report report_;
  Examiner examiner_;
  Opener opener_;
  std::optional<struct stat> output_;
  bool reads_subfolders_;
  /// How often each link to a folder has been followed, by device and inode.
  std::map<std::pair<dev_t, ino_t>, unsigned> followed_links_;
};

}  // namespace mrmpi
