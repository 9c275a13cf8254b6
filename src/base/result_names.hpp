#pragma once

// What a result's folder holds beside its parts.

namespace mrmpi {

inline constexpr const char* kSuccessFile = "_SUCCESS";
inline constexpr const char* kMetaFolder = "_meta";
/// The work of a job that hasn't finished.
inline constexpr const char* kTemporaryFolder = "_temporary";

}  // namespace mrmpi
