// Along a ray on which no rectified unit changes sign, the network is affine.
#include "rules.hpp"

namespace hullproof_check {
namespace {

/// Rejects a unit that changes sign on the ray from row 0 of `ends` through row 1.
void require_steady_signs(const Graph& graph, const Layer& layer, const Matrix& ends) {
  if (layer.activation == Activation::linear) return;
  const Matrix values = evaluate({graph, layer.input, layer.sums}, ends);
  for (std::size_t unit = 0; unit < layer.units(); ++unit) {
    const Rational start = values.at(0, unit);
    require_that(start * (values.at(1, unit) - start), Is::at_least, 0, "unit ", unit,
                 " changes sign; its value times its slope");
  }
}

}  // namespace

std::string check_ray(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "origin", "direction", "winner", "growth"});
  const std::span<const Layer> layers = facts.layers();
  require(layers.back().outputs() >= 2, "the network has one output only");
  const std::size_t winner = claim.count("winner", 0, layers.back().outputs() - 1);
  const Rational growth = claim.number("growth");
  require_that(growth, Is::above, 0, "growth");
  const Matrix given = within("origin and direction", [&] {
    return Matrix::parse({claim.text("origin"), claim.text("direction")}, layers[0].inputs());
  });
  // While no rectified unit changes sign the layers are affine on the ray, so t = 0 and t = 1 tell
  // all.
  Matrix ends = row_products(Matrix::parse({"1 0", "1 1"}, 2), given.transposed());
  for (std::size_t k = 0; k < layers.size(); ++k) {
    within(name_layers(k, k + 1), [&] { require_steady_signs(facts.graph(), layers[k], ends); });
    ends = evaluate(facts.between(k, k + 1), ends);
  }
  for (std::size_t k = 0; k < ends.columns(); ++k) {
    if (k == winner) continue;
    const Rational lead = ends.at(0, winner) - ends.at(0, k);
    require_that(lead, Is::above, 0, "the lead over output ", k, " at the origin");
    require_that(ends.at(1, winner) - ends.at(1, k) - lead, Is::at_least, growth,
                 "the gain on output ", k);
  }
  return words("At ", name_point(given, 0), " + t ", name_point(given, 1),
               ", for every t >= 0, output ", winner, " leads all others by more than t times ",
               show(growth, Round::down), ".");
}

}  // namespace hullproof_check
