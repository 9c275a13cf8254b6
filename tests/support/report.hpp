#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace mrmpi::test {

/// A counter from a result's report.json.
std::uint64_t counter(const std::filesystem::path& output, const std::string& name);

/// The largest value that any rank has there for `field`.
std::uint64_t most_per_rank(const std::filesystem::path& output, const std::string& field);

/// How often `part` stands in `text`.
std::size_t occurrences(std::string_view text, std::string_view part);

}  // namespace mrmpi::test
