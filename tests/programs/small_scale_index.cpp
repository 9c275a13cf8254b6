#include "../support/compact_index.hpp"

MRMPI_JOB("small-scale-index", "The compact index in miniature", mrmpi::test::SmallScaleIndex);
