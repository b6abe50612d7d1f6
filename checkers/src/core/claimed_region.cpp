#include "claimed_region.hpp"

namespace hullproof_check {
namespace {

bool is_box(const Object& claim, const Facts& facts) {
  if (!claim.has("around")) return true;
  require(facts.version >= 3, "around is of a later version");
  require(!claim.has("box"), "there is both box and around");
  return false;
}

std::string name_around(const Indices& rows, const Rational& radius, const Surroundings& how,
                        bool inwards) {
  return words("within ", show(radius, inwards ? Round::down : Round::up),
               rows.size() == 1 ? " of row " : " of the hull of rows ",
               listed(rows.size(), 6, [&](std::size_t k) { return words(rows[k]); }), " ",
               how.name(inwards), ",");
}

}  // namespace

ClaimedRegion read_region(const Object& claim, const Facts& facts) {
  if (is_box(claim, facts)) {
    Region box = read_box(claim, facts.graph()[0].width);
    std::string name = "with " + name_box(box, true);
    return {std::move(box), std::move(name)};
  }
  return within("around", [&]() -> ClaimedRegion {
    const Object around =
        claim.object("around", {"norm", "range", "ranges", "scales", "rows", "radius"});
    const Surroundings how(around, facts.points(), facts.version);
    const Indices rows = around.distinct_list("rows", facts.points().size());
    const Rational radius = around.number("radius");
    return {region_around(facts.points(), rows, radius, how), name_around(rows, radius, how, true)};
  });
}

std::string require_in_region(const Object& claim, const Facts& facts, const Matrix& x) {
  if (is_box(claim, facts)) {
    const Region region = read_box(claim, x.columns());
    for (std::size_t j = 0; j < x.columns(); ++j) {
      require_that(x.at(0, j), Is::at_least, region.box[j].lower, "input ", j);
      require_that(x.at(0, j), Is::at_most, region.box[j].upper, "input ", j);
    }
    return "has " + name_box(region, false) + ",";
  }
  return within("around", [&] {
    const Object around =
        claim.object("around", {"norm", "range", "ranges", "scales", "near", "radius"});
    const Surroundings how(around, facts.points(), facts.version);
    const Combination near = read_combination(facts.points(), around.at("near"));
    const Rational radius = around.number("radius");
    how.require_near(x, near.point, radius);
    return "lies " + name_around(near.rows, radius, how, false);
  });
}

}  // namespace hullproof_check
