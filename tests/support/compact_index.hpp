#pragma once

#include "index/compact_job.hpp"

namespace mrmpi::test {

/// `index`, with shelves, stripes and splits so small that little input has many.
struct SmallScaleIndex : CompactJob {
  SmallScaleIndex() {
    layout_.shelf_bits = 9;
    stripe_bytes_ = 20'000;
  }

  void configure(Setup& setup) override {
    CompactJob::configure(setup);
    setup.split_bytes = 700;
  }
};

}  // namespace mrmpi::test
