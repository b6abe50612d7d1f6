#pragma once

#include <cpp11/list.hpp>

#include "hullproof/jobs/job.hpp"

namespace hullproof::r {

/// Runs the job within the `time_limit`, `threads` and `seed` of the options, until it ends or the
/// user interrupts it. Returns its remarks on the inputs. The job must not call R.
std::vector<std::string> run(const cpp11::list& options,
                             const std::function<void(const Control&)>& job);

/// An option that is absent, or NULL, keeps its default.
template <class Value>
void read(const cpp11::list& options, const char* name, Value& member) {
  if (SEXP value = options[name]; value != R_NilValue) member = cpp11::as_cpp<Value>(value);
}
template <class Value>
void read(const cpp11::list& options, const char* name, std::optional<Value>& member) {
  if (options[name] != R_NilValue) read(options, name, member.emplace());
}

}  // namespace hullproof::r
