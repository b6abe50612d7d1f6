// Far enough along a line through 0, every unit is affine in the line's parameter. One pass gives
// those affine functions, and the parameter past which they all hold.
#include <algorithm>
#include <random>

#include "hullproof/model/pieces.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/paper/constructions/ramp.hpp"
#include "hullproof/paper/constructions/weaknesses.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

std::optional<Ray> ray_along(const Network& network, const Vector& direction) {
  Vector values(direction.size());
  Vector slopes = direction;
  Rational last_crossing = 0;
  for (const Layer& layer : network.layers) {
    Vector next_values;
    Vector next_slopes;
    for (const Unit& unit : layer.units) {
      const Rational value = weighted_sum(unit, values) + unit.bias;
      const Rational slope = weighted_sum(unit, slopes);
      if (slope != 0 && layer.activation != Activation::linear) {
        last_crossing = std::max<Rational>(last_crossing, -value / slope);
      }
      const Rational factor = activation_slope(layer, sgn(slope != 0 ? slope : value));
      next_values.emplace_back(factor * value);
      next_slopes.emplace_back(factor * slope);
    }
    values = std::move(next_values);
    slopes = std::move(next_slopes);
  }

  Ray ray{direction, direction, winner(slopes), 0};
  for (std::size_t k = 0; k < slopes.size(); ++k) {
    if (k == ray.winner) continue;
    const Rational gain = slopes[ray.winner] - slopes[k];
    if (gain == 0) return std::nullopt;
    if (ray.growth == 0 || gain < ray.growth) ray.growth = gain;
    last_crossing = std::max<Rational>(last_crossing, (values[k] - values[ray.winner]) / gain);
  }
  const Rational start = last_crossing == 0 ? Rational(1) : 2 * power_of_two_within(last_crossing);
  for (Rational& coordinate : ray.origin) coordinate *= start;
  return ray;
}

}  // namespace

void require_two_outputs(const Network& network) {
  if (network.outputs() >= 2) return;
  throw InputError("the network has one output, and its answer must be the largest of several");
}

std::optional<Ray> confident_ray(const Network& network, const Budget& budget) {
  require_two_outputs(network);
  const Network plain = one_sided(network);
  const std::size_t n = network.inputs();
  const std::size_t axes = 2 * std::min<std::size_t>(n, 16);
  std::mt19937_64 random(budget.seed);
  const auto steepness = [](const Ray& ray) -> Rational {
    return ray.growth * ray.growth / dot(ray.direction, ray.direction);
  };
  std::optional<Ray> best;
  for (std::size_t attempt = 0; attempt < axes + (best ? 16 : 256); ++attempt) {
    if (best && budget.exhausted()) break;
    budget.poll();
    Vector direction(n);
    if (attempt < axes) {
      direction[attempt / 2] = attempt % 2 == 0 ? 1 : -1;
    } else {
      for (Rational& step : direction) step = static_cast<long>(random() % 7) - 3;
    }
    std::optional<Ray> ray = ray_along(plain, direction);
    if (ray && (!best || steepness(*ray) > steepness(*best))) best = std::move(ray);
  }
  return best;
}

}  // namespace hullproof
