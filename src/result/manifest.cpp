#include "result/manifest.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/utf8.hpp"
#include "mrmpi/detail/error.hpp"

namespace mrmpi {

namespace {

using Json = nlohmann::json;

/// JSON strings hold only Unicode, so any other bytes are an array of numbers.
Json from_bytes(const std::string& bytes) {
  return is_clean_utf8(bytes) ? Json(bytes)
                              : Json(std::vector<std::uint8_t>(bytes.begin(), bytes.end()));
}

std::string to_bytes(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  const auto bytes = json.get<std::vector<std::uint8_t>>();
  return {bytes.begin(), bytes.end()};
}

/// Counters may be negative.
Json signed_counters(const Counters& counters) {
  return std::map<std::string, std::int64_t>(counters.begin(), counters.end());
}

std::string text_of(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

void write_manifest(const std::filesystem::path& result, const Manifest& manifest) {
  Json json = {{"format_version", Manifest::kFormatVersion},
               {"job", manifest.job},
               {"parts", manifest.parts},
               {"files", manifest.files},
               {"checksums", manifest.checksums},
               {"properties", Json::object()}};
  Counters all;
  for (const auto& [name, counters] : manifest.steps) {
    json["steps"].push_back({{"name", name}, {"counters", signed_counters(counters)}});
    add_counters(all, counters);
  }
  json["counters"] = signed_counters(all);
  for (const auto& [name, value] : manifest.properties)
    json["properties"][name] = from_bytes(value);
  // The checksum must be of the text as a reader will parse it, in which any bytes that aren't
  // UTF-8 have been replaced.
  json = Json::parse(text_of(std::exchange(json, {})));
  json["checksum"] = checksum(text_of(json));
  write_file(result / Manifest::kName, text_of(json));
}

Manifest read_manifest(const std::filesystem::path& result) {
  const std::string path = result / Manifest::kName;
  try {
    Json json = Json::parse(read_file(path));
    const auto version = json.at("format_version").get<std::uint64_t>();
    if (version != 1 || json.contains("checksum")) {
      const Json stated = json.at("checksum");
      json.erase("checksum");
      if (stated != checksum(text_of(json))) fail_damaged_result(path, "its checksum is wrong");
    } else {
      json["checksums"] = Json::object();
      json["steps"] = {{{"name", json.at("job")}, {"counters", json.at("counters")}}};
    }
    if (version > Manifest::kFormatVersion) fail_later_version(path);
    Manifest manifest;
    json.at("job").get_to(manifest.job);
    json.at("parts").get_to(manifest.parts);
    json.at("files").get_to(manifest.files);
    json.at("checksums").get_to(manifest.checksums);
    for (const Json& step : json.at("steps")) {
      manifest.steps.emplace_back(step.at("name"), step.at("counters"));
    }
    for (const auto& [name, value] : json.at("properties").items()) {
      manifest.properties[name] = to_bytes(value);
    }
    return manifest;
  } catch (const Json::exception&) {
    fail_damaged_result(path, "it isn't the JSON that a job writes");
  }
}

void fail_damaged_result(std::string_view path, std::string_view fault) {
  const bool is_derived =
      std::ranges::any_of(kDerivedFiles, [&](auto name) { return path.ends_with(name); });
  throw Error(fmt::format("{} is damaged ({}); {}", printable(path), fault,
                          is_derived ? "delete it, and it is made again" : kResultCure));
}

void fail_later_version(std::string_view path) {
  throw Error(fmt::format("{} is from a later mrmpi; upgrade to read it", printable(path)));
}

}  // namespace mrmpi
