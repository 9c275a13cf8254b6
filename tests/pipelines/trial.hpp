#pragma once

// What the tests that run pipelines inside an MPI program share.

#include <fmt/format.h>

#include "cluster/launch.hpp"
#include "engine/flow.hpp"
#include "support/catch.hpp"
#include "support/jobs.hpp"
#include "support/world.hpp"

namespace mrmpi::test {

using Rows = std::vector<std::pair<std::string, std::string>>;

/// Runs a pipeline on all ranks, over files of these texts.
class Trial : Pipeline {
 public:
  explicit Trial(const std::vector<std::string>& texts) {
    if (world().is_root()) dir_.emplace();
    const std::string root = world().broadcast(dir_ ? dir_->path() : "");
    for (const std::string& text : texts) {
      const std::string name = std::to_string(config.input.paths.size());
      if (dir_) dir_->write(name, text);
      config.input.paths.push_back(fmt::format("{}/{}", root, name));
    }
    config.output = root + "/out";
    config.memory_bytes = kLeastMemory;
    config.reducers = 3;
    config.quiet = config.overwrite = true;
  }

  Report operator()(std::function<void(Flow&)> steps) {
    steps_ = std::move(steps);
    return run_pipeline(world(), *this, config, {}, {});
  }
  /// Collective.
  [[nodiscard]] std::vector<std::string> parts(const std::string& name = "") const {
    return world().from_root([&] { return read_parts(config.output / name); });
  }
  [[nodiscard]] std::string text(const std::string& name = "") const {
    std::string all;
    for (const std::string& part : parts(name)) all += part;
    return all;
  }

  Config config;

 private:
  void run(Flow& flow) const override { steps_(flow); }

  std::optional<TempDir> dir_;
  std::function<void(Flow&)> steps_;
};

inline std::string as_lines(const Rows& rows) {
  std::string text;
  for (const auto& [key, value] : rows) text += fmt::format("{}\t{}\n", key, value);
  return text;
}

struct ByKey : Job<std::string, std::string> {
  void map(const Record& line, Emitter& out) override {
    std::string_view key;
    std::string_view value;
    line.parse('\t', key, value) ? out.emit(key, value) : out.skip(line);
  }
};

}  // namespace mrmpi::test
