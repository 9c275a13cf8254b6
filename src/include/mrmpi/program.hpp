#pragma once

#include <boost/core/demangle.hpp>
#include <functional>
#include <memory>
#include <string>
#include <typeinfo>
#include <vector>

#include "mrmpi/any_job.hpp"

namespace mrmpi {

/// Jobs that run one after another as steps, each reading the rows of the one before.
using Chain = std::vector<std::unique_ptr<AnyJob>>;

class Pipeline;

/// A subcommand that runs jobs.
struct Command {
  std::string name;
  /// One line for --help.
  std::string summary;
  /// One of these two is set.
  std::function<Chain()> make_jobs;
  std::function<std::shared_ptr<Pipeline>()> make_pipeline;
};

/// The commands that MRMPI_JOB has registered.
std::vector<Command>& commands();

namespace detail {

/// The type that a function of a base class has as a member of T.
template <class T, class Base, class... Parameters>
auto as_member_of(void (Base::*)(Parameters...)) -> void (T::*)(Parameters...);

}  // namespace detail

// Checks a function that T may mean to override. The signature of a private one can't be seen from
// here, so AnyJob::not_overridden finds that mistake when the job runs.
#define MRMPI_CHECK_OVERRIDE(function)                                                         \
  if constexpr (!requires { &T::function; }) {                                                 \
    job->declaration.functions[#function] = false;                                             \
  } else if constexpr (!std::is_same_v<decltype(&T::function), decltype(&Base::function)>) {   \
    static_assert(std::is_convertible_v<decltype(&T::function),                                \
                                        decltype(detail::as_member_of<T>(&Base::function))>,   \
                  "the job's " #function " would never be called: its signature isn't Job's"); \
    job->declaration.functions[#function] = true;                                              \
  }

/// Makes an instance of the job class T, and checks the signatures of its functions against Job's.
/// `kKeeps` says that a pipeline keeps its rows, so that their types need no operator<<.
template <class T, bool kKeeps = false, class... Parameters>
std::unique_ptr<T> make_job(Parameters&&... arguments) {
  using Base = typename T::JobBase;
  constexpr bool kHasDefaultReduce = requires {
    requires std::is_same_v<decltype(&T::reduce), decltype(&Base::reduce)>;
  };
  static_assert(kKeeps || Base::kPrintsPairs || !kHasDefaultReduce,
                "without a reduce of its own, a job's keys and values need operator<<");

  auto made = std::make_unique<T>(std::forward<Parameters>(arguments)...);
  AnyJob* const job = made.get();
  job->declaration.name = boost::core::demangle(typeid(T).name());
  MRMPI_CHECK_OVERRIDE(configure)
  MRMPI_CHECK_OVERRIDE(start_job)
  MRMPI_CHECK_OVERRIDE(start_split)
  MRMPI_CHECK_OVERRIDE(finish_split)
  MRMPI_CHECK_OVERRIDE(reduce)
  MRMPI_CHECK_OVERRIDE(reduce_side)
  MRMPI_CHECK_OVERRIDE(start_part)
  MRMPI_CHECK_OVERRIDE(finish_part)
  return made;
}

#undef MRMPI_CHECK_OVERRIDE

/// The command that runs a job, a chain of jobs, or a pipeline.
template <class... Classes>
Command make_command(const char* name, const char* summary) {
  if constexpr ((std::is_base_of_v<AnyJob, Classes> && ...)) {
    const auto make_jobs = [] {
      Chain chain;
      (chain.push_back(make_job<Classes>()), ...);
      return chain;
    };
    return {name, summary, make_jobs, {}};
  } else {
    return {name, summary, {}, [] { return std::make_shared<Classes...>(); }};
  }
}

/// The whole program: runs the command that the arguments name, and returns the exit status.
int run(int argc, char** argv);

}  // namespace mrmpi

#define MRMPI_JOIN_AGAIN(a, b) a##b
#define MRMPI_JOIN(a, b) MRMPI_JOIN_AGAIN(a, b)

/// Makes a job, a chain of several, or a Pipeline the subcommand `name`.
#define MRMPI_JOB(name, summary, ...)                                      \
  [[maybe_unused]] static const bool MRMPI_JOIN(registered, __COUNTER__) = \
      (::mrmpi::commands().push_back(::mrmpi::make_command<__VA_ARGS__>(name, summary)), true)
