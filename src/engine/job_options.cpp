#include "engine/job_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/number.hpp"
#include "base/valued_option.hpp"
#include "cluster/launch.hpp"
#include "mrmpi/detail/error.hpp"
#include "result/hdf5.hpp"

namespace mrmpi {

namespace {

std::uint32_t parse_reducers(const std::string& text) {
  const auto count = parse_number<std::uint32_t>(text);
  if (!count || *count > Partitions::kMostParts) {
    throw UsageError(fmt::format("--reducers takes a number from 0 to {}, not \"{}\"",
                                 Partitions::kMostParts, printable(text)));
  }
  return *count;
}

std::uint64_t parse_memory(const std::string& text) {
  const std::optional<std::uint64_t> bytes = parse_size(text);
  if (!bytes || *bytes < kLeastMemory) {
    throw UsageError(
        fmt::format("--memory takes a size of at least {}, such as 512M or 2G, not \"{}\"",
                    format_memory_option(kLeastMemory), printable(text)));
  }
  return *bytes;
}

void check_hdf5(const Config& config) {
  hdf5();
  if (config.compression != Codec::none) {
    throw UsageError("--compress is for text parts; leave out either it or --format hdf5");
  }
  if (config.reducers == 0) {
    throw UsageError(
        "--reducers 0 writes map output as text; leave out either it or --format hdf5");
  }
}

}  // namespace

Options JobOptions::options() {
  InputOptions& input = config_.input;
  return {
      valued("--exclude", "GLOB", &input.exclude,
             "Leave out the files that match; can be repeated"),
      {"--hidden", &input.hidden, "Also read names that start with . or _"},
      valued("--encoding", "NAME", &input.encoding, "The text's encoding, if it isn't UTF-8"),
      valued("--max-skipped", "PERCENT", &config_.max_skipped_percent,
             "Fail if more lines than this can't be read"),
      valued("--reducers", "N", &reducers_, "How many parts; 0 for map only (default: the ranks)"),
      {"--format", &format_, "Lines of text, or typed arrays", {"text", "hdf5"}},
      {"--compress", &compress_, "Compress the parts", {"gzip", "zstd", "bzip2", "deflate"}},
      {"--overwrite", &config_.overwrite, "Replace an earlier result in OUTPUT"},
      valued("--memory", "SIZE", &memory_, "For each rank (default: a share of what is allowed)"),
      valued("--scratch", "DIR", &scratch_, "Where to spill (default: in OUTPUT)"),
      {"--checkpoint", &config_.checkpoint, "Keep finished work, so that a stopped job continues"},
      {"--quiet", &config_.quiet, "Show no progress or summary"},
  };
}

Config JobOptions::config(Arguments operands) const {
  if (operands.size() < 2 || std::ranges::count(operands, "") > 0) {
    throw UsageError("give at least one INPUT, and then OUTPUT; see --help");
  }
  if (!(config_.max_skipped_percent >= 0 && config_.max_skipped_percent <= 100)) {
    throw UsageError("--max-skipped takes a percentage from 0 to 100");
  }
  Config config = config_;
  config.output = operands.back();
  operands.pop_back();
  config.input.paths = std::move(operands);
  config.scratch = scratch_;
  for (const std::string& text : reducers_) config.reducers = parse_reducers(text);
  for (const std::string& text : memory_) config.memory_bytes = parse_memory(text);
  for (const auto& [name, codec] :
       {std::pair("gzip", Codec::gzip), std::pair("zstd", Codec::zstd),
        std::pair("bzip2", Codec::bzip2), std::pair("deflate", Codec::zlib)}) {
    if (compress_ == name) config.compression = codec;
  }
  config.hdf5 = format_ == "hdf5";
  if (config.hdf5) check_hdf5(config);
  return config;
}

}  // namespace mrmpi
