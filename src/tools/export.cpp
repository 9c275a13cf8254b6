#include <fcntl.h>
#include <fmt/format.h>

#include "base/file_writer.hpp"
#include "compact/conversion.hpp"
#include "files/compress.hpp"
#include "tools/ciff.hpp"
#include "tools/standard_output.hpp"
#include "tools/tool.hpp"

namespace mrmpi {

namespace fs = std::filesystem;

namespace {

void export_into(compact::Index& index, ByteSink& sink) {
  TextBuffer out(sink);
  write_ciff(index, out);
  out.flush();
  sink.finish();
}

class Export final : public Tool {
 public:
  Options options() override {
    return {{.name = "--ciff",
             .target = &is_ciff_,
             .help = "Write the Common Index File Format, for PISA, Anserini or Terrier",
             .required = true},
            {"--overwrite", &overwrites_, "Replace FILE if it exists"},
            scratch_option()};
  }

  void run(const Arguments& operands) override {
    if (!is_ciff_ || operands.size() != 2)
      throw UsageError("give --ciff, an index's OUTPUT folder, and a FILE or - to write");
    const std::unique_ptr<compact::Index> index = compact::open_index(operands[0], scratch_);
    if (operands[1] != "-") return write_whole_file(*index, operands[1]);
    StandardOutput out;
    export_into(*index, out);
  }

 private:
  /// The file appears only once it is complete.
  void write_whole_file(compact::Index& index, const fs::path& path) const {
    const fs::file_status status = fs::symlink_status(path);
    if (fs::exists(status) && !(overwrites_ && fs::is_regular_file(status))) {
      throw Error(fmt::format("{} exists; choose another FILE{}", printable(path.native()),
                              fs::is_regular_file(status) ? ", or give --overwrite" : ""));
    }
    const Codec codec = format_of(path.native()).codec;
    if (codec != Codec::none && codec != Codec::gzip && codec != Codec::zstd &&
        codec != Codec::bzip2)
      throw UsageError("FILE can be compressed as .gz, .zst or .bz2; choose one of those");
    const fs::path draft = fmt::format("{}.draft-{}", path.native(), getpid());
    const auto mode = fs::exists(status) ? static_cast<unsigned>(status.permissions()) : 0666U;
    auto file = std::make_unique<FileWriter>(File(draft, O_WRONLY | O_CREAT | O_EXCL, mode));
    try {
      export_into(index, *compress_into(std::move(file), codec));
      move_file(draft, path);
    } catch (...) {
      unlink(draft.c_str());
      throw;
    }
  }

  bool is_ciff_ = false;
  bool overwrites_ = false;
};

}  // namespace

std::unique_ptr<Tool> make_export() { return std::make_unique<Export>(); }

}  // namespace mrmpi
