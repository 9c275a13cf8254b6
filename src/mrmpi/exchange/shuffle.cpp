#include "mrmpi/exchange/shuffle.hpp"

#include <algorithm>
#include <boost/serialization/utility.hpp>
#include <numeric>
#include <utility>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/cluster/world.hpp"
#include "mrmpi/exchange/cuts.hpp"

namespace mrmpi {

namespace {

/// What one rank announces to another: each segment's size and largest record.
using Announcement = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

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
      segment.blob->read_at(segment.begin, into.first(count));
      into = into.subspan(count);
      if ((segment.begin += count) == segment.end) ++next_outgoing;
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

/// Collective.
void transfer(World& world, std::span<Link> links, Blob& inbox, std::uint64_t round_bytes) {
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

}  // namespace

Slice shuffle(World& world, std::vector<Run> runs, std::span<const Place> bounds, PageStore& store,
              std::uint64_t round_bytes, const std::function<void(std::uint64_t)>& on_start) {
  const std::size_t self = world.rank();
  std::vector<Link> links(world.size());
  std::vector<std::uint64_t> inside_key(world.size());
  std::vector<std::string> announcements;
  world.together([&] {
    for (const Run& run : std::exchange(runs, {})) {
      const std::vector<Cut> cuts = cut_run(run, self, bounds);
      for (std::size_t rank = 0; rank < links.size(); ++rank) {
        const Segment segment = {run.blob, cuts[rank].offset, cuts[rank + 1].offset,
                                 run.largest_record};
        if (segment.begin < segment.end) links[rank].outgoing.push_back(segment);
        inside_key[rank] |= cuts[rank].inside_key ? 1U : 0U;
      }
      world.poll();
    }
    for (Link& link : links) {
      Announcement announcement;
      for (const Segment& segment : link.outgoing) {
        announcement.emplace_back(segment.end - segment.begin, segment.largest_record);
        if (&link != &links[self]) link.bytes_to_send += segment.end - segment.begin;
      }
      announcements.push_back(pack(announcement));
    }
  });
  world.sum(inside_key);
  announcements = world.all_to_all(announcements);

  const auto inbox = std::make_shared<Blob>(store);
  Slice slice = {bounds[self], bounds[self + 1], inside_key[self] > 0, {}};
  for (std::size_t rank = 0; rank < links.size(); ++rank) {
    Link& link = links[rank];
    link.inbox_offset = slice.received_bytes;
    if (rank == self) {
      std::ranges::move(link.outgoing, std::back_inserter(slice.segments));
      continue;
    }
    for (const auto& [size, largest_record] : unpack<Announcement>(announcements[rank])) {
      slice.segments.push_back(
          {inbox, slice.received_bytes, slice.received_bytes + size, largest_record});
      slice.received_bytes += size;
      link.bytes_to_receive += size;
    }
  }
  on_start(world.sum(slice.received_bytes));
  transfer(world, links, *inbox, round_bytes);
  return slice;
}

}  // namespace mrmpi
