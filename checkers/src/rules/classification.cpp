// At every point, the output of its class is positive and all others are negative.
#include "rules.hpp"

namespace hullproof_check {

std::string check_classification(Facts& facts, const Json& value) {
  const Object claim(value, {"kind"});
  const Points& points = facts.points();
  const Layer& last = facts.layers().back();
  require(points.names.size() >= 2, "there is one class only");
  require(last.activation == Activation::linear && last.units() == points.names.size(),
          "the last layer is not linear with one unit a class");
  const Matrix outputs = evaluate(facts.network(), points.coordinates);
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

}  // namespace hullproof_check
