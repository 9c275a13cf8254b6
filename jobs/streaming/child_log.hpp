#pragma once

#include <set>
#include <string>
#include <string_view>

#include "mrmpi/context.hpp"

namespace mrmpi::streaming {

struct LogRules {
  /// What counter and status lines start with.
  std::string reporter_prefix;
  /// Other lines, and status lines, go on to our stderr.
  bool verbose = false;
  /// The counters that all of this rank's commands have reported, whose number is limited.
  mutable std::set<std::string> counter_names{};
};

/// Reads a child's stderr in bounded memory. It adds reported counters to the job's, and keeps the
/// last status and the last lines for a message.
class ChildLog {
 public:
  ChildLog(const LogRules& rules, const Context& context) : rules_(rules), context_(context) {}

  void add(std::string_view bytes);
  /// Call it after the last add(), in case the last line has no end.
  void finish();
  /// The status and the last lines, to follow the first line of a message.
  [[nodiscard]] std::string describe() const;

 private:
  void end_line();
  /// Adds to a counter and returns true, if `update` is GROUP,NAME,AMOUNT.
  bool count(std::string_view update);

  const LogRules& rules_;
  Context context_;
  std::string line_;
  std::string status_;
  std::string tail_;
};

}  // namespace mrmpi::streaming
