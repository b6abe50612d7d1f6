// Inputs near some points or hulls at which the output of their class is not the largest alone.
#include <algorithm>
#include <set>

#include "core/drift.hpp"
#include "core/enclosure.hpp"
#include "core/float_run.hpp"
#include "core/region.hpp"
#include "rules.hpp"

namespace hullproof_check {

std::string check_broken(Facts& facts, const Json& value) {
  const Object claim(
      value, {"kind", "norm", "range", "ranges", "scales", "outputs", "precision", "inputs"});
  const Points& points = facts.points();
  const Neighbourhoods how(claim, points, facts.network().outputs(), facts.version);
  const std::optional<Floats> floats = read_optional_floats(claim, facts.graph());
  const std::vector<Object> entries = claim.objects("inputs", {"near", "radius", "input"});
  require(!entries.empty(), "there are no inputs");

  std::vector<Rational> radii;
  std::vector<std::string_view> texts;
  Indices labels;
  std::set<std::uint32_t> covered;
  for (const Object& entry : entries) {
    within(words("input ", radii.size()), [&] {
      const Combination near = read_combination(points, entry.at("near"));
      for (const std::uint32_t row : near.rows)
        require(covered.insert(row).second, "row ", row, " is named twice");
      labels.push_back(points.class_of(near.rows));
      radii.push_back(entry.number("radius"));
      how.require_near(entry.row("input", points.coordinates.columns()), near.point, radii.back());
      texts.push_back(entry.text("input"));
    });
  }
  const Matrix inputs = Matrix::parse(texts, points.coordinates.columns());
  std::vector<Enclosure> outputs(entries.size());
  if (!floats) outputs = enclose_or_evaluate(facts.network(), inputs);
  std::optional<Drift> drift;
  if (!facts.network().is_enclosed()) drift.emplace(facts.graph());
  for (std::size_t k = 0; k < entries.size(); ++k) {
    Enclosure& y = outputs[k];
    if (floats) y = single_numbers(run_in_floats(facts.graph(), values_of(inputs, k), *floats));
    const Rational own = y[how.outputs[labels[k]]].upper + 2 * (drift ? drift->at(inputs, k) : 0);
    y.erase(y.begin() + how.outputs[labels[k]]);
    require_that(std::ranges::max(y, {}, &Interval::lower).lower, Is::at_least, own, "input ", k,
                 ": the best other output, and that of its class");
  }

  const auto [least, most] = std::ranges::minmax(radii);
  const std::string subject = covered.size() == entries.size()
                                  ? words(entries.size(), " of the ", points.size(), " points")
                                  : counted(entries.size(), "hull") + " of points of one class";
  return words(
      name_run(floats), ", for ", subject,
      ", another output is at least as large as that of their class",
      most == 0
          ? (covered.size() == entries.size() ? ", at the point itself" : ", within the hull")
          : words(" at an input within ", least == most ? "" : "a radius of their own, at most ",
                  show(most, Round::up), " ", how.name(false)),
      ".", how.name_outputs(points), floats ? name_roundings(facts.graph()) : "");
}

}  // namespace hullproof_check
