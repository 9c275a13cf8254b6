#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "mrmpi/detail/padded.hpp"

namespace mrmpi {

/// What a file's records are. A job tells it with Settings::form_of.
enum class FileForm : std::uint8_t {
  /// Whatever Settings::records says.
  text,
  /// Lines `id<TAB>text`, in which a lone CR is text unless such a line follows it.
  tab_lines,
  /// Rows with RFC 4180's quoting, under a header.
  table,
  /// Lines that each hold a JSON object.
  json_lines,
  /// JSON objects in any other layout.
  json,
  trec,
  wet,
  parquet,
  /// See Settings::record_bytes.
  binary,
};

/// A file of the input, or a member of an archive. In a chain, a part of the step before.
struct InputFile {
  /// Its path below the deepest folder common to all INPUTs.
  PaddedView name;
  /// Its number in input order: by name, except that an archive's members go as they are stored.
  std::uint32_t index = 0;
  /// Its number among the files sorted by the bytes of their names.
  std::uint32_t name_rank = 0;
  /// Bytes as stored, before any decoding.
  std::uint64_t size = 0;
  std::int64_t mtime_ns = 0;
  FileForm form = FileForm::text;
  /// Its text is empty, or a little whitespace.
  bool is_blank = false;
  /// False for a member of an archive that has no _meta folder beside it.
  bool may_be_in_result = true;
};

/// All of a job's input files. Every rank sees the same.
class InputFiles {
 public:
  [[nodiscard]] virtual std::uint32_t size() const = 0;
  [[nodiscard]] virtual InputFile operator[](std::uint32_t index) const = 0;
  [[nodiscard]] virtual InputFile by_name_rank(std::uint32_t name_rank) const = 0;
  /// The same as by_name_rank().name, but quicker.
  [[nodiscard]] virtual PaddedView name_at_rank(std::uint32_t name_rank) const = 0;
  /// The absolute folder that names are relative to. Empty after the first step of a chain.
  [[nodiscard]] virtual const std::filesystem::path& root() const = 0;
  /// A record's place, for a message: "a.tsv, line 7". It may read much of the file.
  [[nodiscard]] virtual std::string describe(std::uint32_t index, std::uint64_t offset) const = 0;

 protected:
  ~InputFiles() = default;
};

using Counters = std::map<std::string, std::uint64_t, std::less<>>;

/// Starts the name of a counter that carries a warning to the first rank.
inline constexpr std::string_view kWarningMark = "\1";

/// A sum of floating-point numbers. It loses no digit, so their order makes no difference.
class Total {
 public:
  void operator+=(double number) {
    const auto bits = std::bit_cast<std::uint64_t>(number);
    const std::uint64_t exponent = bits >> 52U & 0x7ffU;
    if (exponent == 0x7ff) [[unlikely]] {
      unbounded_ += number;
      return;
    }
    const std::uint64_t place = std::max<std::uint64_t>(exponent, 1) - 1;
    const __int128_t digits = (bits << 1U >> 1U) - (place << 52U);
    columns_[place / kColumnBits] += (number < 0 ? -digits : digits) << place % kColumnBits;
  }
  void operator-=(double number) { *this += -number; }

 private:
  friend class Totals;
  static constexpr unsigned kColumnBits = 32;

  /// Column i counts in units of 2^(32 i - 1074).
  std::array<__int128_t, 2048 / kColumnBits> columns_{};
  /// The sum of the infinities and NaNs.
  double unbounded_ = 0;
};

/// The engine's side of a Context.
struct Task {
  const InputFiles& files;
  std::uint32_t parts;
  std::function<void()> poll;
  Counters counters{};
  std::map<std::string, Total, std::less<>> totals{};
  unsigned attempt = 0;
};

/// What a job can reach in both map and reduce.
class Context {
 public:
  explicit Context(Task& task) : task_(task) {}

  /// A named counter, summed over all ranks. The reference lasts through the map or reduce phase.
  [[nodiscard]] std::uint64_t& counter(std::string_view name) const {
    const auto found = task_.counters.find(name);
    return found != task_.counters.end() ? found->second : task_.counters[std::string(name)];
  }
  /// The same for floating-point numbers: `total("change") += 0.5`.
  [[nodiscard]] Total& total(std::string_view name) const {
    const auto found = task_.totals.find(name);
    return found != task_.totals.end() ? found->second : task_.totals[std::string(name)];
  }
  /// Prints a warning when the step ends. Of messages that are the same up to their first colon,
  /// only one is printed. Each distinct message takes memory until then.
  void warn(std::string_view message) const {
    counter(std::string(kWarningMark).append(message)) = 1;
  }
  [[nodiscard]] const InputFiles& files() const { return task_.files; }
  [[nodiscard]] std::uint32_t parts() const { return task_.parts; }
  /// How often this split or part has been tried before. See Settings::map_attempts.
  [[nodiscard]] unsigned attempt() const { return task_.attempt; }
  /// Code that runs for seconds on end calls this now and then, so that a failure elsewhere can
  /// end it. Let whatever it throws pass.
  void poll() const { task_.poll(); }

 private:
  Task& task_;
};

}  // namespace mrmpi
