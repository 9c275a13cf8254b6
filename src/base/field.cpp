#include <fmt/format.h>

#include <boost/core/demangle.hpp>

#include "mrmpi/detail/kept.hpp"

namespace mrmpi {

void Field::refuse(const std::type_info& kept) const {
  const auto name = [](const std::type_info& type) {
    return type == typeid(std::string) ? "std::string" : boost::core::demangle(type.name());
  };
  const auto describe = [&]<class T>(const T& held) {
    if constexpr (std::is_arithmetic_v<T>) {
      return fmt::format("the {}number {}", std::is_integral_v<T> ? "" : "floating-point ", held);
    } else if constexpr (std::is_same_v<T, Object>) {
      return "a " + name(*held.type);
    } else {
      return fmt::format("the string \"{}\"", printable(held, 40));
    }
  };
  throw Error(
      fmt::format("the job writes {} where its step keeps {}; name the rows' types, as in run<Job, "
                  "Key, Value>()",
                  std::visit(describe, held_), name(kept)));
}

}  // namespace mrmpi
