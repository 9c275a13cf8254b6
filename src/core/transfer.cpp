#include "core/transfer.hpp"

#include <algorithm>
#include <numeric>

#include "cluster/world.hpp"

namespace mrmpi {

namespace {

/// What this rank has yet to send to one other, and to receive from it.
struct Link {
  std::vector<Segment> outgoing;
  std::size_t next_outgoing = 0;
  std::uint64_t bytes_to_send = 0;
  std::uint64_t bytes_to_receive = 0;
  /// Where its next bytes go in the inbox.
  std::uint64_t inbox_offset = 0;

  void take_outgoing(std::span<char> into) {
    bytes_to_send -= into.size();
    while (!into.empty()) {
      Segment& segment = outgoing[next_outgoing];
      const std::size_t count = std::min(into.size(), segment.end - segment.begin);
      segment.take(into.first(count));
      into = into.subspan(count);
      if (segment.begin == segment.end) ++next_outgoing;
    }
  }
};

/// Collective. The sizes of the next round, which both ends of each link work out alike. Each rank
/// spreads its allowance over the links that it still has, so skew makes for no extra rounds.
/// False when all is sent.
bool plan_round(const World& world, std::span<const Link> links, std::uint64_t round_bytes,
                std::span<std::uint64_t> sending, std::span<std::uint64_t> receiving) {
  std::uint64_t senders = 0;
  std::uint64_t receivers = 0;
  for (const Link& link : links) {
    receivers += link.bytes_to_send > 0 ? 1 : 0;
    senders += link.bytes_to_receive > 0 ? 1 : 0;
  }
  const std::vector<std::uint64_t> all = world.all_gather(senders << 32U | receivers);
  const auto allowance = [&](std::uint64_t ours, std::uint64_t theirs) {
    return std::max<std::uint64_t>(round_bytes / std::max<std::uint64_t>({ours, theirs, 1}), 1);
  };
  for (std::size_t rank = 0; rank < links.size(); ++rank) {
    sending[rank] = std::min(links[rank].bytes_to_send, allowance(receivers, all[rank] >> 32U));
    receiving[rank] =
        std::min(links[rank].bytes_to_receive, allowance(senders, all[rank] & UINT32_MAX));
  }
  return std::ranges::any_of(all, [](std::uint64_t counts) { return counts != 0; });
}

}  // namespace

void transfer(World& world, std::vector<std::vector<Segment>> segments,
              std::span<const std::uint64_t> incoming_bytes, Blob& inbox,
              std::uint64_t round_bytes) {
  std::vector<Link> links(world.size());
  for (std::uint64_t rank = 0, offset = 0; rank < links.size(); offset += incoming_bytes[rank++]) {
    links[rank] = {.outgoing = std::move(segments[rank]),
                   .bytes_to_receive = incoming_bytes[rank],
                   .inbox_offset = offset};
    for (const Segment& each : links[rank].outgoing)
      links[rank].bytes_to_send += each.end - each.begin;
  }
  std::vector<std::uint64_t> sending(links.size());
  std::vector<std::uint64_t> receiving(links.size());
  std::vector<std::uint64_t> received(links.size());
  std::vector<char> outgoing;
  std::vector<char> incoming;
  const auto store_received = [&] {
    const char* from = incoming.data();
    for (std::size_t rank = 0; rank < links.size(); from += received[rank++]) {
      inbox.write_at(links[rank].inbox_offset, {from, received[rank]});
      links[rank].inbox_offset += received[rank];
      world.poll(received[rank]);
    }
  };

  while (plan_round(world, links, round_bytes, sending, receiving)) {
    world.together([&] {
      store_received();
      outgoing.resize(std::reduce(sending.begin(), sending.end()));
      incoming.resize(std::reduce(receiving.begin(), receiving.end()));
      char* into = outgoing.data();
      for (std::size_t rank = 0; rank < links.size(); into += sending[rank++]) {
        links[rank].take_outgoing({into, sending[rank]});
        links[rank].bytes_to_receive -= receiving[rank];
      }
    });
    world.exchange(outgoing.data(), sending, incoming.data(), receiving);
    received = receiving;
  }
  world.together(store_received);
}

}  // namespace mrmpi
