#pragma once

// Connected components, by the large-star and small-star rounds of Kiveris and others (2014). No
// rank holds more than one link at a time, and the rounds grow at most as the square of the
// logarithm of a cluster's size.

#include <mrmpi/pipeline.hpp>

namespace dedup {

/// A document's file, and where it starts there. Places sort in input order.
using Place = std::pair<std::uint32_t, std::uint64_t>;

/// Each pair is a document, and an earlier one of its cluster.
using Links = mrmpi::Data<Place, Place>;

/// One round. Links each document's later neighbours (if `later`), or else the document and its
/// earlier neighbours, to the earliest of it and its neighbours. Neighbours come as subkeys, so in
/// order and once each.
class Relink : public mrmpi::PairJob<Place, bool, Place> {
 public:
  explicit Relink(bool later) : later_(later) {}

  void map(const Place& document, const Place& earlier, Emitter& out) const {
    out.set_subkey(earlier);
    out.emit(document, true);
    if (!later_) return;
    out.set_subkey(document);
    out.emit(earlier, true);
  }

  void reduce(Key document, Values& neighbours, Output& out) override {
    neighbours.next_subkey();
    const Place earliest = std::min(document, neighbours.subkey());
    if (!later_) out.keep(document, earliest);
    do {
      const Place neighbour = neighbours.subkey();
      if (neighbour == earliest || (neighbour > document) != later_) continue;
      out.keep(neighbour, earliest);
      if (earliest != document) ++out.counter("links moved");
    } while (neighbours.next_subkey());
  }

 private:
  bool later_;
};

/// Repeats rounds until nothing moves. In the links that it returns, each document points straight
/// to the first of its cluster, and the first has no link.
inline Links link_to_first(Links links) {
  for (std::int64_t moved = 1; moved > 0;) {
    links = links.run<Relink, Place, Place>(true);
    moved = links.counter("links moved");
    links = links.run<Relink, Place, Place>(false);
    moved += links.counter("links moved");
  }
  return links;
}

}  // namespace dedup
