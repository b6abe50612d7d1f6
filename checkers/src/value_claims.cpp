// Claims that are settled by evaluating the network at finitely many inputs.
#include <algorithm>

#include "claims.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

Matrix evaluate_all(std::span<const Layer> layers, const Matrix& inputs) {
  return evaluate(layers, inputs, first_indices(inputs.rows()));
}

/// |Δz|²/|Δx|² for two rows and their images.
Rational ratio_of(const Matrix& inputs, const Matrix& images, std::size_t i, std::size_t j) {
  const Rational before = squared_distance(inputs, i, inputs, j);
  require(before != 0, "the two inputs are one point");
  return squared_distance(images, i, images, j) / before;
}

/// The numerators of the squared distances between a matrix's rows.
class PairDistances {
 public:
  explicit PairDistances(const Matrix& matrix) : matrix_(matrix), norms_(matrix.rows()) {
    spend(0.5 * matrix.rows() * dot_steps(matrix.stored(), matrix.bits(), matrix.bits()));
    for (std::size_t i = 0; i < matrix.rows(); ++i) dot(norms_[i], matrix, i, matrix, i);
  }
  void between(Integer& result, std::size_t i, std::size_t j) const {
    dot(result, matrix_, i, matrix_, j);
    result *= -2;
    result += norms_[i];
    result += norms_[j];
  }

 private:
  const Matrix& matrix_;
  std::vector<Integer> norms_;
};

void require_ratios_within(const Interval& bounds, const Indices& rows, const Matrix& inputs,
                           const Matrix& images) {
  const Rational root = fraction(images.denominator(), inputs.denominator());
  const Rational lower = bounds.lower * root * root;
  const Rational upper = bounds.upper * root * root;
  spend(0.5 * rows.size() * rows.size() *
        dot_steps(8, bits_of(lower) + bits_of(upper), 2 * (inputs.bits() + images.bits())));
  const PairDistances of_inputs(inputs);
  const PairDistances of_images(images);
  for_blocks(rows.size(), 16, [&](std::size_t begin, std::size_t end) {
    Integer before;
    Integer after;
    for (std::size_t j = begin + 1; j < rows.size(); ++j) {
      for (std::size_t i = begin; i < std::min(j, end); ++i) {
        of_inputs.between(before, i, j);
        of_images.between(after, i, j);
        if (lower.get_num() * before <= after * lower.get_den() &&
            after * upper.get_den() <= upper.get_num() * before) {
          continue;
        }
        const Rational ratio = ratio_of(inputs, images, i, j);
        reject("the ratio of rows ", rows[i], " and ", rows[j], ": ",
               ratio < bounds.lower ? failure(ratio, Is::at_least, bounds.lower)
                                    : failure(ratio, Is::at_most, bounds.upper));
      }
    }
  });
}

/// Rejects a unit that changes sign on the ray from row 0 of `ends` through row 1.
void require_steady_signs(const Layer& layer, const Matrix& ends) {
  if (layer.activation == Activation::linear) return;
  const Layer affine{layer.weights, layer.bias};
  const Matrix values = evaluate_all({&affine, 1}, ends);
  for (std::size_t unit = 0; unit < layer.units(); ++unit) {
    const Rational start = values.at(0, unit);
    require_that(start * (values.at(1, unit) - start), Is::at_least, 0, "unit ", unit,
                 " changes sign; its value times its slope");
  }
}

}  // namespace

std::string check_classification(Facts& facts, const Json& value) {
  const Object claim(value, {"kind"});
  const Points& points = facts.points();
  const Layer& last = facts.layers().back();
  require(points.names.size() >= 2, "there is one class only");
  require(last.activation == Activation::linear && last.units() == points.names.size(),
          "the last layer is not linear with one unit a class");
  const Matrix outputs = evaluate_all(facts.layers(), points.coordinates);
  for (std::size_t row = 0; row < points.size(); ++row) {
    for (std::size_t k = 0; k < last.units(); ++k) {
      const bool own = k == points.labels[row];
      if (sgn(outputs.numerator(row, k)) == (own ? 1 : -1)) continue;
      reject("output ", k, " at row ", row, " of class ", points.names[points.labels[row]], ": ",
             failure(outputs.at(row, k), own ? Is::above : Is::below, 0));
    }
  }
  facts.classifies = true;
  const std::size_t depth = facts.layers().size() - 1;
  return words("The network classifies all ", points.size(),
               " points: ", depth == 0 ? "" : "after " + name_layers(0, depth) + ", ",
               "each class is linearly separable from the rest.");
}

std::string check_values(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "inputs", "outputs"});
  const std::span<const Layer> layers = facts.layers();
  const bool listed = claim.has("inputs");
  const Matrix own_inputs = listed ? claim.rows("inputs", layers[0].inputs()) : Matrix();
  const Matrix& inputs = listed ? own_inputs : facts.points().coordinates;
  const Matrix outputs = claim.rows("outputs", layers.back().outputs(), inputs.rows());
  const Matrix images = evaluate_all(layers, inputs);
  for (std::size_t i = 0; i < inputs.rows(); ++i) {
    within("the output at row " + std::to_string(i),
           [&] { require_same_point(images, i, outputs, i); });
  }
  std::string statement = "The network ";
  if (inputs.rows() <= 4) {
    for (std::size_t i = 0; i < inputs.rows(); ++i) {
      statement +=
          words(i > 0 ? ", " : "maps ", name_point(inputs, i), " to ", name_point(outputs, i));
    }
    return statement + ".";
  }
  statement += words("gives the listed outputs at ", listed ? "the " : "all ", inputs.rows(),
                     listed ? " listed inputs" : " points");
  if (listed) return statement + ".";
  // An indicator is constant on each class, which is worth saying.
  std::string constants;
  for (const Indices& rows : facts.points().members) {
    const Entries first = outputs.entries(rows[0]);
    const auto differs = [&](std::uint32_t row) { return outputs.entries(row) != first; };
    if (std::any_of(rows.begin(), rows.end(), differs)) return statement + ".";
    constants += words(constants.empty() ? ": " : ", ", name_point(outputs, rows[0]), " on class ",
                       facts.points().names[facts.points().labels[rows[0]]]);
  }
  return statement + constants + ".";
}

std::string check_ratio(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "first", "second", "from", "to", "ratio"});
  const std::size_t from = claim.count("from", 0, facts.layers().size() - 1);
  const std::size_t to = claim.count("to", from + 1, facts.layers().size());
  const std::span<const Layer> layers = facts.layers().subspan(from, to - from);
  const Matrix inputs = within("first and second", [&] {
    return Matrix::parse({claim.text("first"), claim.text("second")}, layers[0].inputs());
  });
  const Rational ratio = claim.number("ratio");
  require_that(ratio_of(inputs, evaluate_all(layers, inputs), 0, 1), Is::equal_to, ratio,
               "the ratio");
  return words("The inputs ", name_point(inputs, 0), " and ", name_point(inputs, 1),
               " are at a squared distance of ", show(squared_distance(inputs, 0, inputs, 1)),
               ", and have ", ratio == 0 ? "one image" : "|dz|^2/|dx|^2 = " + show(ratio),
               " under ", name_layers(from, to), ".");
}

std::string check_distortion(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "points", "depth", "smallest", "largest"});
  const Points& points = facts.points();
  const std::size_t depth = claim.count("depth", 1, facts.layers().size());
  const Indices rows = read_set(points, claim.at("points")).rows;
  const Matrix inputs = points.coordinates.select(rows);
  const Matrix images = evaluate_all(facts.layers().first(depth), inputs);
  const auto reached = [&](const char* key) {
    const Object extreme = claim.object(key, {"rows", "ratio"});
    const Indices pair = extreme.list("rows", points.size());
    require(pair.size() == 2, key, " does not name two rows");
    const auto place = [&](std::uint32_t row) {
      require(std::binary_search(rows.begin(), rows.end(), row), "row ", row, " is not in the set");
      return std::lower_bound(rows.begin(), rows.end(), row) - rows.begin();
    };
    const Rational ratio = extreme.number("ratio");
    require_that(ratio_of(inputs, images, place(pair[0]), place(pair[1])), Is::equal_to, ratio,
                 "the ", key, " ratio");
    return std::pair(ratio, show(ratio) + " (" + name_rows(pair) + ")");
  };
  const auto [lower, smallest] = reached("smallest");
  const auto [upper, largest] = reached("largest");
  require_ratios_within({lower, upper}, rows, inputs, images);
  return words("Over the pairs of ",
               rows.size() < points.size() ? words(rows.size(), " of the") : "all", " ",
               points.size(), " points, |dz|^2/|dx|^2 under ", name_layers(0, depth), " runs from ",
               smallest, " to ", largest, ".");
}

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
  // While no unit changes sign the layers are affine on the ray, so t = 0 and t = 1 tell all.
  Matrix ends = row_products(Matrix::parse({"1 0", "1 1"}, 2), given.transposed());
  for (std::size_t k = 0; k < layers.size(); ++k) {
    within(name_layers(k, k + 1), [&] { require_steady_signs(layers[k], ends); });
    ends = evaluate_all(layers.subspan(k, 1), ends);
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
               show(growth), ".");
}

std::string check_radius(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "radii"});
  const Points& points = facts.points();
  if (!facts.squared_lipschitz) reject("no earlier claim bounds the whole network");
  const Rational squared_bound = *facts.squared_lipschitz;
  require(facts.layers().back().outputs() >= 2, "the network has one output only");
  const Matrix radii = claim.row("radii", points.size());
  const Matrix outputs = evaluate_all(facts.layers(), points.coordinates);
  std::vector<Rational> positive;
  for (std::size_t row = 0; row < points.size(); ++row) {
    const Rational radius = radii.at(0, row);
    require_that(radius, Is::at_least, 0, "the radius of row ", row);
    if (radius == 0) continue;
    spend(64.0 * outputs.columns() +
          dot_steps(32, bits_of(squared_bound) + bits_of(radius),
                    bits_of(radius) + outputs.bits() + bits_of(outputs.denominator())));
    std::vector<Integer> levels;
    for (std::size_t k = 0; k < outputs.columns(); ++k) levels.push_back(outputs.numerator(row, k));
    std::partial_sort(levels.begin(), levels.begin() + 2, levels.end(), std::greater());
    const Rational lead = fraction(levels[0] - levels[1], outputs.denominator());
    require_that(lead, Is::above, 0, "the lead g at row ", row);
    require_that(2 * squared_bound * radius * radius, Is::at_most, lead * lead,
                 "2 L^2 r^2 and g^2 at row ", row);
    positive.push_back(radius);
  }
  if (positive.empty()) return "No point has a positive radius.";
  return words("At ", positive.size(), " of the ", points.size(),
               " points, the largest output stays the largest at any distance below the point's ",
               "radius. The least of these radii is ",
               show(*std::min_element(positive.begin(), positive.end())), ".");
}

}  // namespace hullproof_check
