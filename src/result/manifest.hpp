#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/counters.hpp"
#include "base/result_names.hpp"

namespace mrmpi {

inline constexpr const char* kReportFile = "_meta/report.json";
/// Files that `search` may add to an index. Each is first written with kDraftExtension. The
/// manifest doesn't list them.
inline constexpr const char* kConvertedFile = "_meta/search-postings.idx";
inline constexpr const char* kSpellingsFile = "_meta/search-spellings.idx";
inline constexpr std::array kDerivedFiles = {kConvertedFile, kSpellingsFile};
inline constexpr const char* kDraftExtension = ".draft";

/// _meta/result.json: what a result is and what it consists of.
struct Manifest {
  static constexpr const char* kName = "_meta/result.json";
  static constexpr std::uint64_t kFormatVersion = 2;

  std::string job;
  /// The names of the parts, in order.
  std::vector<std::string> parts;
  /// The size of each of the result's files, by name, apart from this one and _SUCCESS.
  std::map<std::string, std::uint64_t> files;
  /// The checksum() of each text file that the job wrote, as stored. Format 1 has none.
  std::map<std::string, std::uint32_t> checksums;
  /// The job's Settings::properties, and "input_root" and "encoding".
  /// "key_order" is "bytes", "number", "fields", or "parts" if the parts in turn are in order;
  /// "input" says the same after a map-only run. "outputs" names the folders that hold a pipeline's
  /// named outputs, with spaces between.
  std::map<std::string, std::string> properties;
  /// For each step, its class and its own counters over all the runs that made the
  /// result.
  std::vector<std::pair<std::string, Counters>> steps;
};

void write_manifest(const std::filesystem::path& result, const Manifest& manifest);

/// Throws if it is missing, damaged, or from a later version.
Manifest read_manifest(const std::filesystem::path& result);

/// Ends a message about a result that isn't as its job left it.
inline constexpr std::string_view kResultCure =
    "copy the result again, or run the job again with --overwrite";

/// Throws an Error for a file of a result: "PATH is damaged (FAULT); ...".
[[noreturn]] void fail_damaged_result(std::string_view path, std::string_view fault);

/// Throws an Error for a file of a result whose format is newer than this program's.
[[noreturn]] void fail_later_version(std::string_view path);

}  // namespace mrmpi
