#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "mrmpi/detail/text_buffer.hpp"
#include "streaming/child_log.hpp"
#include "streaming/pipe.hpp"
#include "streaming/process.hpp"

namespace mrmpi::streaming {

/// What holds for all of a job's children.
struct ChildRules {
  LogRules log;
  /// The longest line of output.
  std::uint64_t line_bytes = 0;
  bool status_matters = true;
  /// How long a child may neither read nor write. Zero is for ever.
  std::chrono::milliseconds timeout{};
};

/// A running command. Whenever we wait for it we also read its stdout and stderr, so no pipe can
/// deadlock. If it fails or hangs, AttemptFailed is thrown.
class Child final : public ByteSink {
 public:
  /// Receives whole lines of the child's stdout, with their ends. Only the very last may lack one.
  using Reader = std::function<void(PaddedView lines)>;

  /// `title` is what messages call it.
  Child(std::string title, const Launch& launch, const ChildRules& rules, const Context& context,
        Reader reader);

  /// Writes to the child's stdin. If the child has closed that, the bytes are dropped.
  void write(std::string_view bytes) override;
  /// Closes the child's stdin, and waits for it to exit and for the end of its output.
  void finish() override;

 private:
  /// Waits for a pipe to be ready, and serves those that are. Returns whether stdout had bytes.
  bool exchange(std::string_view& input, std::chrono::microseconds patience);
  void write_input(std::string_view& input);
  bool read_output();
  bool read_log();
  void drain_log();
  /// Whether the child has ended. Throws if it has failed, or has been silent for too long.
  bool has_ended();

  std::string title_;
  const ChildRules& rules_;
  Context context_;
  Reader reader_;
  ChildLog log_;
  Pipe stdin_;
  Pipe stdout_;
  Pipe stderr_;
  ProcessGroup process_;
  /// Has room for the longest line. Pages cost nothing until one that long comes.
  std::unique_ptr<char[]> output_;  // NOLINT(*-avoid-c-arrays): a vector would touch every page
  std::size_t held_ = 0;
  /// How long we have waited since the child last used a pipe. Time for which the job is suspended
  /// doesn't count.
  std::chrono::microseconds silence_{};
};

}  // namespace mrmpi::streaming
