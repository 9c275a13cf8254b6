#include "cli/completion.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.hpp"

namespace mrmpi {

namespace {

// Where it offers nothing, bash completes file names. `at` is the place of the program's name.
constexpr std::string_view kScript = R"sh({function}() {{
  local at=0 word=$2 before=$3 each offers=()
  while ((at < COMP_CWORD)) && [[ ${{COMP_WORDS[at]##*/}} != {program} ]]; do at=$((at + 1)); done
  # Bash makes three words of --option=value.
  [[ $before != = ]] || before=${{COMP_WORDS[COMP_CWORD - 2]}}
  if ((at + 1 == COMP_CWORD)); then
    offers=({names} --help --version)
  elif ((at < COMP_CWORD)); then
    case ${{COMP_WORDS[at + 1]}} in
{cases}    esac
  fi
  COMPREPLY=()
  for each in "${{offers[@]}}"; do
    [[ $each != "$word"* ]] || COMPREPLY+=("$(printf %q "$each")")
  done
}}
complete -o bashdefault -o default -F {function} {program}
complete -p mpirun &>/dev/null || complete -o bashdefault -o default -F {function} mpirun
complete -p srun &>/dev/null || complete -o bashdefault -o default -F {function} srun
)sh";

/// One word that bash takes as it is.
std::string as_word(std::string_view text) {
  std::string word = "'";
  for (const char byte : text) word += byte == '\'' ? R"('\'')" : std::string(1, byte);
  return word + "'";
}

std::string as_words(const Arguments& texts) {
  std::string words;
  for (const std::string& text : texts) words += (words.empty() ? "" : " ") + as_word(text);
  return words;
}

std::string case_of(const Syntax& syntax) {
  Arguments names = {"--help"};
  std::string valued;
  for (const auto& [heading, options] : syntax.groups) {
    for (const Option& option : options) {
      if (std::ranges::count(names, option.name) > 0) continue;
      names.push_back(option.name);
      if (value_name(option).empty()) continue;
      valued += fmt::format("        {}) offers=({}) ;;\n", as_word(option.name),
                            as_words(option.choices));
    }
  }
  return fmt::format(
      "      {}) case $before in\n{}        *) [[ $word != -* ]] || offers=({}) ;;\n      esac "
      ";;\n",
      as_word(syntax.command), valued, as_words(names));
}

}  // namespace

std::string bash_completion(const std::string& program, std::span<const Syntax> commands) {
  Arguments names;
  std::string cases;
  for (const Syntax& syntax : commands) {
    names.push_back(syntax.command);
    cases += case_of(syntax);
  }
  return fmt::format(kScript, fmt::arg("program", as_word(program)),
                     fmt::arg("function", fmt::format("_mrmpi_{:x}", hash_bytes(program))),
                     fmt::arg("names", as_words(names)), fmt::arg("cases", cases));
}

}  // namespace mrmpi
