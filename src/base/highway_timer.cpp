// Before version 1.3, Highway's library calibrates a timer as it loads, which is about a fifth of a
// whole `mrmpi search`. Only its benchmarking tools use the answer, so this stands in for it.

#include <hwy/highway.h>
#include <hwy/nanobenchmark.h>

#include <cstdint>

#if HWY_MAJOR == 1 && HWY_MINOR < 3
// Weak, so that it gives way to a static Highway.
[[gnu::weak]] std::uint64_t hwy::platform::TimerResolution() { return 1; }
#endif
