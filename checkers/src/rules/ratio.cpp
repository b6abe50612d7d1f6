// What some layers do to the distance between two inputs.
#include "core/enclosure.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

/// At most the squared distance between any two points of the enclosures.
Rational squared_gap(const Enclosure& a, const Enclosure& b) {
  Rational sum = 0;
  for (std::size_t k = 0; k < a.size(); ++k) {
    const Rational gap = std::max<Rational>({0, a[k].lower - b[k].upper, b[k].lower - a[k].upper});
    sum += times(gap, gap);
  }
  return sum;
}

}  // namespace

std::string check_ratio(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "first", "second", "from", "to", "ratio", "least"});
  require(facts.deepest() > 0, "the certificate has no network");
  const std::size_t from = claim.count("from", 0, facts.deepest() - 1);
  const std::size_t to = claim.count("to", from + 1, facts.deepest());
  const Stretch layers = facts.between(from, to);
  const Matrix inputs = within("first and second", [&] {
    return Matrix::parse({claim.text("first"), claim.text("second")}, layers.inputs());
  });
  const Rational apart = squared_distance(inputs, 0, inputs, 1);
  std::string result;
  if (claim.has("least")) {
    require(facts.version >= 3, "least is of a later version");
    require(!claim.has("ratio") && facts.given_layers.empty(),
            "least is for a graph, in place of ratio");
    require_that(apart, Is::above, 0, "the inputs' squared distance");
    const Rational least = claim.number("least");
    const std::vector<Enclosure> images = enclose(layers, inputs);
    require_that(least * apart, Is::at_most, squared_gap(images[0], images[1]),
                 "least times |dx|^2, and the squared gap");
    result = "|dz|^2/|dx|^2 >= " + show(least, Round::down);
  } else {
    const Rational ratio = claim.number("ratio");
    require_that(ratio_of(inputs, evaluate(layers, inputs), 0, 1), Is::equal_to, ratio,
                 "the ratio");
    result = ratio == 0 ? "one image" : "|dz|^2/|dx|^2 = " + show(ratio);
  }
  return words("The inputs ", name_point(inputs, 0), " and ", name_point(inputs, 1),
               " are at a squared distance of ", show(apart), ", and have ", result, " under ",
               facts.name_between(from, to), ".");
}

}  // namespace hullproof_check
