// The kinds of claim. Each function rejects its claim, or returns the statement that it proved.
#pragma once

#include <map>
#include <optional>

#include "points.hpp"

namespace hullproof_check {

struct Interval {
  Rational lower;
  Rational upper;
};

/// The certificate's points and network, and what the claims so far have proved about them.
struct Facts {
  std::optional<Points> given_points;
  std::vector<Layer> given_layers;

  /// By depth: the number of parts of each class in the latest decomposition.
  std::map<std::size_t, std::vector<std::size_t>> parts;
  /// By class: no DCHD has fewer parts in it.
  std::map<std::size_t, std::size_t> fewest_parts;
  bool classifies = false;
  /// By layer: bounds on the eigenvalues of its Gram matrix.
  std::map<std::size_t, Interval> eigenvalues;
  /// By layer, once its Gram matrix has been formed.
  std::map<std::size_t, bool> two_sided;
  /// By layer: whether `gram` found it orthogonal and bidirectional.
  std::map<std::size_t, bool> orthogonal;
  /// The square of a Lipschitz bound of the whole network.
  std::optional<Rational> squared_lipschitz;

  const Points& points() const {
    if (!given_points) reject("the certificate has no points");
    return *given_points;
  }
  std::span<const Layer> layers() const {
    require(!given_layers.empty(), "the certificate has no network");
    return given_layers;
  }
  /// The layers that a claim's optional `depth` counts.
  std::span<const Layer> first_layers(const Object& claim) const {
    const std::size_t depth = claim.has("depth") ? claim.count("depth", 0, given_layers.size()) : 0;
    return {given_layers.data(), depth};
  }
};

std::string check_separation(Facts& facts, const Json& value);
std::string check_overlap(Facts& facts, const Json& value);
std::string check_margin(Facts& facts, const Json& value);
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

/// Bounds on |Δz|²/|Δx|² across layers from … to − 1, if each has bounds on its eigenvalues.
std::optional<Interval> distance_factors(const Facts& facts, std::size_t from, std::size_t to);

/// "layer 0" or "layers 0 to 2"; `to` is one past the last.
inline std::string name_layers(std::size_t from, std::size_t to) {
  return to == from + 1 ? words("layer ", from) : words("layers ", from, " to ", to - 1);
}

}  // namespace hullproof_check
