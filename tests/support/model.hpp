#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

// The built-in jobs done the slow, plain way, for ASCII case only.

namespace mrmpi::test {

/// Text by file name.
using Corpus = std::map<std::string, std::string>;

/// The parts that `job`, with its default options, should write.
std::vector<std::string> model_parts(std::string_view job, const Corpus& corpus,
                                     std::uint32_t reducers);

std::uint32_t model_partition(std::string_view key, std::uint32_t reducers);

/// About `bytes` of lines "id<TAB>words", with a few very common words and many rare ones.
std::string random_text(std::mt19937& random, std::size_t bytes);

/// A number from 0 to `most`.
inline std::size_t up_to(std::mt19937& random, std::size_t most) { return random() % (most + 1); }

/// Up to `most` of `pieces`, drawn at random and joined.
std::string random_join(std::mt19937& random, const std::vector<std::string>& pieces,
                        std::size_t most);

}  // namespace mrmpi::test
