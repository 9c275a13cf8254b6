#include "mrmpi/output/manifest.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "mrmpi/base/error.hpp"
#include "mrmpi/base/file.hpp"
#include "mrmpi/text/utf8.hpp"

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

}  // namespace

void write_manifest(const std::filesystem::path& result, const Manifest& manifest) {
  Json json = {{"format_version", Manifest::kFormatVersion},
               {"job", manifest.job},
               {"parts", manifest.parts},
               {"files", manifest.files},
               {"properties", Json::object()},
               {"counters", manifest.counters}};
  for (const auto& [name, value] : manifest.properties)
    json["properties"][name] = from_bytes(value);
  write_file(result / Manifest::kName, json.dump(1, ' ', false, Json::error_handler_t::replace));
}

Manifest read_manifest(const std::filesystem::path& result) {
  const std::string path = result / Manifest::kName;
  try {
    const Json json = Json::parse(read_file(path));
    if (json.at("format_version").get<std::uint64_t>() > Manifest::kFormatVersion) {
      throw Error(fmt::format("{} is from a later mrmpi; upgrade to read it", printable(path)));
    }
    Manifest manifest;
    json.at("job").get_to(manifest.job);
    json.at("parts").get_to(manifest.parts);
    json.at("files").get_to(manifest.files);
    json.at("counters").get_to(manifest.counters);
    for (const auto& [name, value] : json.at("properties").items()) {
      manifest.properties[name] = to_bytes(value);
    }
    return manifest;
  } catch (const Json::exception&) {
    throw Error(fmt::format("{} is damaged; run the job again with --overwrite", printable(path)));
  }
}

}  // namespace mrmpi
