#include "streaming/input_format.hpp"

#include <fmt/format.h>

#include "mrmpi/detail/text_buffer.hpp"

namespace mrmpi::streaming {

namespace {

std::vector<XmlMark> xml_marks(const std::string& spec) {
  const Strings items = split_at(spec, ",");
  Variables settings = {{"slowmatch", "false"}};
  for (std::size_t at = 1; at < items.size(); ++at) define(settings, items[at], "-inputreader");
  if (settings["begin"].empty() || settings["end"].empty() ||
      !(items[0] == "StreamXmlRecord" || names_class(items[0], "StreamXmlRecordReader"))) {
    throw UsageError(fmt::format(
        "-inputreader takes StreamXmlRecord,begin=TEXT,end=TEXT, not \"{}\"", printable(spec)));
  }
  const bool are_patterns = parse_switch("slowmatch", settings["slowmatch"]);
  return {{settings["begin"], are_patterns}, {settings["end"], are_patterns}};
}

}  // namespace

InputFormat InputFormat::from(Flags& flags) {
  Properties& properties = flags.properties;
  const std::string of_files = "mapreduce.input.fileinputformat.";
  InputFormat format;
  format.split_bytes =
      std::min(properties.number(of_files + "split.maxsize", kHadoopSplits, 1), kHadoopSplits);
  format.splitting = {
      .wanted_splits = std::max<std::uint64_t>(properties.number("mapreduce.job.maps", 1), 1),
      .least_split_bytes =
          std::max<std::uint64_t>(properties.number(of_files + "split.minsize", 1), 1),
      .reads_subfolders =
          !properties.is_true(of_files + "input.dir.nonrecursive.ignore.subdirs", false)};
  if (properties.is_true(of_files + "input.dir.recursive", false))
    format.splitting.reads_subfolders = true;

  const std::string& name = flags.input_format;
  if (!flags.input_reader.empty()) {
    format.kind = Kind::xml;
    format.marks = xml_marks(flags.input_reader);
    format.splitting.least_split_bytes = kWholeFiles;
  } else if (name.empty() || names_class(name, "TextInputFormat")) {
    format.is_default = true;
  } else if (names_class(name, "KeyValueTextInputFormat")) {
    format.kind = Kind::key_value;
    format.key_end.separator =
        properties.separator("mapreduce.input.keyvaluelinerecordreader.key.value.separator")
            .substr(0, 1);
  } else if (names_class(name, "NLineInputFormat")) {
    format.splitting.lines_per_split =
        properties.number("mapreduce.input.lineinputformat.linespermap", 1, 1);
  } else if (!names_class(name, "CombineTextInputFormat")) {
    throw UsageError(
        fmt::format("-inputformat takes TextInputFormat, KeyValueTextInputFormat, NLineInputFormat "
                    "or CombineTextInputFormat, not {}",
                    printable(name)));
  }
  return format;
}

PairReader::PairReader(const InputFormat& format, std::uint64_t limit_bytes) : format_(format) {
  if (format.kind == InputFormat::Kind::xml)
    xml_.emplace(format.marks[0], format.marks[1], limit_bytes);
}

void PairReader::read(const Record& block, const Use& use) {
  if (xml_) return xml_->read(block.text, [&](PaddedView record) { use(record, {}); });
  for (const PaddedView line : lines_.split(block.text)) {
    if (format_.kind == InputFormat::Kind::key_value) {
      const Pair pair = format_.key_end.split(line);
      use(pair.key, pair.value);
    } else {
      char* digits = digits_.resize(kDecimalRoom);
      const auto within = static_cast<std::uint64_t>(line.data() - block.text.data());
      const char* end = put_decimal(digits, block.offset + within);
      use({digits, static_cast<std::size_t>(end - digits)}, line);
    }
  }
}

}  // namespace mrmpi::streaming
