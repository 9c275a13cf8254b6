#pragma once

#include <cstdint>
#include <memory>

#include "mrmpi/base/sink.hpp"

namespace mrmpi {

enum class Compression : std::uint8_t { none, gzip, zstd };

/// A sink that compresses into `sink`, in under 4 MiB of memory. For none it is `sink` itself.
std::unique_ptr<Sink> compress_into(std::unique_ptr<Sink> sink, Compression compression);

}  // namespace mrmpi
