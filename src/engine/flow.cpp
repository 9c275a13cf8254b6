#include "engine/flow.hpp"

#include <fmt/ranges.h>

#include "cli/parser.hpp"
#include "cluster/world.hpp"
#include "engine/runner.hpp"
#include "sources/chunk_cursor.hpp"
#include "sources/pair_source.hpp"
#include "sources/selection.hpp"

namespace mrmpi {

namespace {

/// The share of --memory that a SmallTable may take.
constexpr std::uint64_t kTableShare = 8;

StepOutcome& outcome_of(Outcome& outcome) {
  return static_cast<StepOutcome&>(outcome);  // NOLINT(*-static-cast-downcast): run() made it
}

void check_output_name(const std::string& name) {
  const auto is_plain = [](char byte) {
    return (byte > 0 && std::isalnum(byte) != 0) || byte == '-' || byte == '_';
  };
  if (std::ranges::all_of(name, is_plain) && name.size() <= 200 && !name.starts_with('_') &&
      !name.starts_with("part-")) {
    return;
  }
  throw Error(
      fmt::format("\"{}\" can't name an output; use letters, digits, - and _, and start with "
                  "neither _ nor part-",
                  printable(name)));
}

/// A step whose keys are independent, and that doesn't ask for parts, gets a single one. Ranks
/// share it by ranges of keys, so its pairs are in order for a join, whatever the number of ranks.
void keep_in_order(const AnyJob& job, Settings& settings) {
  const auto& declared = job.declaration.functions;
  if (!declared.contains("reduce") && !declared.contains("start_part") &&
      !declared.contains("finish_part")) {
    settings.slicing = Slicing::between_keys;
  }
  if (settings.parts == 0 && settings.slicing != Slicing::whole_parts &&
      !settings.format.partitioner) {
    settings.parts = 1;
  }
  if (!settings.side_table.empty()) throw Error("a job with a side_table must write its rows");
}

/// What a pipeline's run() is given. That code runs outside World::together, so before anything
/// collective the ranks agree that none has failed, and that all ask for the same.
class EngineFlow final : public Flow {
 public:
  EngineFlow(World& world, Runner& runner, const Config& config,
             const std::map<std::string, Arguments>& given)
      : world_(world), runner_(runner), config_(config), given_(given) {}

  void drive(const Pipeline& pipeline) {
    std::exception_ptr own_failure;
    try {
      pipeline.run(*this);
    } catch (...) {
      own_failure = std::current_exception();
    }
    agreed(
        "",
        [&] {
          if (own_failure) std::rethrow_exception(own_failure);
        },
        [] { return 0; });
  }

  std::shared_ptr<Outcome> run(Request request) override {
    AnyJob& job = *request.job;
    const bool writes = request.keep == nullptr;
    std::string wish = job.declaration.name + pack(request.paths) + request.output;
    for (const auto& side : request.sides) wish += pack(outcome_of(*side.first).step);
    Settings settings;
    const auto configure = [&] {
      for (const Option& option : job.options()) {
        if (!given_.contains(option.name)) continue;
        for (const std::string& text : given_.at(option.name)) assign(option, text);
      }
      settings = runner_.configure(job, request.sides.empty(), writes);
      settings.record_cost *= std::max<std::size_t>(request.sides.size(), 1);
      if (!writes) return keep_in_order(job, settings);
      check_output_name(request.output);
      if (!written_.insert(request.output).second) {
        throw Error(
            fmt::format("the pipeline writes OUTPUT/{} twice; give each output a name of its own "
                        "with write_to()",
                        request.output));
      }
    };
    return agreed(wish, configure, [&] {
      StepPlan plan = {.job = job, .settings = settings, .keep = request.keep};
      if (writes) plan.output = request.output;
      if (request.sides.empty()) plan.files = runner_.open_files(job, settings, request.paths);
      plan.open_kept = [&] { return open_pairs(request); };
      return runner_.run_step(std::move(plan));
    });
  }

  std::shared_ptr<void> read_all(Outcome& pairs, std::uint64_t pair_bytes,
                                 const std::function<void(KeptCursor&)>& use) override {
    StepOutcome& outcome = outcome_of(pairs);
    return agreed(
        pack(outcome.step), [] {},
        [&] {
          runner_.keeping().pin(outcome);
          const Kept& rows = runner_.keeping().rows_of(outcome);
          const std::uint64_t bytes = 2 * rows.bytes + outcome.size * pair_bytes;
          if (bytes > runner_.memory_bytes() / kTableShare) {
            throw Error(fmt::format(
                "the {} pairs of step {} are too many for a table on every rank; give --memory {}, "
                "or use a join",
                outcome.size, outcome.step + 1, format_memory_option(kTableShare * bytes)));
          }
          std::set<std::size_t> all;
          while (all.size() < rows.chunks.size()) all.insert(all.size());
          ChunkAccess access(rows);
          access.fetch(world_, all);
          world_.together([&] {
            ChunkCursor cursor(access, bytes, [&] { world_.poll(); });
            cursor.open(0, all.size());
            use(cursor);
          });
          *table_bytes_ += bytes;
          return std::shared_ptr<void>(nullptr,
                                       [held = table_bytes_, bytes](void*) { *held -= bytes; });
        });
  }

 private:
  [[nodiscard]] Arguments paths(const Arguments& names) const override {
    if (!names.empty() && names.size() != config_.input.paths.size()) {
      throw UsageError(
          fmt::format("give {}, and then OUTPUT; each is one file, folder or quoted pattern",
                      fmt::join(names, " ")));
    }
    return config_.input.paths;
  }

  std::unique_ptr<Source> open_pairs(const Request& request) {
    std::vector<PairSource::Side> sides;
    sides.reserve(request.sides.size());
    for (const auto& [outcome, has_numbers] : request.sides) {
      sides.push_back({&runner_.keeping().rows_of(outcome_of(*outcome)), has_numbers});
    }
    auto source = std::make_unique<PairSource>(world_, std::move(sides));
    if (request.sides.size() > 1)
      runner_.recorder().step().counters["join_moved_bytes"] = source->fetched_bytes();
    return source;
  }

  /// Runs `prepare` together, and then the collective `work`. A failure of either ends the command,
  /// even if the pipeline catches it.
  template <class Work>
  std::invoke_result_t<Work> agreed(const std::string& wish, const std::function<void()>& prepare,
                                    Work work) {
    if (failure_) std::rethrow_exception(failure_);
    try {
      world_.together(prepare);
      const std::uint64_t hash = hash_bytes(wish);
      if (world_.max(hash) != ~world_.max(~hash)) {
        throw Error(
            "the ranks ask for different steps; a pipeline's run() must do the same on all");
      }
      runner_.driver_bytes = world_.max(*table_bytes_);
      return work();
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }

  World& world_;
  Runner& runner_;
  const Config& config_;
  const std::map<std::string, Arguments>& given_;
  std::set<std::string> written_;
  /// Of the tables that are held, which may outlive this.
  std::shared_ptr<std::uint64_t> table_bytes_ = std::make_shared<std::uint64_t>(0);
  std::exception_ptr failure_;
};

}  // namespace

Report run_pipeline(World& world, const Pipeline& pipeline, const Config& config, Options own,
                    const std::map<std::string, Arguments>& given) {
  if (config.reducers == 0)
    throw UsageError("this job has several steps, which need their reduce; leave out --reducers 0");
  Runner runner(world, config, std::move(own));
  // A later step's INPUT is listed only when its turn comes.
  world.on_root([&] { check_named_inputs(config.input.paths); });
  return runner.run(true, [&] { EngineFlow(world, runner, config, given).drive(pipeline); });
}

}  // namespace mrmpi
