#include <iostream>
#include <mrmpi/testing.hpp>

struct Anagrams : mrmpi::Job<std::string, std::string> {
  void map(const Record& word, Emitter& out) override {
    std::string letters(word.text);
    std::ranges::sort(letters);
    out.emit(letters, word.text);
  }
};

int main() try {
  const auto result = mrmpi::test_job<Anagrams>({"tea\ndog\n", "eat\n"}, {"--reducers", "1"});
  const std::vector<std::string> expected = {"aet\ttea", "aet\teat", "dgo\tdog"};
  return result.lines() == expected ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
