// Any bytes under any name are read or refused with an Error: no crash and no hang.

#include <fuzzer/FuzzedDataProvider.h>

#include "input/packing.hpp"
#include "input/reading.hpp"
#include "support/temp_dir.hpp"

namespace mrmpi::test {
namespace {

/// Members whose names and links are short enough to meet each other often.
std::vector<Packed> any_members(FuzzedDataProvider& data) {
  const auto any_path = [&] {
    std::string path;
    for (int parts = data.ConsumeIntegralInRange(1, 4); parts > 0; --parts) {
      path += data.PickValueInArray({"a", "b", "a/", "b/", "../", "./", "/", "_", ".gz"});
    }
    return path;
  };
  std::vector<Packed> members;
  for (int count = data.ConsumeIntegralInRange(0, 6); count > 0; --count) {
    members.push_back(
        {any_path(), any_path(), Packed::Type{data.ConsumeIntegralInRange<std::uint8_t>(0, 3)}});
  }
  return members;
}

/// Starts from a sound file, since random bytes seldom get past a signature or checksum.
std::string any_file(const std::string& extension, FuzzedDataProvider& data) {
  std::string bytes;
  if (extension == "zip") {
    std::vector<Packed> members = any_members(data);
    std::erase_if(members, [](const Packed& m) { return m.type == Packed::Type::hard_link; });
    bytes = write_archive(members, "zip", nullptr, data.ConsumeBool() ? "zip64" : nullptr);
  } else if (extension.starts_with("tar")) {
    bytes = archived(any_members(data), extension);
  } else {
    bytes = data.ConsumeRandomLengthString();
    if (extension == "Z") bytes = write_archive({{"text", bytes}}, "raw", "compress");
    if (extension != "txt" && extension != "Z") bytes = compressed(bytes, extension);
  }
  while (data.remaining_bytes() > 0) {
    const auto at = data.ConsumeIntegralInRange<std::size_t>(0, bytes.size());
    const auto count = data.ConsumeIntegral<std::uint8_t>();
    bytes.replace(at, count, data.ConsumeRandomLengthString(16));
  }
  return bytes;
}

void read_any_file(FuzzedDataProvider data) {
  static const TempDir dir;
  const std::string extension =
      data.PickValueInArray({"txt", "gz", "bz2", "xz", "zst", "Z", "tar", "tar.gz", "zip"});
  const char* encoding = data.PickValueInArray({"", "", "GB18030", "ISO-2022-JP", "UTF-16"});
  InputOptions options = inputs({dir.write("f." + extension, any_file(extension, data))});
  options.encoding = encoding;
  try {
    read_texts(options);
  } catch (const Error& error) {
    if (std::string_view(error.what()).find("/f.") == std::string_view::npos) throw;
  }
}

}  // namespace
}  // namespace mrmpi::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  mrmpi::test::read_any_file({data, size});
  return 0;
}
