#include "hullproof/hulls/exact_test.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "hullproof/hulls/projection.hpp"

namespace hullproof {
namespace {

/// A normal of the cloud, rounded in the data's own units to a given number of bits.
class RoundedNormal {
 public:
  RoundedNormal(const Cloud& cloud, const std::vector<double>& plane)
      : cloud_(cloud), normal_(plane.begin(), plane.end() - 1) {
    // Dropping all weights below this moves a margin by a sixteenth of its own noise at most.
    const double noise = noise_level(normal_) / normal_.size() / 16;
    for (std::size_t j = 0; j < normal_.size(); ++j) {
      if (!(std::abs(normal_[j]) > noise)) {
        normal_[j] = 0;
        continue;
      }
      const long exponent = std::ilogb(normal_[j]) + 1 - cloud.exponent(j);
      top_ = std::max(top_, exponent);
      bottom_ = std::min(bottom_, exponent);
    }
  }

  /// With this many bits nothing is rounded away; 0 for the zero normal.
  long full_bits() const { return top_ < bottom_ ? 0 : top_ - bottom_ + 53; }

  /// In the cloud's coordinates, with bias 0.
  std::vector<double> plane(long bits) const {
    std::vector<double> result(normal_.size() + 1);
    for (std::size_t j = 0; j < normal_.size(); ++j) {
      const long shift = bits - top_ - cloud_.exponent(j);
      const double scaled = std::scalbln(normal_[j], shift);
      result[j] = std::isinf(scaled) ? normal_[j] : std::scalbln(std::round(scaled), -shift);
    }
    return result;
  }

  IntegerVector integers(long bits) const {
    IntegerVector result;
    for (std::size_t j = 0; j < normal_.size(); ++j) {
      const long shift = bits - top_ - cloud_.exponent(j);
      const double scaled = std::scalbln(normal_[j], shift);
      result.push_back(std::isinf(scaled) ? Integer(Rational(normal_[j]) << shift)
                                          : Integer(std::round(scaled)));
    }
    return result;
  }

 private:
  const Cloud& cloud_;
  std::vector<double> normal_;
  long top_ = std::numeric_limits<int>::min();
  long bottom_ = std::numeric_limits<int>::max();
};

Rows nearest_rows(RowSpan rows, std::span<const double> margins, std::size_t count) {
  Rows nearest = smallest_below(margins, std::numeric_limits<double>::infinity(), count);
  for (std::uint32_t& position : nearest) position = rows[position];
  return nearest;
}

}  // namespace

std::optional<Hyperplane> confirm_plane(const Sides& sides, const std::vector<double>& plane) {
  std::vector<double> margins(sides.size());
  sides.margins(plane.data(), margins.data());
  const double gap = sides.gap(margins);
  const RoundedNormal normal(sides.cloud, plane);
  if (normal.full_bits() == 0 || !std::isfinite(gap)) return std::nullopt;

  // The points nearest to the plane tell how few bits will do.
  // That is a support, and some more that rounding could bring nearer.
  const std::size_t count = sides.dimensions() + 64;
  const Rows first = nearest_rows(sides.first, std::span(margins).first(sides.first.size()), count);
  const Rows second =
      nearest_rows(sides.second, std::span(margins).last(sides.second.size()), count);
  const Sides near{sides.cloud, first, second};
  margins.resize(near.size());
  long bits = 0;
  // Bit by bit for short weights, and then in steps of 3%, which nobody sees in the result.
  for (; bits < normal.full_bits(); bits += 1 + bits / 32) {
    near.margins(normal.plane(bits).data(), margins.data());
    if (near.gap(margins) >= gap / 2) break;
  }
  for (long more = 1;; bits += more, more *= 2) {
    std::optional<Hyperplane> found =
        hyperplane_along(sides.cloud.exact(), sides.first, sides.second, normal.integers(bits));
    if (found || bits >= normal.full_bits()) return found;
  }
}

std::optional<Hyperplane> confirm_normal(const Coordinates& coordinates, RowSpan first,
                                         RowSpan second, const IntegerVector& normal) {
  std::optional<Hyperplane> whole = hyperplane_along(coordinates, first, second, normal);
  if (!whole) return std::nullopt;
  long length = 0;
  for (const Integer& weight : normal) length = std::max<long>(length, bit_length(weight));
  // Each trial is an exact pass over all points, so the steps are of 25%.
  for (long bits = 1; bits < length; bits += 1 + bits / 4) {
    IntegerVector shorter;
    for (const Integer& weight : normal) {
      shorter.push_back(nearest_integer(weight * power_of_two(bits - length)));
    }
    if (auto found = hyperplane_along(coordinates, first, second, shorter)) return found;
  }
  return whole;
}

IntegerMatrix overlap_equations(const Coordinates& coordinates, RowSpan first, RowSpan second) {
  const std::size_t n = coordinates.dimensions();
  const std::size_t columns = first.size() + second.size();
  const IntegerVector origin = coordinates.numerators(first.front());
  IntegerMatrix equations(n + 2, columns);
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t k = 0; k < columns; ++k) {
      const bool is_first = k < first.size();
      Integer cell = coordinates.numerator(is_first ? first[k] : second[k - first.size()], j);
      cell -= origin[j];
      equations(j, k) = std::move(cell);
      if (!is_first) equations(j, k) = -equations(j, k);
    }
  }
  for (std::size_t k = 0; k < columns; ++k) equations(k < first.size() ? n : n + 1, k) = 1;
  return equations;
}

IntegerVector overlap_right_side(std::size_t dimensions) {
  IntegerVector right(dimensions + 2);
  right[dimensions] = right[dimensions + 1] = 1;
  return right;
}

std::optional<Overlap> split_weights(RowSpan first, RowSpan second, const ScaledVector& weights) {
  Overlap overlap;
  for (std::size_t k = 0; k < weights.numerators.size(); ++k) {
    if (weights.numerators[k] < 0) return std::nullopt;
    if (weights.numerators[k] == 0) continue;
    Combination& side = k < first.size() ? overlap.first : overlap.second;
    side.rows.push_back(k < first.size() ? first[k] : second[k - first.size()]);
    side.weights.numerators.push_back(weights.numerators[k]);
  }
  for (Combination* side : {&overlap.first, &overlap.second}) {
    make_primitive(side->weights.numerators);
    side->weights.denominator = 0;
    for (const Integer& weight : side->weights.numerators) side->weights.denominator += weight;
  }
  return overlap;
}

std::optional<Overlap> confirm_overlap(const Coordinates& coordinates, RowSpan first,
                                       RowSpan second, const Budget& budget) {
  if (first.empty() || second.empty()) return std::nullopt;
  const std::optional<ScaledVector> weights =
      solve(overlap_equations(coordinates, first, second),
            overlap_right_side(coordinates.dimensions()), budget);
  return weights ? split_weights(first, second, *weights) : std::nullopt;
}

std::optional<Overlap> confirm_overlap(const Sides& sides, Rows support, const Budget& budget) {
  std::ranges::sort(support);
  const SomeSides some(sides, support);
  return confirm_overlap(sides.cloud.exact(), some.first, some.second, budget);
}

}  // namespace hullproof
