// Claims about all real inputs. docs/trust.md proves the rules that are applied here.
#include <algorithm>

#include "claims.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

/// The entry at (i, j), j ≤ i, of a symmetric matrix.
using Symmetric = std::function<Rational(std::size_t, std::size_t)>;

/// M is LDLᵀ plus a diagonally dominant matrix, and both of these are positive semidefinite.
void require_semidefinite(const Object& owner, const char* key, std::size_t n,
                          const Symmetric& matrix) {
  within(key, [&] {
    const Object witness = owner.object(key, {"columns", "factor", "diagonal"});
    const std::size_t columns = witness.count("columns", 0, max_width);
    const Matrix factor = witness.rows("factor", columns, n);
    spend(512.0 * n * n);
    const Matrix square = row_products(
        factor, witness.has("diagonal")
                    ? row_products(factor, nonnegative_diagonal(witness.row("diagonal", columns)))
                    : factor);
    std::vector<Rational> diagonal(n);
    std::vector<Rational> others(n);
    for (std::size_t i = 0; i < n; ++i) {
      diagonal[i] = matrix(i, i) - square.at(i, i);
      for (std::size_t j = 0; j < i; ++j) {
        const Rational magnitude = abs(matrix(i, j) - square.at(i, j));
        spend(dot_steps(16, bits_of(magnitude), bits_of(others[i]) + bits_of(others[j])));
        others[i] += magnitude;
        others[j] += magnitude;
      }
    }
    for (std::size_t i = 0; i < n; ++i) {
      require_that(diagonal[i], Is::at_least, others[i], "row ", i,
                   " of M - L D L^T, its diagonal entry and the rest");
    }
  });
}

/// By elimination. A semidefinite matrix with a zero on its diagonal has a zero row there.
std::size_t semidefinite_rank(const Matrix& matrix) {
  const std::size_t n = matrix.rows();
  spend(dot_steps(8.0 * n * n * n, n * matrix.bits(), n * matrix.bits()));
  std::vector<Rational> rest(n * n);
  for (std::size_t k = 0; k < n * n; ++k) rest[k] = matrix.numerator(k / n, k % n);
  std::size_t rank = 0;
  for (std::size_t k = 0; k < n; ++k) {
    if (rest[k * n + k] == 0) continue;
    ++rank;
    for (std::size_t i = k + 1; i < n; ++i) {
      const Rational factor = rest[i * n + k] / rest[k * n + k];
      for (std::size_t j = k + 1; j < n; ++j) rest[i * n + j] -= factor * rest[k * n + j];
    }
  }
  return rank;
}

Entries negated(Entries entries) {
  for (auto& entry : entries) entry.second = -entry.second;
  return entries;
}

/// One unit of each pair, if all units fall into pairs with opposite weights and biases.
std::optional<Indices> halves_of_pairs(const Layer& layer) {
  Indices halves;
  std::map<std::pair<Entries, Integer>, std::size_t> awaited;
  for (std::uint32_t unit = 0; unit < layer.units(); ++unit) {
    const std::pair own(layer.weights.entries(unit), layer.bias.numerator(0, unit));
    if (const auto found = awaited.find(own); found != awaited.end() && found->second > 0) {
      --found->second;
    } else {
      ++awaited[{negated(own.first), -own.second}];
      halves.push_back(unit);
    }
  }
  if (2 * halves.size() != layer.units()) return std::nullopt;
  return halves;
}

/// The matrix A of a layer whose Gram matrix is AᵀA. Records whether the layer is two-sided.
Matrix gram_factor(Facts& facts, std::size_t index) {
  const Layer& layer = facts.layers()[index];
  const std::optional<Indices> halves =
      layer.activation == Activation::relu ? halves_of_pairs(layer) : std::nullopt;
  facts.two_sided[index] = halves || layer.activation == Activation::bidirectional;
  spend(dot_steps(layer.weights.stored(), layer.weights.bits(), 1));
  return halves ? layer.weights.select(*halves) : layer.weights;
}

Matrix column_products(const Matrix& a) {
  const Matrix columns = a.transposed();
  return row_products(columns, columns);
}

void record_eigenvalues(Facts& facts, std::size_t layer, const Interval& bounds) {
  Interval& known = facts.eigenvalues.try_emplace(layer, bounds).first->second;
  known = {std::max(known.lower, bounds.lower), std::min(known.upper, bounds.upper)};
}

void record_lipschitz(Facts& facts, const Rational& square) {
  facts.squared_lipschitz = std::min(facts.squared_lipschitz.value_or(square), square);
}

/// A, or the rows of A and then of −A for a bidirectional layer.
Matrix output_weights(const Layer& layer) {
  std::vector<Entries> rows;
  for (std::size_t k = 0; k < layer.outputs(); ++k) {
    rows.push_back(k < layer.units() ? layer.weights.entries(k) : negated(rows[k - layer.units()]));
  }
  return {rows, layer.inputs(), layer.weights.denominator()};
}

Matrix scaled_identity(std::size_t n, const Rational& factor) {
  require_room(n, bits_of(factor));
  std::vector<Entries> rows(n);
  for (std::size_t k = 0; k < n && factor != 0; ++k) rows[k].emplace_back(k, factor.get_num());
  return {rows, n, factor.get_den()};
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

std::optional<Interval> distance_factors(const Facts& facts, std::size_t from, std::size_t to) {
  Interval product = {1, 1};
  for (std::size_t k = from; k < to; ++k) {
    if (!facts.eigenvalues.contains(k)) return std::nullopt;
    // The least and greatest square of the activation's difference quotient.
    Interval slopes = {1, 1};
    if (facts.two_sided.at(k)) {
      slopes.lower = fraction(1, 2);
    } else if (const Layer& layer = facts.layers()[k]; layer.activation != Activation::linear) {
      const Rational square = layer.slope * layer.slope;
      slopes = {layer.slope > 0 ? std::min<Rational>(1, square) : 0, std::max<Rational>(1, square)};
    }
    product.lower *= slopes.lower * facts.eigenvalues.at(k).lower;
    product.upper *= slopes.upper * facts.eigenvalues.at(k).upper;
    spend(512 + dot_steps(16, bits_of(product.lower), bits_of(product.lower)) +
          dot_steps(16, bits_of(product.upper), bits_of(product.upper)));
  }
  return product;
}

std::string check_gram(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "layer", "penalty", "projector_rank", "rank"});
  const std::size_t layer = claim.count("layer", 0, facts.layers().size() - 1);
  const Matrix a = gram_factor(facts, layer);
  // AᵀA and AAᵀ have the same eigenvalues apart from zeros, so the smaller one tells all.
  const Matrix gram = a.rows() < a.columns() ? row_products(a, a) : column_products(a);
  Rational trace = 0;
  Rational squares = 0;
  for (std::size_t i = 0; i < gram.rows(); ++i) {
    trace += gram.at(i, i);
    squares += squared_norm(gram, i);
  }
  const Rational penalty = claim.number("penalty");
  require_that(squares - 2 * trace + a.columns(), Is::equal_to, penalty, "|Q - I|^2");
  std::string statement = words("Layer ", layer, " has |W W^T - I|^2 = ", show(penalty));
  if (penalty == 0) {
    record_eigenvalues(facts, layer, {1, 1});
    facts.orthogonal[layer] = facts.two_sided.at(layer);
    if (facts.orthogonal[layer]) statement += ": it is orthogonal and bidirectional";
  }
  if (claim.has("projector_rank")) {
    const std::size_t rank = claim.count("projector_rank", 0, a.columns());
    require_that(trace, Is::equal_to, rank, "the trace of Q");
    const Matrix square = row_products(gram, gram);
    for (std::size_t i = 0; i < gram.rows(); ++i) {
      within(words("Q is no projector; row ", i, " of the square"),
             [&] { require_same_point(square, i, gram, i); });
    }
    statement += words(", and W W^T is a projector of rank ", rank);
  }
  if (claim.has("rank")) {
    const std::size_t rank = claim.count("rank", 0, a.columns());
    require_that(semidefinite_rank(gram), Is::equal_to, rank, "the rank of Q");
    statement += words(", and W has rank ", rank);
  }
  return statement + ".";
}

std::string check_spectrum(Facts& facts, const Json& value) {
  const Object claim(
      value, {"kind", "layer", "lower", "upper", "lower_witness", "upper_witness", "upper_on"});
  const std::size_t layer = claim.count("layer", 0, facts.layers().size() - 1);
  const Interval bounds = {claim.number("lower"), claim.number("upper")};
  require_that(bounds.lower, Is::at_least, 0, "lower");
  const bool on_units = claim.has("upper_on");
  require(!on_units || claim.text("upper_on") == "units", "upper_on is not \"units\"");
  const bool has_lower = bounds.lower > 0 || claim.has("lower_witness");
  const Matrix a = gram_factor(facts, layer);
  const Matrix gram = has_lower || !on_units ? column_products(a) : Matrix();
  if (has_lower) {
    require_semidefinite(claim, "lower_witness", gram.rows(), [&](auto i, auto j) -> Rational {
      return i == j ? gram.at(i, j) - bounds.lower : gram.at(i, j);
    });
  }
  const Matrix products = on_units ? row_products(a, a) : gram;
  require_semidefinite(claim, "upper_witness", products.rows(), [&](auto i, auto j) -> Rational {
    return (i == j ? bounds.upper : 0) - products.at(i, j);
  });
  record_eigenvalues(facts, layer, bounds);
  return words("In layer ", layer, ", the eigenvalues of W W^T lie between ", show(bounds.lower),
               " and ", show(bounds.upper),
               facts.two_sided.at(layer) ? "; the layer is bidirectional." : ".");
}

std::string check_distance(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "from", "to", "lower", "upper"});
  const std::size_t from = claim.count("from", 0, facts.layers().size() - 1);
  const std::size_t to = claim.count("to", from + 1, facts.layers().size());
  const Interval bounds = {claim.number("lower"), claim.number("upper")};
  const std::optional<Interval> factors = distance_factors(facts, from, to);
  if (!factors) reject("no earlier claim bounds the eigenvalues of one of the layers");
  require_that(bounds.lower, Is::at_most, factors->lower, "lower, and the product of the factors");
  require_that(bounds.upper, Is::at_least, factors->upper, "upper, and the product of the factors");
  if (to - from == facts.layers().size()) record_lipschitz(facts, bounds.upper);
  return words("For any two real inputs of ", name_layers(from, to),
               ", |dz|^2/|dx|^2 lies between ", show(bounds.lower), " and ", show(bounds.upper),
               bounds.lower > 0 ? ", so the map is injective." : ".");
}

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
  record_lipschitz(facts, bound * bound);
  return "For any two real inputs of the network, |dz|/|dx| is at most " + show(bound) + ".";
}

}  // namespace hullproof_check
