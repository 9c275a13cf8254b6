#pragma once

#include <functional>
#include <optional>

#include "mrmpi/emitter.hpp"
#include "mrmpi/setup.hpp"
#include "streaming/flags.hpp"
#include "streaming/step.hpp"
#include "streaming/xml_records.hpp"
#include "text/lines.hpp"

namespace mrmpi::streaming {

/// How the input's text becomes pairs, as Hadoop's input formats have it.
struct InputFormat {
  enum class Kind : std::uint8_t {
    /// A line's offset, and the line.
    lines,
    /// A line, parted at `key_end`.
    key_value,
    /// The text from one mark to the other, and an empty value.
    xml,
  };

  static InputFormat from(Flags& flags);

  Kind kind = Kind::lines;
  /// True for TextInputFormat, whose keys (the offsets) aren't sent to a command by default.
  bool is_default = false;
  std::uint64_t split_bytes = kHadoopSplits;
  HadoopRules splitting;
  KeyEnd key_end;
  /// For xml: begin and end.
  std::vector<XmlMark> marks;
};

/// Reads the pairs of one split.
class PairReader {
 public:
  using Use = std::function<void(PaddedView key, PaddedView value)>;

  /// An XML record over `limit_bytes` is refused.
  PairReader(const InputFormat& format, std::uint64_t limit_bytes);

  void read(const Record& block, const Use& use);

 private:
  const InputFormat& format_;
  LineSplitter lines_;
  PaddedString digits_;
  std::optional<XmlRecords> xml_;
};

}  // namespace mrmpi::streaming
