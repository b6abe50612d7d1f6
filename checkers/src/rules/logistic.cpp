// Which estimates of a logistic regression are finite. The likelihood grows without a maximum along
// the directions on which no comparison is negative, and the claim describes the cone of those.
#include <map>

#include "core/comparisons.hpp"
#include "core/rank.hpp"
#include "core/resources.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

using ComparisonSigns = std::vector<signed char>;

/// Rows, of which there may be none.
Matrix any_rows(const Object& claim, const char* key, std::size_t length) {
  return claim.texts(key).empty() ? Matrix({}, length, 1) : claim.rows(key, length);
}

/// The terms that `aliases` shows to be combinations of earlier ones in the model.
Indices aliased_terms(const Points& points, const Indices& terms, const Matrix& aliases) {
  const Matrix& x = points.coordinates;
  Indices aliased;
  for (std::size_t k = 0; k < aliases.rows(); ++k) {
    const Entries relation = aliases.entries(k);
    require(!relation.empty(), "alias ", k, " is 0");
    aliased.push_back(relation.back().first);
    Entries weights;
    for (const auto& [term, value] : relation) {
      require(std::ranges::binary_search(terms, term) == (term != aliased.back()), "alias ", k,
              " does not give a new term by earlier ones of the model");
      if (term > 0) weights.emplace_back(term - 1, value);
    }
    const auto [least, greatest] =
        range_on(x, first_indices(points.size()), {{weights}, x.columns(), 1});
    for (const Extreme& extreme : {least, greatest}) {
      require_that(extreme.value + aliases.numerator(k, 0), Is::equal_to, 0, "alias ", k,
                   " at row ", extreme.row);
    }
  }
  return aliased;
}

/// 1 for the comparisons on which all the directions are positive. They are 0 on the others.
ComparisonSigns separated_by(const Comparisons& model, const Matrix& directions) {
  ComparisonSigns first(model.size());
  for (std::size_t k = 0; k < directions.rows(); ++k) {
    const ComparisonSigns signs = model.signs(directions, k);
    const auto negative = std::ranges::find(signs, -1);
    require(negative == signs.end(), "direction ", k, " is negative on comparison ",
            negative - signs.begin());
    require(k == 0 || signs == first, "directions 0 and ", k, " separate different comparisons");
    first = signs;
  }
  return first;
}

struct WeightedSum {
  Matrix rows;
  Matrix total;
};

WeightedSum positive_sum(const Comparisons& model, const Object& owner, const char* key) {
  const Object fields = owner.object(key, {"comparisons", "weights"});
  const Indices comparisons = fields.list("comparisons", model.size());
  const Matrix weights = fields.row("weights", comparisons.size());
  for (std::size_t k = 0; k < comparisons.size(); ++k) {
    require(weights.numerator(0, k) > 0, key, ": the weight of comparison ", comparisons[k],
            " is not positive");
  }
  const Matrix rows = model.rows(comparisons);
  return {rows, weighted_sum(weights, rows)};
}

/// Rejects unless `free` is a basis of the vectors that are 0 on the comparisons that are not
/// separated, every direction of the cone is among those, and only 0 is 0 on all comparisons.
void require_span_of_cone(const Comparisons& model, const Object& claim, const Matrix& free,
                          const ComparisonSigns& separated) {
  require(free.rows() <= model.coefficients(), "there are more free vectors than coefficients");
  const auto [tied, total] = positive_sum(model, claim, "balance");
  require(total.entries(0).empty(), "the rows of the balance do not cancel");
  require(has_rank(tied, model.coefficients() - free.rows()),
          "the rows of the balance leave more than ", counted(free.rows(), "vector"), " free");
  model.require_same_zeros(free, separated);
  const Matrix spanning = model.rows(claim.list("spanning", model.size()));
  require(has_rank(row_products(spanning, free), free.rows()),
          "the spanning comparisons do not tell the free vectors apart");
}

/// The sign that a coefficient has throughout the cone: a sum of rows is a multiple of it there.
int proved_sign(const Comparisons& model, const Object& proof, const Matrix& free,
                const Entries& own) {
  require(!own.empty(), "a sign is claimed for a finite coefficient");
  const Entries sum = row_products(positive_sum(model, proof, "sum").total, free).entries(0);
  require(sum.size() == own.size(), "a sum is no multiple of its coefficient");
  for (std::size_t k = 0; k < sum.size(); ++k) {
    require(sum[k].first == own[k].first &&
                times(sum[k].second, own[0].second) == times(own[k].second, sum[0].second),
            "a sum is no multiple of its coefficient");
  }
  return sgn(sum[0].second) * sgn(own[0].second);
}

std::string describe_estimates(const Comparisons& model, const Object& claim, const Matrix& free,
                               const Matrix& directions) {
  const Matrix by_coefficient = free.transposed();
  std::map<std::size_t, int> signs;
  for (const Object& proof : claim.objects("signs", {"coefficient", "sum"})) {
    const std::size_t j = proof.count("coefficient", 0, model.coefficients() - 1);
    signs[j] = proved_sign(model, proof, free, by_coefficient.entries(j));
  }
  std::map<std::string, std::vector<std::string>> groups;
  for (std::size_t j = 0; j < model.coefficients(); ++j) {
    if (by_coefficient.entries(j).empty()) continue;
    bool both = false;
    spend(64.0 * directions.rows());
    for (std::size_t k = 0; k < directions.rows(); ++k) {
      both = both || sgn(directions.numerator(k, j)) * sgn(directions.numerator(0, j)) <= 0;
    }
    groups[signs.contains(j) ? (signs[j] > 0 ? "To +infinity" : "To -infinity")
           : both            ? "Not finite, and of either sign"
                             : "Not finite"]
        .push_back(model.name_coefficient(j));
  }
  std::string text;
  for (const auto& [fate, names] : groups) {
    text += words(
        " ", fate, ": ",
        listed(names.size(), names.size(), [&names = names](std::size_t k) { return names[k]; }),
        ".");
  }
  return text + (groups.empty() ? " All estimates are finite." : " Any other estimate is finite.");
}

std::string describe_separation(const Points& points, const ComparisonSigns& separated) {
  const std::size_t others = points.names.size() - 1;
  Indices perfect;
  for (std::uint32_t row = 0; row < points.size(); ++row) {
    const auto own = separated.begin() + row * others;
    if (std::find(own, own + others, 0) == own + others) perfect.push_back(row);
  }
  if (perfect.size() == points.size()) return "complete separation";
  if (std::ranges::count(separated, 1) == 0) return "overlap";
  return "quasi-complete separation, and predicts " +
         (perfect.empty() ? "no row" : name_rows(perfect)) + " perfectly";
}

}  // namespace

std::string check_logistic(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "terms", "aliases", "baseline", "directions", "balance",
                             "free", "spanning", "signs"});
  const Points& points = facts.points();
  const std::size_t all_terms = points.coordinates.columns() + 1;
  const Indices terms = claim.distinct_list("terms", all_terms);
  const Indices aliased = aliased_terms(points, terms, any_rows(claim, "aliases", all_terms));
  const std::size_t baseline = claim.count("baseline", 0, points.names.size() - 1);
  const Comparisons model(points, terms, baseline);
  const Matrix directions = any_rows(claim, "directions", model.coefficients());
  const ComparisonSigns separated = separated_by(model, directions);
  const Matrix free = any_rows(claim, "free", model.coefficients());
  require_span_of_cone(model, claim, free, separated);

  const auto name_terms = [&](const Indices& some) {
    return listed(some.size(), max_width,
                  [&](std::size_t k) { return name_term(points, some[k]); });
  };
  return words("The logistic regression on ", name_terms(terms), ", with the baseline class ",
               points.names[baseline], ", has ", describe_separation(points, separated), ".",
               describe_estimates(model, claim, free, directions),
               aliased.empty() ? "" : " Aliased with earlier terms: " + name_terms(aliased) + ".");
}

}  // namespace hullproof_check
