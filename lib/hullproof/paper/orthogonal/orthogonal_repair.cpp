// The Cayley transform maps any skew S and any B to a matrix with orthonormal columns: with
// T = I + S + BᵀB, it is 2T⁻¹ − I on top of 2BT⁻¹. So S and B can be rounded at will, and every
// such matrix has a rational one of its own shape as near as is wanted. Its denominator is det T,
// which is no power of two. For floats the layer is shrunk a little and completed instead.
#include "hullproof/paper/orthogonal/orthogonal_repair.hpp"

#include <fmt/format.h>

#include <Eigen/Dense>
#include <algorithm>

#include "hullproof/distances/audit/layer_audit.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/paper/orthogonal/completion.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// The nearest matrix with orthonormal rows or columns.
Eigen::MatrixXd polar_factor(const std::vector<Unit>& units, std::size_t inputs) {
  Eigen::MatrixXd a = Eigen::MatrixXd::Zero(units.size(), inputs);
  for (std::size_t u = 0; u < units.size(); ++u) {
    for (const Term& term : units[u].terms) a(u, term.input) = term.weight.get_d();
  }
  // Newton–Schulz steps converge from any singular values between 0 and √3.
  for (int round = 0; round < 100; ++round) {
    const Eigen::MatrixXd cube = a.rows() < a.cols() ? Eigen::MatrixXd(a * a.transpose() * a)
                                                     : Eigen::MatrixXd(a * (a.transpose() * a));
    const double step = (a - cube).norm();
    a = 1.5 * a - 0.5 * cube;
    // The error is then the square of this.
    if (step < 1e-9) break;
  }
  return a;
}

/// Signs D with which elimination in A + D meets no pivot below 1 in magnitude.
Eigen::VectorXd pivot_signs(Eigen::MatrixXd a) {
  Eigen::VectorXd signs(a.rows());
  for (Eigen::Index k = 0; k < a.rows(); ++k) {
    signs[k] = a(k, k) < 0 ? -1 : 1;
    const Eigen::Index rest = a.rows() - k - 1;
    a.bottomRightCorner(rest, rest) -=
        a.col(k).tail(rest) * a.row(k).tail(rest) / (a(k, k) + signs[k]);
  }
  return signs;
}

std::vector<Vector> cayley_rows(const Eigen::MatrixXd& a, int bits, const Budget& budget) {
  const Eigen::Index n = a.cols();
  const Eigen::VectorXd signs = pivot_signs(a.topRows(n));
  const Eigen::MatrixXd m =
      (Eigen::MatrixXd::Identity(n, n) + signs.asDiagonal() * a.topRows(n)).inverse();
  const Eigen::MatrixXd lower = a.bottomRows(a.rows() - n) * m;
  const auto rounded = [&](double value) { return Integer(std::round(std::ldexp(value, bits))); };
  // B is b over `scale`, and T is t over its square.
  const Integer scale = Integer(1) << bits;
  IntegerMatrix b(n, lower.rows());
  for (Eigen::Index j = 0; j < n; ++j) {
    for (Eigen::Index i = 0; i < lower.rows(); ++i) b(j, i) = rounded(lower(i, j));
  }
  IntegerMatrix t = lower.rows() > 0 ? row_products(b) : IntegerMatrix(n, n);
  for (Eigen::Index i = 0; i < n; ++i) {
    for (Eigen::Index j = 0; j < n; ++j)
      t(i, j) += scale * (i == j ? scale : rounded(m(i, j) - m(j, i)));
  }
  std::vector<Vector> rows(a.rows(), Vector(n));
  parallel_for(n, [&](Eigen::Index j) {
    IntegerVector side(n);
    side[j] = 2 * scale * scale;
    const auto [column, denominator] = solve(t, side, budget).value();
    for (Eigen::Index i = 0; i < n; ++i)
      rows[i][j] = signs[i] * (fraction(column[i], denominator) - (i == j ? 1 : 0));
    for (Eigen::Index i = 0; i < lower.rows(); ++i) {
      Integer sum = 0;
      for (Eigen::Index k = 0; k < n; ++k) sum += b(k, i) * column[k];
      rows[n + i][j] = fraction(sum, denominator * scale);
    }
  });
  return rows;
}

/// Rows of multiples of 2^−bits just within those of `a`, and those that complete them.
std::vector<Vector> completed_rows(const Eigen::MatrixXd& a, int bits, const Budget& budget) {
  for (int room = 4 - std::min(bits, 48); room < 0; room += 2) {
    std::vector<Vector> rows(a.rows());
    Layer layer{static_cast<std::size_t>(a.cols()), {}};
    for (Eigen::Index u = 0; u < a.rows(); ++u) {
      for (const double weight : a.row(u))
        rows[u].emplace_back(
            std::ldexp(std::round(std::ldexp(weight - std::ldexp(weight, room), bits)), -bits));
      layer.units.push_back(dense_unit(rows[u]));
    }
    const std::optional<std::vector<Unit>> added = orthogonal_completion(layer, bits, budget);
    if (!added) continue;
    for (const Unit& unit : *added) rows.push_back(dense_weights(unit, layer.inputs));
    return rows;
  }
  throw InputError("the layer cannot be completed in weights of this precision");
}

/// Exactly orthogonal weights: a row for each of the units, and perhaps more.
std::vector<Vector> orthogonal_rows(const std::vector<Unit>& units, std::size_t inputs,
                                    const Rational& penalty, std::optional<int> bits,
                                    const Budget& budget) {
  if (penalty == 0) {
    std::vector<Vector> rows;
    rows.reserve(units.size());
    for (const Unit& unit : units) rows.push_back(dense_weights(unit, inputs));
    return rows;
  }
  const Eigen::MatrixXd a = polar_factor(units, inputs);
  // With these bits, the rounding adds little to the change that is needed anyway.
  const auto n = static_cast<double>(inputs);
  const int needed =
      static_cast<int>(std::clamp(std::log2(64 * n * n / std::sqrt(penalty.get_d())), 16.0, 50.0));
  // Each weight is about as long as det T. 2^27 bits in all take the checker some seconds.
  const double length = a.size() * n * needed * (a.rows() > a.cols() ? 2 : 1);
  if (!bits && units.size() >= inputs && length <= 0x1p27) return cayley_rows(a, needed, budget);
  return completed_rows(a, bits.value_or(53), budget);
}

/// Gives each unit of the layer the new weights of the one of `halves` that it is, or negates.
Rational take_rows(Layer& layer, const std::vector<Unit>& halves, const std::vector<Vector>& rows) {
  Rational change = 0;
  std::vector<std::size_t> unpaired;
  std::size_t next = 0;
  const bool two_sided = halves.size() < layer.units.size();
  for (Unit& unit : layer.units) {
    const Unit opposite = scaled(unit, -1);
    const auto partner =
        std::ranges::find_if(unpaired, [&](std::size_t k) { return halves[k] == opposite; });
    Unit taken;
    if (partner != unpaired.end()) {
      taken = scaled(dense_unit(rows[*partner], opposite.bias), -1);
      unpaired.erase(partner);
    } else {
      if (two_sided) unpaired.push_back(next);
      taken = dense_unit(rows[next++], unit.bias);
    }
    change +=
        squared_distance(dense_weights(unit, layer.inputs), dense_weights(taken, layer.inputs));
    unit = std::move(taken);
  }
  return root_towards(Towards::above, decimal_towards(Towards::above, change, 8), 4);
}

}  // namespace

Repair repair_orthogonality(const Network& network, const Rational& tolerance,
                            std::optional<int> bits, const Budget& budget) {
  Repair repair{one_sided(network), {}};
  std::vector<Layer>& layers = repair.network.layers;
  const bool has_read_out = layers.size() > 1 && layers.back().activation == Activation::linear;
  std::optional<Rational> nearest;
  for (std::size_t k = 0; k < layers.size() - (has_read_out ? 1 : 0); ++k) {
    budget.poll();
    Layer& layer = layers[k];
    const std::size_t inputs = network.layers[k].inputs;
    const std::vector<Unit> halves = gram_units(layer);
    const Rational penalty = Gram({halves, inputs}).penalty();
    // Each missing unit leaves an eigenvalue 0.
    const Rational excess = penalty - (inputs - std::min(inputs, halves.size()));
    nearest = std::min(nearest.value_or(excess), excess);
    if (excess > tolerance) continue;
    budget.progress(fmt::format("making layer {} orthogonal", k + 1));
    RepairedLayer& repaired = repair.layers.emplace_back(RepairedLayer{k, layer, 0, 0});
    std::vector<Vector> rows = orthogonal_rows(halves, inputs, penalty, bits, budget);
    for (std::size_t u = 0; u < halves.size(); ++u) rows[u].resize(layer.inputs);
    repaired.change = take_rows(layer, halves, rows);
    const auto add = [&](const Unit& unit) {
      layer.units.push_back(unit);
      if (halves.size() < repaired.original.units.size()) layer.units.push_back(scaled(unit, -1));
    };
    for (std::size_t u = halves.size(); u < rows.size(); ++u) add(dense_unit(rows[u]));
    // The units that the layer before has gained pass through.
    for (std::size_t input = inputs; input < layer.inputs; ++input) add({{{input, 1}}});
    repaired.added = layer.units.size() - repaired.original.units.size();
    if (k + 1 < layers.size()) layers[k + 1].inputs = layer.outputs();
  }
  if (repair.layers.empty()) {
    throw InputError(fmt::format("no layer is within the tolerance; the nearest has the penalty {}",
                                 describe(nearest.value())));
  }
  return repair;
}

}  // namespace hullproof
