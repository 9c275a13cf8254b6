#pragma once

#include "core/sink.hpp"
#include "sinks/chunk_writer.hpp"

namespace mrmpi {

/// Keeps a step's rows as typed pairs, in Chunks.
class PairSink final : public Sink {
 public:
  PairSink(KeptWriter::Add add, KeepingPlace place) : add_(add), place_(std::move(place)) {}

  [[nodiscard]] Slicing finest_slicing() const override { return Slicing::between_keys; }
  std::unique_ptr<SliceWriter> open(WrittenSlice& slice) override;

 private:
  KeptWriter::Add add_;
  KeepingPlace place_;
};

}  // namespace mrmpi
