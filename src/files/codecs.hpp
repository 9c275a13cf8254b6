#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "files/format.hpp"

namespace mrmpi {

/// The compression libraries behind one interface.
class Decoder {
 public:
  enum class Status : std::uint8_t { going, stream_ended, corrupt, wrong_checksum, out_of_memory };

  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// Call this before each stream. False if memory has run out.
  virtual bool start() = 0;
  /// Decodes some of `in` into `out`, each under 4 GiB, and moves both past what was used.
  virtual Status step(std::string_view& in, std::span<char>& out) = 0;
  /// The memory that the decoder has reserved. A window's pages are touched only as output fills
  /// them, so checking this after each step bounds the memory in use.
  [[nodiscard]] virtual std::uint64_t memory_bytes() const = 0;
};

/// Makes one call to a library whose state has zlib's four buffer fields. Both buffers are under 4
/// GiB.
template <class State, class Call>
auto with_buffers(State& state, std::string_view& in, std::span<char>& out, const Call& call) {
  state.next_in = reinterpret_cast<decltype(state.next_in)>(const_cast<char*>(in.data()));
  state.avail_in = static_cast<std::uint32_t>(in.size());
  state.next_out = reinterpret_cast<decltype(state.next_out)>(out.data());
  state.avail_out = static_cast<std::uint32_t>(out.size());
  const auto result = call();
  // After corrupt data, ISA-L's counts can have wrapped around.
  in.remove_prefix(in.size() - std::min<std::size_t>(state.avail_in, in.size()));
  out = out.last(std::min<std::size_t>(state.avail_out, out.size()));
  return result;
}

/// `codec` is neither none nor lzw.
std::unique_ptr<Decoder> make_decoder(Codec codec);

}  // namespace mrmpi
