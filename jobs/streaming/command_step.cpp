#include "streaming/command_step.hpp"

#include "mrmpi/detail/units.hpp"

namespace mrmpi::streaming {

CommandStep::CommandStep(std::string title, const Launch& launch, const Protocol& protocol,
                         const ChildRules& rules, const Context& context, Steps next)
    : protocol_(protocol),
      separator_(protocol.sends_keys ? protocol.input_separator : ""),
      next_(std::move(next)),
      child_(std::move(title), launch, rules, context,
             [this](PaddedView lines) { pass_on(lines); }),
      input_(child_, 64 * kKiB) {}

void CommandStep::add(PaddedView key, PaddedView value) {
  const PaddedView separator = separator_.view();
  const std::size_t key_size = protocol_.sends_keys ? key.size() : 0;
  const std::size_t value_size = protocol_.sends_values ? value.size() : 0;
  if (key_size + separator.size() + value_size + kPadding > TextBuffer::kRoom) [[unlikely]] {
    input_ << key.substr(0, key_size) << separator << value.substr(0, value_size) << '\n';
    return;
  }
  char* out = copy_padded<32>({key.data(), key_size}, input_.cursor());
  out = copy_padded<32>({value.data(), value_size}, copy_padded<8>(separator, out));
  *out = '\n';
  input_.commit(out + 1);
}

void CommandStep::add_lines(PaddedView lines) {
  if (lines.ends_with('\n') && lines.find('\r') == PaddedView::npos) {
    input_.flush();
    child_.write(lines);
  } else {
    for (const PaddedView line : input_lines_.split(lines)) input_ << line << '\n';
  }
}

void CommandStep::finish() {
  input_.flush();
  child_.finish();
  next_->finish();
}

void CommandStep::pass_on(PaddedView lines) {
  const std::span<const PaddedView> each = output_lines_.split(lines);
  if (lines.find(protocol_.output.separator) == PaddedView::npos) return next_->add_keys(each);
  for (const PaddedView line : each) {
    const Pair pair = protocol_.output.split(line);
    next_->add(pair.key, pair.value);
  }
}

}  // namespace mrmpi::streaming
