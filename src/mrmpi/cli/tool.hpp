#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "mrmpi/cli/parser.hpp"

namespace mrmpi {

/// A subcommand that reads a result, without MPI.
class Tool {
 public:
  Tool() = default;
  Tool(const Tool&) = delete;
  Tool& operator=(const Tool&) = delete;
  virtual ~Tool() = default;

  /// Bound to the tool's members.
  virtual Options options() { return {}; }
  /// Throws Error.
  virtual void run(const Arguments& operands) = 0;
};

struct ToolEntry {
  std::string name;
  std::string summary;
  /// For the usage line: "OUTPUT QUERY".
  std::string operands;
  std::function<std::unique_ptr<Tool>()> make;
};

/// The tools that every program has. Each adds itself with register_tool.
std::vector<ToolEntry>& tools();

template <class T>
bool register_tool(const char* name, const char* summary, const char* operands) {
  tools().push_back({name, summary, operands, [] { return std::make_unique<T>(); }});
  return true;
}

}  // namespace mrmpi
