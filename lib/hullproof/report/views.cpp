#include "hullproof/report/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/hulls/projection.hpp"
#include "hullproof/model/pieces.hpp"

namespace hullproof {
namespace {

using Reals = std::vector<double>;

double inner(const Reals& left, const Reals& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

/// Principal components by power iteration and deflation.
class Components {
 public:
  explicit Components(const Coordinates& sample) : offsets_(offsets_of(sample, true)) {
    remove(Reals(sample.size(), 1));
  }

  /// Takes from each column what these scores, one a point, explain.
  void remove(const Reals& scores) {
    const double norm = inner(scores, scores);
    if (norm == 0) return;
    const Reals loadings = combined(scores);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      for (std::size_t j = 0; j < loadings.size(); ++j)
        offsets_.rows[i][j] -= scores[i] * loadings[j] / norm;
    }
  }

  /// The direction of most variance, which is then removed.
  Unit take() {
    Reals direction(offsets_.units.size());
    for (std::size_t j = 0; j < direction.size(); ++j) direction[j] = 1 + std::sin(j + 1.0) / 2;
    for (int round = 0; round < 60; ++round) {
      direction = combined(scores_along(direction));
      const double length = std::sqrt(inner(direction, direction));
      if (length < 1e-20) return {};
      for (double& entry : direction) entry /= length;
    }
    remove(scores_along(direction));
    // Weights on one binary grid keep the exact values short.
    const Rational finest = std::ranges::max(offsets_.units) * 4096;
    Vector weights;
    for (std::size_t j = 0; j < direction.size(); ++j) {
      weights.emplace_back(nearest_integer(direction[j] * finest / offsets_.units[j]));
    }
    return dense_unit(weights);
  }

 private:
  Reals scores_along(const Reals& direction) const {
    Reals scores;
    for (const Reals& row : offsets_.rows) scores.push_back(inner(row, direction));
    return scores;
  }

  Reals combined(const Reals& scores) const {
    Reals sum(offsets_.units.size());
    for (std::size_t i = 0; i < scores.size(); ++i) {
      for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += scores[i] * offsets_.rows[i][j];
    }
    return sum;
  }

  Offsets offsets_;
};

}  // namespace

Offsets offsets_of(const Coordinates& points, bool by_column) {
  const std::size_t n = points.dimensions();
  const IntegerVector origin = points.numerators(0);
  std::vector<long> bits(n);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < n; ++j)
      bits[j] = std::max<long>(bits[j], bit_length(points.numerator(i, j) - origin[j]));
  }
  const long widest = std::ranges::max(bits);
  for (long& own : bits) own = by_column && own > 0 ? own : widest;
  Offsets offsets{std::vector<Reals>(points.size(), Reals(n)), {}};
  for (std::size_t j = 0; j < n; ++j)
    offsets.units.emplace_back(power_of_two(bits[j]) / points.denominator());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      offsets.rows[i][j] = scaled_double(points.numerator(i, j) - origin[j], bits[j]);
    }
  }
  return offsets;
}

Spot View::spot(const Vector& point) const {
  const auto value = [&](const Unit& unit) -> Rational {
    return weighted_sum(unit, point) + unit.bias;
  };
  return {value(map.units[0]), value(map.units[1])};
}

Coordinates View::sheet(const Coordinates& points, const Rows& rows) const {
  std::vector<Vector> spots(rows.size());
  for (const Unit& unit : map.units) {
    const ScaledVector weights = over_common_denominator(dense_weights(unit, map.inputs));
    const Integer denominator = weights.denominator * points.denominator();
    const IntegerVector levels = project(points, rows, weights.numerators);
    for (std::size_t k = 0; k < rows.size(); ++k)
      spots[k].emplace_back(fraction(levels[k], denominator) + unit.bias);
  }
  return Coordinates(spots);
}

std::vector<Spot> View::spots(const Coordinates& points, const Rows& rows) const {
  return spots_of(sheet(points, rows), run_of_rows(rows.size()));
}

Window View::window(const std::vector<Spot>& spots) const {
  Window result = window_around(spots, x_has_unit && y_has_unit);
  result.x.label = x_label;
  result.y.label = y_label;
  result.x.ticks = x_has_unit;
  result.y.ticks = y_has_unit;
  return result;
}

View overview(const Coordinates& sample, char letter) {
  const std::size_t n = sample.dimensions();
  if (n == 1)
    return {{1, {dense_unit({1}), {}}, Activation::linear}, {letter}, "", "", true, false};
  if (n == 2) {
    return {{2, {dense_unit({1, 0}), dense_unit({0, 1})}, Activation::linear},
            fmt::format("{}₁", letter),
            fmt::format("{}₂", letter),
            ""};
  }
  Components components(sample);
  return {{n, {components.take(), components.take()}, Activation::linear},
          "first principal component",
          "second principal component",
          fmt::format("The {} dimensions are projected on their first two principal components, "
                      "with the columns scaled to like ranges.",
                      n),
          false,
          false};
}

View view_along(const Coordinates& sample, const Unit& hyperplane) {
  const Vector normal = dense_weights(hyperplane, sample.dimensions());
  const Unit distance =
      scaled(hyperplane, 1 / root_towards(Towards::above, dot(normal, normal), 6));
  const Layer across{sample.dimensions(), {distance}, Activation::linear};
  Reals scores;
  for (const Reals& row : offsets_of(evaluate(across, sample), true).rows) scores.push_back(row[0]);
  const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / scores.size();
  for (double& score : scores) score -= mean;
  Components components(sample);
  components.remove(scores);
  return {{sample.dimensions(), {distance, components.take()}, Activation::linear},
          "signed distance to the separator",
          "main other direction",
          "",
          true,
          false};
}

std::vector<Spot> spots_of(const Coordinates& sheet, const Rows& rows) {
  std::vector<Spot> spots;
  for (const std::uint32_t row : rows) {
    const Vector point = sheet.point(row);
    spots.push_back({point[0], point[1]});
  }
  return spots;
}

}  // namespace hullproof
