#include "hullproof/jobs/regressed_points.hpp"

#include "hullproof/certificate/subject.hpp"
#include "hullproof/jobs/logistic.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {

std::optional<Inputs> regressed_points(InputFile& file, const DataSource& source,
                                       const Certificate& certificate, bool labelled,
                                       Steps& steps) try {
  for (const bool intercept : {true, false}) {
    steps.notices.clear();
    Inputs own =
        read_inputs(file, std::nullopt, logistic_reading(steps.reading(source), intercept));
    if (!difference(certificate, own.points, labelled)) return own;
  }
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace hullproof
