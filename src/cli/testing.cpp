#include "mrmpi/testing.hpp"

#include <sstream>

#include "base/file.hpp"
#include "base/library.hpp"
#include "cli/program.hpp"
#include "result/result.hpp"

namespace mrmpi {

namespace {

struct TestFolder {
  TestFolder() {
    if (mkdtemp(path.data()) == nullptr) fail_on("create", path);
  }
  TestFolder(const TestFolder&) = delete;
  TestFolder& operator=(const TestFolder&) = delete;
  ~TestFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path = std::filesystem::temp_directory_path() / "mrmpi-test-XXXXXX";
};

std::vector<std::string> parts_of(const Result& result) {
  std::vector<std::string> parts;
  for (const std::string& name : result.manifest().parts) {
    parts.push_back(read_file(result.checked_path(name)));
  }
  return parts;
}

}  // namespace

std::vector<std::string> TestResult::lines() const {
  std::vector<std::string> all;
  for (const std::string& part : parts) {
    std::istringstream text(part);
    for (std::string line; std::getline(text, line);) all.push_back(line);
  }
  return all;
}

TestResult test_command(const Command& command, const std::vector<std::string>& inputs,
                        const Arguments& options) {
  const TestFolder folder;
  Arguments arguments = {command.name, "--quiet"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  const std::size_t digits = std::to_string(inputs.size()).size();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::string number = std::to_string(i + 1);
    arguments.push_back(folder.path + "/input-" + std::string(digits - number.size(), '0') +
                        number);
    File::create(arguments.back()).write_at(0, inputs[i]);
  }
  arguments.push_back(folder.path + "/output");

  TestResult test;
  reinterpret_cast<TestEngine*>(load_symbol("engine", "mrmpi_test_engine"))(command, arguments,
                                                                            test);
  const Result result(arguments.back());
  test.parts = parts_of(result);
  std::istringstream names(result.property("outputs"));
  for (std::string name; names >> name;)
    test.outputs[name] = parts_of(Result(result.folder() / name));
  return test;
}

}  // namespace mrmpi
