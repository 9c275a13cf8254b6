#include "mrmpi/any_job.hpp"

#include <fmt/format.h>

#include "mrmpi/values.hpp"

namespace mrmpi {

void AnyJob::not_overridden(std::string_view function) const {
  const auto found = declaration.functions.find(function);
  if (found == declaration.functions.end() || found->second) return;
  throw Error(
      fmt::format("the job's {0} isn't called, as its signature isn't Job's; mark it override, and "
                  "the compiler will say what differs. (If it is right, and calls Job::{0} itself, "
                  "make it public.)",
                  function));
}

void refuse_second_reading(const char* what) {
  throw Error(
      fmt::format("the job starts on {} twice, but they can be read only once; keep one iterator, "
                  "or copy them into a container",
                  what));
}

}  // namespace mrmpi
