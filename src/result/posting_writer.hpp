#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "mrmpi/detail/text_buffer.hpp"
#include "result/postings.hpp"

namespace mrmpi {

/// Writes postings of one document.
template <Postings kPostings>
class PostingWriter {
 public:
  PostingWriter(TextBuffer& text, PaddedView escaped_name) : text_(text), name_(escaped_name) {}

  void write(std::uint64_t number, bool is_first) const {
    char* out = put_start(text_.cursor(), is_first);
    if (name_.size() <= kPadding) [[likely]] {
      out = copy_padded(name_, out);
    } else {
      text_.commit(out);
      out = (text_ << name_).cursor();
    }
    text_.commit(put_end(out, number));
  }

  /// Writes `base` plus each of `numbers`, which has empty() and take() as a ValueBatch does.
  template <class Numbers>
  void write_all(Numbers numbers, std::uint64_t base, bool is_first) const {
    write(base + numbers.take(), is_first);
    while (!numbers.empty()) {
      if (name_.size() <= 16) {
        fill_buffer<16>(numbers, base);
      } else if (name_.size() <= kPadding) {
        fill_buffer<kPadding>(numbers, base);
      } else {
        write(base + numbers.take(), false);
      }
    }
  }

 private:
  static constexpr PostingSyntax kSyntax = syntax_of(kPostings);

  static char* put(char* out, std::string_view text) {
    return std::copy_n(text.data(), text.size(), out);
  }

  static char* put_start(char* out, bool is_first) {
    put(out, kSyntax.between);
    return put(out + (is_first ? 0 : kSyntax.between.size()), kSyntax.open);
  }
  static char* put_end(char* out, std::uint64_t number) {
    return put(put_decimal(put(out, kSyntax.middle), number), kSyntax.close);
  }

  /// Most postings go through this loop. On its own, it keeps all that it needs in registers.
  template <std::size_t kNameBytes, class Numbers>
  [[gnu::noinline, gnu::flatten]] void fill_buffer(Numbers& numbers, std::uint64_t base) const {
    const auto name = load<std::array<char, kNameBytes>>(name_.data());
    const std::size_t name_size = name_.size();
    const char* const limit = text_.limit();
    char* out = text_.cursor();
    Numbers left = numbers;
    do {
      out = put_start(out, false);
      store(out, name);
      out = put_end(out + name_size, base + left.take());
    } while (!left.empty() && out < limit);
    numbers = left;
    text_.commit(out);
  }

  TextBuffer& text_;
  PaddedView name_;
};

/// Calls use.operator()<postings>(), to turn the value into a template argument.
template <class Use>
void with_constant(Postings postings, Use use) {
  switch (postings) {
    case Postings::offsets:
      return use.template operator()<Postings::offsets>();
    case Postings::counts:
      return use.template operator()<Postings::counts>();
    case Postings::positions:
      return use.template operator()<Postings::positions>();
  }
}

}  // namespace mrmpi
