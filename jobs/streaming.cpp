#include <mrmpi/streaming/streaming_job.hpp>

MRMPI_JOB("streaming", "Run a Hadoop Streaming job; Hadoop's flags take one dash or two",
          mrmpi::streaming::StreamingJob);
