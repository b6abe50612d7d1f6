// What some layers do to the distance between two inputs.
#include "rules.hpp"

namespace hullproof_check {

std::string check_ratio(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "first", "second", "from", "to", "ratio"});
  require(facts.deepest() > 0, "the certificate has no network");
  const std::size_t from = claim.count("from", 0, facts.deepest() - 1);
  const std::size_t to = claim.count("to", from + 1, facts.deepest());
  const Stretch layers = facts.between(from, to);
  const Matrix inputs = within("first and second", [&] {
    return Matrix::parse({claim.text("first"), claim.text("second")}, layers.inputs());
  });
  const Rational ratio = claim.number("ratio");
  require_that(ratio_of(inputs, evaluate(layers, inputs), 0, 1), Is::equal_to, ratio, "the ratio");
  return words("The inputs ", name_point(inputs, 0), " and ", name_point(inputs, 1),
               " are at a squared distance of ", show(squared_distance(inputs, 0, inputs, 1)),
               ", and have ", ratio == 0 ? "one image" : "|dz|^2/|dx|^2 = " + show(ratio),
               " under ", facts.name_between(from, to), ".");
}

}  // namespace hullproof_check
