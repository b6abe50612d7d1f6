// A Lipschitz bound from one matrix inequality a layer.
#include "core/semidefinite.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

/// A, or the rows of A and then of −A for a bidirectional layer.
Matrix output_weights(const Layer& layer) {
  std::vector<Entries> rows;
  for (std::size_t k = 0; k < layer.outputs(); ++k) {
    rows.push_back(k < layer.units() ? layer.weights().entries(k)
                                     : negated(rows[k - layer.units()]));
  }
  return {rows, layer.inputs(), layer.weights().denominator()};
}

Matrix read_metric(const Object& step, std::size_t n) {
  Matrix metric = step.rows("metric", n, n);
  const Matrix mirrored = metric.transposed();
  for (std::size_t i = 0; i < n; ++i) {
    require(metric.entries(i) == mirrored.entries(i), "metric is not symmetric in row ", i);
  }
  return metric;
}

/// Proves Δzᵀ · after · Δz ≤ Δxᵀ · before · Δx across the layer.
void require_step(const Object& step, const Layer& layer, const Matrix& before,
                  const Matrix& after) {
  const std::size_t n = layer.inputs();
  const Matrix a_columns = output_weights(layer).transposed();
  const bool linear = layer.activation == Activation::linear;
  require(step.has("multipliers") != linear, "a step has multipliers unless its layer is linear");
  if (linear) {
    const Matrix pulled = row_products(row_products(a_columns, after), a_columns);
    return require_semidefinite(step, "witness", n, [&](auto i, auto j) -> Rational {
      return before.at(i, j) - pulled.at(i, j);
    });
  }
  const Matrix lambda = within("multipliers", [&] {
    return nonnegative_diagonal(step.row("multipliers", layer.outputs()));
  });
  const Matrix coupling = row_products(a_columns, lambda);
  const Matrix pulled = layer.slope == 0 ? Matrix() : row_products(coupling, a_columns);
  const Rational middle = -(1 + layer.slope) / 2;
  require_semidefinite(step, "witness", n + layer.outputs(), [&](auto i, auto j) -> Rational {
    if (j >= n) return lambda.at(i - n, j - n) - after.at(i - n, j - n);
    if (i >= n) return middle * coupling.at(j, i - n);
    return layer.slope == 0 ? before.at(i, j) : before.at(i, j) + layer.slope * pulled.at(i, j);
  });
}

}  // namespace

std::string check_lipschitz(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "bound", "steps"});
  const std::span<const Layer> layers = facts.layers();
  const Rational bound = claim.number("bound");
  require_that(bound, Is::at_least, 0, "bound");
  const std::vector<Object> steps = claim.objects("steps", {"metric", "multipliers", "witness"});
  require(steps.size() == layers.size(), "there are ", counted(steps.size(), "step"), " for ",
          counted(layers.size(), "layer"));
  Matrix before = scaled_identity(layers[0].inputs(), bound * bound);
  for (std::size_t k = 0; k < layers.size(); ++k) {
    within(words("step ", k), [&] {
      const bool last = k + 1 == layers.size();
      require(steps[k].has("metric") != last, "every step but the last has a metric");
      const std::size_t outputs = layers[k].outputs();
      Matrix after = last ? scaled_identity(outputs, 1) : read_metric(steps[k], outputs);
      require_step(steps[k], layers[k], before, after);
      before = std::move(after);
    });
  }
  facts.record_lipschitz(bound * bound);
  return "For any two real inputs of the network, |dz|/|dx| is at most " + show(bound, Round::up) +
         ".";
}

}  // namespace hullproof_check
