#include "streaming/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/valued_option.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi::streaming {

namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, word) > 0;
}

/// "-mapper" for "--mapper", and the present spelling for an old one.
std::string hadoop_spelling(const std::string& word) {
  std::string flag = word.starts_with("--") ? word.substr(1) : word;
  if (flag == "-jobconf") return "-D";
  if (flag == "-cacheFile") return "-files";
  return flag == "-cacheArchive" ? "-archives" : flag;
}

/// Parts "-Dname=value" and "--mapper=cat" into a flag and its value.
std::pair<std::string, std::optional<std::string>> part_flag(const std::string& word) {
  if (word.starts_with("-D") && word.size() > 2) return {"-D", word.substr(2)};
  const std::size_t equals = word.find('=');
  if (equals == std::string::npos) return {hadoop_spelling(word), std::nullopt};
  return {hadoop_spelling(word.substr(0, equals)), word.substr(equals + 1)};
}

std::string as_operand(std::string_view uri) {
  const std::string path = local_path(uri);
  return path.starts_with('-') && path.size() > 1 ? "./" + path : path;
}

/// Commas part the paths of one -input, except in a glob's braces or an existing name.
void add_inputs(Strings& operands, std::string list) {
  std::error_code unknown;
  if (!std::filesystem::exists(list, unknown)) {
    int depth = 0;
    for (char& byte : list) {
      depth += static_cast<int>(byte == '{') - static_cast<int>(byte == '}');
      if (byte == ',' && depth == 0) byte = '\0';
    }
  }
  for (const std::string& uri : split_at(list, {"\0", 1})) operands.push_back(as_operand(uri));
}

Strings engine_options(Flags& flags) {
  Strings options;
  std::string reducers = flags.properties.text("mapreduce.job.reduces");
  if (!flags.reduce_tasks.empty()) reducers = flags.reduce_tasks;
  if (flags.reducer == "NONE") reducers = "0";
  if (!reducers.empty()) options = {"--reducers", reducers};

  if (flags.properties.is_true("mapreduce.output.fileoutputformat.compress", false)) {
    const std::string codec =
        flags.properties.text("mapreduce.output.fileoutputformat.compress.codec", "DefaultCodec");
    static constexpr auto kCodecs =
        std::to_array<std::pair<const char*, const char*>>({{"DefaultCodec", "deflate"},
                                                            {"DeflateCodec", "deflate"},
                                                            {"GzipCodec", "gzip"},
                                                            {"BZip2Codec", "bzip2"},
                                                            {"ZStandardCodec", "zstd"}});
    const auto* known = std::ranges::find_if(
        kCodecs, [&](const auto& each) { return names_class(codec, each.first); });
    if (known == kCodecs.end()) {
      throw UsageError(
          fmt::format("parts can't be written with {}; use DefaultCodec, GzipCodec, BZip2Codec or "
                      "ZStandardCodec",
                      printable(codec)));
    }
    options.insert(options.end(), {"--compress", known->second});
  }
  return options;
}

}  // namespace

bool names_class(std::string_view name, std::string_view simple) {
  return name == simple ||
         (name.starts_with("org.apache.hadoop.") && name.substr(name.rfind('.') + 1) == simple);
}

Options Flags::options() {
  return {
      valued("--input", "PATH,...", &inputs, "An INPUT; can be repeated"),
      valued("--output", "DIR", &output, "OUTPUT"),
      valued("--mapper", "COMMAND", &mapper, "Reads lines, and writes key<TAB>value; has no shell"),
      valued("--combiner", "COMMAND", &combiner, "Condenses a mapper's sorted output"),
      valued("--reducer", "COMMAND", &reducer,
             "Reads a part's sorted lines; or NONE, or aggregate"),
      valued("--numReduceTasks", "N", &reduce_tasks, "The same as --reducers"),
      valued("--partitioner", "CLASS", &partitioner,
             "HashPartitioner, or KeyFieldBased- or TotalOrderPartitioner"),
      valued("--inputformat", "CLASS", &input_format,
             "TextInputFormat, or KeyValueText-, NLine- or CombineTextInputFormat"),
      valued("--inputreader", "SPEC", &input_reader, "StreamXmlRecord,begin=TEXT,end=TEXT"),
      valued("--outputformat", "CLASS", &output_format, "TextOutputFormat or NullOutputFormat"),
      valued("--file", "FILE", &single_files, "Put it in the commands' working folder"),
      valued("--files", "FILE[#NAME],...", &file_lists, "The same, for several"),
      valued("--archives", "FILE[#NAME],...", &archive_lists, "The same, unpacked"),
      valued("--cmdenv", "NAME=VALUE", &environment, "Set a variable for the commands"),
      valued("-D", "NAME=VALUE", &definitions, "Set a Hadoop property, or one of your own"),
      {.name = "--verbose",
       .target = &verbose,
       .help = "Pass on what the commands write to stderr",
       .affects_result = false},
  };
}

Strings Flags::take_from(const Strings& arguments) {
  const Options known = options();
  const bool has_operands = std::ranges::count(arguments, "-output", hadoop_spelling) == 0;
  Strings rest;
  auto at = arguments.begin();
  while (at != arguments.end() && *at != "--") {
    const std::string& word = *at++;
    auto parted = part_flag(word);
    const std::string& flag = parted.first;
    const auto value = [&] {
      if (parted.second) return *parted.second;
      if (at == arguments.end()) throw UsageError(fmt::format("{} needs a value", flag));
      return *at++;
    };
    const auto option = std::ranges::find(
        known, flag, [](const Option& each) { return hadoop_spelling(each.name); });

    if (is_one_of(flag, {"-help", "-info"})) return {"--help"};
    if (flag == "-verbose") {
      verbose = parse_switch(flag, parted.second.value_or("true"));
    } else if (flag == "-lazyOutput") {
      ignored.push_back(flag);
    } else if (is_one_of(flag, {"-fs", "-jt", "-libjars", "-mapdebug", "-reducedebug"})) {
      value();
      ignored.push_back(flag);
    } else if (flag == "-conf") {
      throw UsageError("-conf isn't supported; give the file's properties with -D");
    } else if (flag == "-io") {
      const std::string form = value();
      for (const char* pipe : {"map.input", "map.output", "reduce.input", "reduce.output"}) {
        definitions.push_back(fmt::format("stream.{}={}", pipe, form));
      }
    } else if (option == known.end()) {
      rest.push_back(word);
    } else if (auto* const* text = std::get_if<std::string*>(&option->target)) {
      **text = value();
    } else {
      Strings& list = *std::get<Strings*>(option->target);
      list.push_back(value());
      while (!has_operands && at != arguments.end() && !at->starts_with('-')) list.push_back(*at++);
    }
  }
  if (!inputs.empty() && output.empty()) throw UsageError("-input needs -output; see --help");

  properties = Properties(definitions);
  // A checkpoint is known by the definitions, and these don't change what has been saved.
  std::erase_if(definitions, [](const std::string& definition) {
    const std::string name = definition.substr(0, definition.find('='));
    return name.starts_with("mapred") &&
           (name.ends_with("attempts") || name.ends_with("task.timeout"));
  });
  Strings translated = engine_options(*this);
  for (const std::string& list : inputs) add_inputs(translated, list);
  translated.insert(translated.end(), rest.begin(), rest.end());
  translated.insert(translated.end(), at, arguments.end());
  if (!output.empty()) translated.push_back(as_operand(output));
  return translated;
}

}  // namespace mrmpi::streaming
