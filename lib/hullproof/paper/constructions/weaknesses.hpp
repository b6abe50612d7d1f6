// The essay's two complaints about piecewise linear classifiers, shown on a given network. Its
// answer at an input is its one largest output. Both searches throw InputError for a network with
// a single output, and OutOfTime; finding nothing proves nothing.
#pragma once

#include <optional>

#include "hullproof/model/box.hpp"
#include "hullproof/model/network.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// At origin + t · direction, t ≥ 0, no unit changes sign, and output `winner` leads all others by
/// more than t · growth.
struct Ray {
  Vector origin;
  Vector direction;
  std::size_t winner = 0;
  Rational growth;
};

/// The steepest among the axes and some seeded directions.
std::optional<Ray> confident_ray(const Network& network, const Budget& budget = {});

/// A point of the data, and an input near it at which the network answers otherwise.
struct AdversarialPair {
  std::uint32_t row = 0;
  Vector point;
  Vector moved;
  std::size_t answer = 0;
  std::size_t moved_answer = 0;
  Rational distance_squared;
};

/// The nearest pair that the search meets, which need not be the nearest of all.
std::optional<AdversarialPair> adversarial_pair(const Network& network, const Coordinates& points,
                                                const Budget& budget = {});
/// The same among the inputs of a box, which holds the points.
std::optional<AdversarialPair> adversarial_pair_within(const Box& box, const Network& network,
                                                       const Coordinates& points,
                                                       const Budget& budget = {});

void require_two_outputs(const Network& network);

}  // namespace hullproof
