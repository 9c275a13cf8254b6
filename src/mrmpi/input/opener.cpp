#include "mrmpi/input/opener.hpp"

#include <utility>

#include "mrmpi/base/file.hpp"

namespace mrmpi {

Opener::Opener(std::string root, std::string encoding, ReadContext& context)
    : root_(std::move(root)), encoding_(std::move(encoding)), context_(context) {}

std::unique_ptr<Stream> Opener::open_text(const Entry& entry, std::string_view name) {
  return read_range(std::make_shared<File>(File::open(path_of(name))), 0, entry.size, context_);
}

std::string Opener::path_of(std::string_view name) const {
  std::string path = root_;
  if (!name.empty() && !path.ends_with('/')) path += '/';
  return path.append(name);
}

}  // namespace mrmpi
