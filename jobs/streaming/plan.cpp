#include "streaming/plan.hpp"

#include <fmt/format.h>
#include <strings.h>

#include "mrmpi/detail/units.hpp"
#include "streaming/environment.hpp"

namespace mrmpi::streaming {

namespace {

using Kind = Role::Kind;

[[noreturn]] void refuse(std::string_view what, std::string_view choices, std::string_view given) {
  throw UsageError(fmt::format("{} takes {}, not {}", what, choices, printable(given)));
}

std::string search_path(const Variables& environment) {
  const auto path = environment.find("PATH");
  return path != environment.end() ? path->second : "/usr/bin:/bin";
}

/// Makes the Role for `name`, the value of -mapper, -combiner or -reducer. `phase` is "map" or
/// "reduce", as in the properties' names.
Role cast(std::string_view role_name, const std::string& name, std::string_view phase,
          Properties& properties, TaskFiles& files) {
  const auto named = [&](std::string_view before, std::string_view after) {
    return fmt::format("{}.{}.{}", before, phase, after);
  };
  const auto is_key_only = [&](std::string_view pipe) {
    const std::string form = properties.text(named("stream", pipe), "text");
    if (strcasecmp(form.c_str(), "keyonlytext") == 0) return true;
    if (strcasecmp(form.c_str(), "text") == 0) return false;
    refuse("-io, like " + named("stream", pipe) + ",", "text or keyonlytext", form);
  };
  Role role;
  role.protocol.input_separator = properties.separator(named("stream", "input.field.separator"));
  role.protocol.output = {properties.separator(named("stream", "output.field.separator")),
                          properties.number(named("stream.num", "output.key.fields"), 1, 1)};
  role.protocol.sends_values = !is_key_only("input");
  if (!role.protocol.sends_values) role.protocol.input_separator.clear();
  if (is_key_only("output")) role.protocol.output.separator = KeyEnd::kNever;

  const bool is_map = phase == "map";
  if (name.empty() || names_class(name, is_map ? "IdentityMapper" : "IdentityReducer")) return role;
  if (names_class(name, "FieldSelectionMapReduce")) {
    role.kind = Kind::fields;
    role.fields = FieldSelection::parse(
        properties.text(named("mapreduce.fieldsel", "output.key.value.fields.spec")),
        properties.separator("mapreduce.fieldsel.data.field.separator"));
  } else if (role_name == "reducer" && strcasecmp(name.c_str(), "aggregate") == 0) {
    role.kind = Kind::aggregate;
  } else {
    role.kind = Kind::command;
    role.command = files.find_command(role_name, name);
  }
  return role;
}

}  // namespace

Plan::Plan(Flags& flags, bool has_no_reduce)
    : map_only(has_no_reduce),
      environment(job_environment(flags)),
      files(search_path(environment)),
      input(InputFormat::from(flags)) {
  Properties& properties = flags.properties;
  children.log = {properties.text("stream.stderr.reporter.prefix", "reporter:"), flags.verbose};
  children.status_matters = properties.is_true("stream.non.zero.exit.is.failure", true);
  children.timeout = std::chrono::milliseconds(
      std::min<std::uint64_t>(properties.number("mapreduce.task.timeout", 600'000), 1ULL << 40U));
  ship_files(flags);
  cast_roles(flags);
  choose_order(flags);
  choose_output(flags);

  ignored = flags.ignored;
  for (const std::string& name : properties.ignored()) ignored.push_back(name);
}

void Plan::ship_files(Flags& flags) {
  const auto ship_lists = [&](Strings lists, std::string_view property, bool are_archives) {
    lists.push_back(flags.properties.text(property));
    for (const std::string& list : lists) {
      for (const std::string& uri : split_at(list, ",")) files.ship(uri, are_archives);
    }
  };
  for (const std::string& uri : flags.single_files) files.ship(uri, false);
  ship_lists(flags.file_lists, "mapreduce.job.cache.files", false);
  ship_lists(flags.archive_lists, "mapreduce.job.cache.archives", true);
}

void Plan::cast_roles(Flags& flags) {
  Properties& properties = flags.properties;
  if (flags.reducer == "NONE" && !map_only)
    throw UsageError("give -reducer NONE or --reducers, not both");
  mapper = cast("mapper", flags.mapper, "map", properties, files);
  reducer = cast("reducer", map_only ? "" : flags.reducer, "reduce", properties, files);
  const bool combines = !map_only && reducer.kind != Kind::aggregate;
  combiner = cast("combiner", combines ? flags.combiner : "", "reduce", properties, files);

  for (auto [role, phase] : {std::pair(&mapper, "map"), std::pair(&reducer, "reduce")}) {
    const std::uint64_t attempts =
        properties.number(fmt::format("mapreduce.{}.maxattempts", phase), 4, 1);
    const bool runs_command =
        role->kind == Kind::command || (role == &mapper && combiner.kind == Kind::command);
    role->attempts =
        runs_command ? static_cast<unsigned>(std::min<std::uint64_t>(attempts, INT32_MAX)) : 1;
  }

  const bool is_text = input.is_default;
  mapper.protocol.sends_keys =
      !properties.is_true("stream.map.input.ignoreKey", is_text) || !mapper.protocol.sends_values;
  mapper.fields.reads_keys = !is_text;
  // Hadoop cuts a combiner's lines as a reducer's, which would shorten a key of several fields.
  if (!properties.find("stream.num.reduce.output.key.fields") &&
      combiner.protocol.output.separator == mapper.protocol.output.separator) {
    combiner.protocol.output.fields = mapper.protocol.output.fields;
  }

  // Hadoop can't give a command the offsets that its identity mapper has as keys. We act as cat.
  const bool has_offsets = mapper.kind == Kind::identity && input.kind == InputFormat::Kind::lines;
  codec.offset_keys = has_offsets && reducer.kind == Kind::identity;
  splits_input_lines = has_offsets && !codec.offset_keys;
}

void Plan::choose_order(Flags& flags) {
  Properties& properties = flags.properties;
  const std::string separator = properties.separator("mapreduce.map.output.key.field.separator");
  const std::string partitioner =
      flags.partitioner.empty() ? properties.text("mapred.partitioner.class", "HashPartitioner")
                                : flags.partitioner;
  if (names_class(partitioner, "KeyFieldBasedPartitioner")) {
    const std::uint64_t fields = properties.number("num.key.fields.for.partition", 0);
    codec.partitioner.emplace(fields > 0
                                  ? fmt::format("-k1,{}", fields)
                                  : properties.text("mapreduce.partition.keypartitioner.options"),
                              separator);
  } else if (names_class(partitioner, "TotalOrderPartitioner")) {
    if (reducer.kind == Kind::aggregate) {
      throw UsageError("aggregate takes no TotalOrderPartitioner; sort its result in a second job");
    }
    codec.total_order = true;
  } else if (!names_class(partitioner, "HashPartitioner")) {
    refuse("-partitioner", "HashPartitioner, KeyFieldBasedPartitioner or TotalOrderPartitioner",
           partitioner);
  }

  constexpr std::string_view kComparator = "mapreduce.job.output.key.comparator.class";
  if (const std::optional<std::string> comparator = properties.find(kComparator)) {
    if (!names_class(*comparator, "KeyFieldBasedComparator")) {
      refuse(kComparator, "KeyFieldBasedComparator", *comparator);
    }
    if (reducer.kind == Kind::aggregate) {
      throw UsageError("aggregate takes no comparator; sort its result in a second job");
    }
    codec.comparator.emplace(properties.text("mapreduce.partition.keycomparator.options"),
                             separator);
  } else if (codec.offset_keys) {
    codec.comparator.emplace("-n", separator);
  }
}

void Plan::choose_output(Flags& flags) {
  for (const char* name : {"mapreduce.map.output.key.class", "mapreduce.map.output.value.class",
                           "mapreduce.job.output.key.class", "mapreduce.job.output.value.class"}) {
    const std::string type = flags.properties.text(name, "Text");
    if (!names_class(type, "Text")) refuse(name, "org.apache.hadoop.io.Text", type);
  }
  drops_output = names_class(flags.output_format, "NullOutputFormat");
  if (!flags.output_format.empty() && !drops_output &&
      !names_class(flags.output_format, "TextOutputFormat")) {
    refuse("-outputformat", "TextOutputFormat or NullOutputFormat", flags.output_format);
  }
  output_separator = flags.properties.separator("mapreduce.output.textoutputformat.separator");
  // Hadoop writes no separator beside a key or value that doesn't exist.
  const Role& last = reducer.kind == Kind::identity ? mapper : reducer;
  if ((last.kind == Kind::command && last.protocol.output.separator == KeyEnd::kNever) ||
      (reducer.kind == Kind::fields &&
       (reducer.fields.key.empty() || reducer.fields.value.empty()))) {
    output_separator.clear();
  }
}

}  // namespace mrmpi::streaming
