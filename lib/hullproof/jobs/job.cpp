#include "hullproof/jobs/job.hpp"

#include <algorithm>

#include "hullproof/io/names.hpp"

namespace hullproof {

std::string DataSource::name() const {
  const auto* path = std::get_if<std::string>(&origin);
  return path == nullptr ? "the data" : *path == "-" ? "standard input" : printable(*path);
}

Outcome Certified::outcome() const {
  if (expectations.empty()) return Outcome::met;
  return std::ranges::max_element(expectations, {}, &Expectation::outcome)->outcome;
}

}  // namespace hullproof
