// Claims about convex hulls. An affine function is positive on a hull if it is on the points, so
// each of them comes down to the least and greatest value of a function on some rows.
#include <algorithm>
#include <mutex>

#include "claims.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

struct Extreme {
  Rational value;
  std::uint32_t row;
};

struct Range {
  Extreme least;
  Extreme greatest;
};

/// The range of weights · x on rows of `points`, of which there is at least one.
Range range_on(const Matrix& points, const Indices& rows, const Matrix& weights) {
  spend(rows.size() * dot_steps(weights.stored(), weights.bits(), points.bits()) +
        dot_steps(32, weights.bits() + points.bits(),
                  bits_of(weights.denominator()) + bits_of(points.denominator())));
  using Level = std::pair<Integer, std::uint32_t>;
  std::vector<Level> extremes;
  std::mutex mutex;
  for_blocks(rows.size(), 1 + (1 << 20) / (64 + weights.stored()), [&](auto begin, auto end) {
    Level level;
    Level least;
    Level greatest;
    for (std::size_t k = begin; k < end; ++k) {
      dot(level.first, weights, 0, points, level.second = rows[k]);
      if (k == begin || level.first < least.first) least = level;
      if (k == begin || level.first > greatest.first) greatest = level;
    }
    const std::lock_guard lock(mutex);
    extremes.insert(extremes.end(), {least, greatest});
  });
  const auto [least, greatest] = std::minmax_element(extremes.begin(), extremes.end());
  const Integer denominator = weights.denominator() * points.denominator();
  return {{fraction(least->first, denominator), least->second},
          {fraction(greatest->first, denominator), greatest->second}};
}

/// What `separation`, `overlap` and `margin` have in common: two sets, seen after some layers.
class TwoSets {
 public:
  TwoSets(const Facts& facts, const Object& claim)
      : points_(facts.points()),
        layers_(facts.first_layers(claim)),
        claim_(claim),
        first_(within("first", [&] { return read_set(points_, claim.at("first")); })),
        second_(within("second", [&] { return read_set(points_, claim.at("second")); })) {}

  std::size_t depth() const { return layers_.size(); }
  std::string subject() const {
    return words(depth() == 0 ? "The" : "After " + name_layers(0, depth()) + ", the", " hulls of ",
                 first_.name, " and of ", second_.name);
  }

  Matrix weights() const {
    return claim_.row("weights",
                      depth() == 0 ? points_.coordinates.columns() : layers_.back().outputs());
  }
  Extreme least_on_first(const Matrix& weights) const { return range(first_, weights).least; }
  Extreme greatest_on_second(const Matrix& weights) const {
    return range(second_, weights).greatest;
  }

  /// A point of each hull.
  std::pair<Matrix, Matrix> hull_points() const {
    Indices common;
    std::set_intersection(first_.rows.begin(), first_.rows.end(), second_.rows.begin(),
                          second_.rows.end(), std::back_inserter(common));
    if (!common.empty()) reject("both sets hold row ", common[0]);
    return {point_of(first_, "first_point"), point_of(second_, "second_point")};
  }

 private:
  Range range(const Set& set, const Matrix& weights) const {
    if (depth() == 0) return range_on(points_.coordinates, set.rows, weights);
    // As a last layer, the function lets the evaluation skip the units that it does not read.
    const Layer function{weights, Matrix::parse({"0"}, 1)};
    const Matrix values = evaluate(layers_, points_.coordinates, set.rows, &function);
    Range found = range_on(values, first_indices(values.rows()), Matrix::parse({"1"}, 1));
    found.least.row = set.rows[found.least.row];
    found.greatest.row = set.rows[found.greatest.row];
    return found;
  }

  Matrix point_of(const Set& set, const char* key) const {
    return within(key, [&] {
      const Combination combination = read_combination(points_, layers_, claim_.at(key));
      for (const std::uint32_t row : combination.rows) {
        require(std::binary_search(set.rows.begin(), set.rows.end(), row), "row ", row,
                " is not in its set");
      }
      return combination.point;
    });
  }

  const Points& points_;
  std::span<const Layer> layers_;
  const Object& claim_;
  Set first_;
  Set second_;
};

/// The hyperplanes of a decomposition, and the side of each on which a part lies.
class Sides {
 public:
  Sides(const Object& claim, const Matrix& points, const std::vector<Indices>& parts)
      : points_(points), parts_(parts) {
    for (const Object& plane : claim.objects("hyperplanes", {"weights", "bias"})) {
      planes_.emplace_back(plane.row("weights", points.columns()), plane.number("bias"));
    }
  }

  std::size_t hyperplanes() const { return planes_.size(); }

  /// Rejects a part that is not strictly on one side.
  bool is_positive(std::size_t plane, std::size_t part) {
    const auto [known, is_new] = positive_.try_emplace({plane, part});
    if (!is_new) return known->second;
    const auto& [weights, bias] = planes_[plane];
    spend(dot_steps(16, bits_of(bias), weights.bits() + points_.bits()));
    const auto [least, greatest] = range_on(points_, parts_[part], weights);
    known->second = least.value > -bias;
    if (!known->second && greatest.value >= -bias) {
      reject("hyperplane ", plane, " is ", show(least.value + bias), " <= 0 at row ", least.row,
             " and ", show(greatest.value + bias), " >= 0 at row ", greatest.row, " of part ",
             part);
    }
    return known->second;
  }

 private:
  const Matrix& points_;
  const std::vector<Indices>& parts_;
  std::vector<std::pair<Matrix, Rational>> planes_;
  std::map<std::pair<std::size_t, std::size_t>, bool> positive_;
};

/// The class of each part; rejects unless every point is in exactly one.
Indices classes_of_partition(const Points& points, const std::vector<Indices>& parts) {
  Indices classes;
  std::vector<bool> covered(points.size());
  for (const Indices& part : parts) {
    classes.push_back(
        within(words("part ", classes.size()), [&] { return points.class_of(part); }));
    for (const std::uint32_t row : part) {
      require(!covered[row], "row ", row, " is in the parts twice");
      covered[row] = true;
    }
  }
  for (std::size_t row = 0; row < points.size(); ++row) {
    require(covered[row], "row ", row, " is in no part");
  }
  return classes;
}

}  // namespace

std::string check_separation(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "first", "second", "weights", "bias", "depth"});
  const TwoSets sets(facts, claim);
  const Matrix weights = sets.weights();
  const Rational bias = claim.number("bias");
  const Extreme least = sets.least_on_first(weights);
  require_that(least.value + bias, Is::above, 0, "weights . x + bias at row ", least.row);
  const Extreme greatest = sets.greatest_on_second(weights);
  require_that(greatest.value + bias, Is::below, 0, "weights . x + bias at row ", greatest.row);
  return sets.subject() + " are disjoint: a hyperplane separates them strictly.";
}

std::string check_overlap(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "first", "second", "first_point", "second_point", "depth"});
  const TwoSets sets(facts, claim);
  const auto [first, second] = sets.hull_points();
  require_same_point(first, 0, second, 0);
  return sets.subject() + " overlap: no hyperplane separates them.";
}

std::string check_margin(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "first", "second", "first_point", "second_point", "weights",
                             "lower", "upper", "depth"});
  const TwoSets sets(facts, claim);
  const Matrix weights = sets.weights();
  const Rational lower = claim.number("lower");
  const Rational upper = claim.number("upper");
  const Extreme least = sets.least_on_first(weights);
  const Extreme greatest = sets.greatest_on_second(weights);
  require_that(least.value, Is::above, greatest.value, "weights . x at rows ", least.row, " and ",
               greatest.row);
  const Rational gap = least.value - greatest.value;
  require_that(lower, Is::at_most, gap * gap / squared_norm(weights, 0),
               "lower, and the squared width of the band");
  const auto [first, second] = sets.hull_points();
  require_that(squared_distance(first, 0, second, 0), Is::at_most, upper,
               "the squared distance between the two points, and upper");

  std::string statement = sets.subject() + " are disjoint, at a squared distance of " +
                          (lower == upper ? "" : show(lower) + " to ") + show(upper) + ".";
  const std::optional<Interval> factors = distance_factors(facts, 0, sets.depth());
  // The layers are not constant, since they part the sets, so the upper factor is positive.
  if (sets.depth() > 0 && factors) {
    statement += " Any two inputs whose images the band between these hulls separates are at a " +
                 words("squared distance of at least ", show(lower / factors->upper), ".");
  }
  return statement;
}

std::string check_decomposition(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "parts", "hyperplanes", "pairs", "depth"});
  const Points& points = facts.points();
  require(points.names.size() >= 2, "there is one class only");
  const std::span<const Layer> layers = facts.first_layers(claim);
  const std::vector<Indices> parts = claim.lists("parts", points.size());
  const Indices classes = classes_of_partition(points, parts);
  const Matrix images = layers.empty()
                            ? Matrix()
                            : evaluate(layers, points.coordinates, first_indices(points.size()));

  Sides sides(claim, layers.empty() ? points.coordinates : images, parts);
  const Indices pairs = claim.list("pairs", sides.hyperplanes());
  spend(0.5 * parts.size() * parts.size());
  std::size_t used = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (std::size_t j = i + 1; j < parts.size(); ++j) {
      if (classes[i] == classes[j]) continue;
      require(used < pairs.size(), "parts ", i, " and ", j, " have no hyperplane");
      const std::size_t plane = pairs[used++];
      const bool first_is_positive = sides.is_positive(plane, i);
      require(first_is_positive != sides.is_positive(plane, j), "hyperplane ", plane, " is ",
              first_is_positive ? "> 0" : "< 0", " on both part ", i, " and part ", j);
    }
  }
  require(used == pairs.size(), "pairs has ", pairs.size(), " entries, not ", used);

  std::vector<std::size_t> counts(points.names.size());
  for (const std::uint32_t label : classes) ++counts[label];
  std::string shares;
  for (std::size_t k = 0; k < counts.size(); ++k) {
    shares += words(k > 0 ? ", " : "", counts[k], " of ", points.names[k]);
  }
  facts.parts[layers.size()] = counts;
  return words(layers.empty() ? "The" : "After " + name_layers(0, layers.size()) + ", the",
               " points have a disjoint convex hull decomposition (DCHD) into ", parts.size(),
               " parts: ", shares, ".");
}

}  // namespace hullproof_check
