#pragma once

#include <string_view>

namespace mrmpi {

/// Where a stream of bytes goes.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  virtual void write(std::string_view bytes) = 0;
  /// Completes the stream and makes it durable. Call it once.
  virtual void finish() = 0;
};

}  // namespace mrmpi
