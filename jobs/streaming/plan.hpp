#pragma once

#include "streaming/command_step.hpp"
#include "streaming/field_selection.hpp"
#include "streaming/input_format.hpp"
#include "streaming/pair_codec.hpp"
#include "streaming/task_files.hpp"

namespace mrmpi::streaming {

/// A job's mapper, combiner or reducer: a command, or one of Hadoop's classes that we imitate.
struct Role {
  enum class Kind : std::uint8_t { identity, command, fields, aggregate };

  Kind kind = Kind::identity;
  Executable command;
  Protocol protocol;
  FieldSelection fields;
  /// How often its task is tried.
  unsigned attempts = 1;
};

/// A job, as its flags and properties describe it.
struct Plan {
  /// Throws if anything is asked for that we can't do as Hadoop would.
  Plan(Flags& flags, bool has_no_reduce);

  bool map_only;
  Variables environment;
  TaskFiles files;
  InputFormat input;

  /// Whether input lines are cut into key and value, as if the mapper were cat.
  bool splits_input_lines = false;
  Role mapper;
  Role combiner;
  Role reducer;
  PairCodec codec;

  std::string output_separator;
  bool drops_output = false;
  ChildRules children;
  /// The flags and properties that have no effect.
  Strings ignored;

 private:
  void ship_files(Flags& flags);
  void cast_roles(Flags& flags);
  void choose_order(Flags& flags);
  void choose_output(Flags& flags);
};

}  // namespace mrmpi::streaming
