#include "streaming/tasks.hpp"

#include <unistd.h>

#include "base/file.hpp"
#include "streaming/aggregate.hpp"
#include "streaming/environment.hpp"

namespace mrmpi::streaming {

namespace {

/// Returns a step that calls add(key, value, next) for each pair, and holds nothing back.
template <class Add>
Steps step_of(Add add, Steps next = nullptr) {
  class FunctionStep final : public Step {
   public:
    FunctionStep(Add function, Steps rest) : add_(std::move(function)), next_(std::move(rest)) {}
    void add(PaddedView key, PaddedView value) override { add_(key, value, next_.get()); }
    [[gnu::flatten]] void add_keys(std::span<const PaddedView> keys) override {
      for (const PaddedView key : keys) add_(key, {}, next_.get());
    }
    void finish() override {
      if (next_) next_->finish();
    }

   private:
    Add add_;
    Steps next_;
  };
  return std::make_unique<FunctionStep>(std::move(add), std::move(next));
}

template <class EndLine>
Steps write_lines(const Plan& plan, TextBuffer& text, EndLine end_line) {
  if (plan.drops_output)
    return step_of([](PaddedView /*key*/, PaddedView /*value*/, Step* /*next*/) {});
  return step_of([&text, end_line, separator = PaddedString(plan.output_separator)](
                     PaddedView key, PaddedView value, Step*) {
    text << key << separator.view() << value;
    end_line();
  });
}

Steps emit_pairs(PairCodec& codec, PairEmitter& out) {
  Steps emit =
      step_of([&](PaddedView key, PaddedView value, Step* /*next*/) { out.emit(key, value); });
  if (!codec.comparator) return emit;
  return step_of(
      [&](PaddedView key, PaddedView value, Step* next) {
        const Pair encoded = codec.encode({key, value}, out.parts());
        next->add(encoded.key, encoded.value);
      },
      std::move(emit));
}

/// Makes a side file, or a folder of them, durable and independent of the working folder, whose
/// links and read-only files a command may have moved or copied.
void settle(const std::filesystem::path& path) {  // NOLINT(misc-no-recursion)
  namespace fs = std::filesystem;
  if (fs::is_symlink(path)) {
    std::error_code error;
    const fs::path target = fs::canonical(path, error);
    if (error) fail_on("follow the side file", path.native(), error.value());
    fs::remove(path);
    fs::copy(target, path, fs::copy_options::recursive);
  }
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write, fs::perm_options::add);
  if (fs::is_regular_file(path)) return File::open(path).sync_and_close();
  for (const std::string& name : names_in(path)) settle(path / name);
  sync_folder(path);
}

}  // namespace

Tasks::Tasks(Plan& plan, const Site& site, const Guardian& guardian)
    : plan_(plan), guardian_(guardian), site_(site) {
  if (site.rank == 0) plan.files.copy_shipped(site);
}

void Tasks::begin_attempt(const Context& context, bool is_map, std::uint64_t number) {
  environment_ = plan_.environment;
  side_files_ = site_.side_files / export_task(environment_, is_map, number, context.attempt(),
                                               plan_.map_only ? 0 : context.parts());
  export_property(environment_, "mapreduce.task.output.dir", side_files_);
  working_folder_.reset();
}

Steps Tasks::map(PairEmitter& out) {
  const Split& split = out.split();
  begin_attempt(out, true, split.number);
  // Hadoop's ranges are a byte earlier than ours, since it reads the line that starts at their end.
  const std::uint64_t start = std::max<std::uint64_t>(split.begin, 1) - 1;
  const std::uint64_t end =
      split.end == UINT64_MAX ? std::max(split.file.size, start) : split.end - 1;
  export_property(environment_, "mapreduce.map.input.file",
                  out.files().root() / std::string_view(split.file.name));
  export_property(environment_, "mapreduce.map.input.start", std::to_string(start));
  export_property(environment_, "mapreduce.map.input.length", std::to_string(end - start));
  Steps steps = play(plan_.mapper, out, after_mapper(out));
  if (!plan_.splits_input_lines) return steps;
  return step_of(
      [this](PaddedView /*offset*/, PaddedView line, Step* next) {
        const Pair pair = plan_.mapper.protocol.output.split(line);
        next->add(pair.key, pair.value);
      },
      std::move(steps));
}

Steps Tasks::after_mapper(PairEmitter& out) {
  if (TextBuffer* text = out.map_only_text()) {
    return write_lines(plan_, *text, [text] { *text << '\n'; });
  }
  Steps emit = emit_pairs(plan_.codec, out);
  if (plan_.reducer.kind == Role::Kind::aggregate) return start_aggregates(std::move(emit));
  return emit;
}

Steps Tasks::combine(PairEmitter& out) {
  return play(plan_.combiner, out, emit_pairs(plan_.codec, out));
}

Steps Tasks::reduce(Output& out) {
  begin_attempt(out, false, out.part());
  return play(plan_.reducer, out, write_lines(plan_, out.text(), [&out] { out.end_line(); }));
}

void Tasks::finish() {
  if (!std::exchange(has_run_command_, false) || rmdir(side_files_.c_str()) == 0 || errno == ENOENT)
    return;
  settle(side_files_);
  sync_folder(site_.side_files);
}

Steps Tasks::play(const Role& role, const Context& context, Steps next) {
  if (role.kind == Role::Kind::identity) return next;
  if (role.kind == Role::Kind::fields) return select_fields(role.fields, std::move(next));
  if (role.kind == Role::Kind::aggregate) return finish_aggregates(std::move(next));
  if (!working_folder_) {
    remove_tree(side_files_);
    working_folder_ = plan_.files.make_working_folder(site_, [&] { context.poll(); });
    if (!working_folder_->empty()) environment_["PWD"] = *working_folder_;
  }
  make_folder(side_files_);
  has_run_command_ = true;
  const Launch launch = {guardian_, *working_folder_ / role.command.program, role.command.words,
                         environment_, *working_folder_};
  return std::make_unique<CommandStep>(role.command.title, launch, role.protocol, plan_.children,
                                       context, std::move(next));
}

}  // namespace mrmpi::streaming
