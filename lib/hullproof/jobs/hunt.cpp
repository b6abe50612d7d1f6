#include "hullproof/jobs/hunt.hpp"

#include "hullproof/certificate/specimen_claims.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/testing/hunt/conjecture_file.hpp"

namespace hullproof {

HuntResult run_job(const HuntJob& job, const Control& control) {
  Steps steps(control);
  const auto* path = std::get_if<std::string>(&job.conjecture);
  Conjecture conjecture =
      path != nullptr ? read_conjecture(*path) : std::get<Conjecture>(job.conjecture);
  Hunt found = hunt(conjecture, job.options, steps.search());
  Certificate certificate;
  std::vector<Expectation> expectations;
  if (found.counterexample) {
    certificate = certify(*found.counterexample);
  } else {
    expectations.push_back({"hunt", Outcome::undecided, "no counterexample was found"});
  }
  return {steps.certified(std::move(certificate), std::move(expectations)), std::move(conjecture),
          std::move(found)};
}

}  // namespace hullproof
