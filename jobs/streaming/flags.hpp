#pragma once

#include <string>

#include "mrmpi/options.hpp"
#include "streaming/properties.hpp"

namespace mrmpi::streaming {

/// Hadoop Streaming's command line.
struct Flags {
  /// The flags as options, which --help lists and a checkpoint compares. take_from() does the
  /// parsing.
  Options options();
  /// Takes Hadoop's flags, with one dash or two, out of `arguments`. Returns the rest, with what
  /// the engine needs to know in its own spelling.
  Strings take_from(const Strings& arguments);

  Strings inputs;
  std::string output;
  std::string mapper;
  std::string combiner;
  std::string reducer;
  std::string reduce_tasks;
  std::string partitioner;
  std::string input_format;
  std::string input_reader;
  std::string output_format;
  Strings single_files;
  Strings file_lists;
  Strings archive_lists;
  Strings environment;
  Strings definitions;
  bool verbose = false;

  Properties properties;
  /// Flags that were given, and mean nothing here.
  Strings ignored;
};

/// Whether `name` is Hadoop's class `simple`, with or without its package.
bool names_class(std::string_view name, std::string_view simple);

}  // namespace mrmpi::streaming
