// The kinds of claim. Each function rejects its claim, or returns the statement that it proved.
// docs/certificate.md says what each needs, and docs/soundness.md why that is enough.
#pragma once

#include "core/facts.hpp"

namespace hullproof_check {

std::string check_separation(Facts& facts, const Json& value);
std::string check_overlap(Facts& facts, const Json& value);
std::string check_margin(Facts& facts, const Json& value);
std::string check_errors(Facts& facts, const Json& value);
std::string check_logistic(Facts& facts, const Json& value);
std::string check_decomposition(Facts& facts, const Json& value);
std::string check_lower_bound(Facts& facts, const Json& value);
std::string check_classification(Facts& facts, const Json& value);
std::string check_values(Facts& facts, const Json& value);
std::string check_ratio(Facts& facts, const Json& value);
std::string check_distortion(Facts& facts, const Json& value);
std::string check_ray(Facts& facts, const Json& value);
std::string check_radius(Facts& facts, const Json& value);
std::string check_theorem(Facts& facts, const Json& value);
std::string check_gram(Facts& facts, const Json& value);
std::string check_spectrum(Facts& facts, const Json& value);
std::string check_distance(Facts& facts, const Json& value);
std::string check_lipschitz(Facts& facts, const Json& value);
std::string check_norm(Facts& facts, const Json& value);
std::string check_stretch(Facts& facts, const Json& value);
std::string check_class_distance(Facts& facts, const Json& value);
std::string check_change(Facts& facts, const Json& value);
std::string check_region(Facts& facts, const Json& value);
std::string check_counterexample(Facts& facts, const Json& value);
std::string check_robust(Facts& facts, const Json& value);
std::string check_broken(Facts& facts, const Json& value);
std::string check_all_pairs(Facts& facts, const Json& value);
std::string check_one_pair(Facts& facts, const Json& value);
std::string check_drift(Facts& facts, const Json& value);
std::string check_rounding(Facts& facts, const Json& value);
std::string check_float_classification(Facts& facts, const Json& value);

/// Bounds on |Δz|²/|Δx|² across layers from … to − 1, if each has bounds on its eigenvalues.
std::optional<Interval> distance_factors(const Facts& facts, std::size_t from, std::size_t to);

}  // namespace hullproof_check
