#include "hullproof/answers/common.hpp"

namespace hullproof {

Fields answer_of(const LogisticJob& /*job*/, const LogisticResult& result) {
  const auto coefficient = [&](const Coefficient& own) {
    Fields fields = {{"name", own.name},
                     {"class", result.points.class_names()[own.label]},
                     {"estimate", own.estimate_word()}};
    if (own.variable) fields["column"] = own.variable->name;
    if (own.variable && own.variable->level) fields["level"] = own.variable->level;
    if (!own.estimate) fields["aliased_with"] = each(own.aliased_with);
    if (own.estimate == Estimate::undecided_infinity) fields["sign_undecided"] = true;
    return fields;
  };
  const auto reference = [](const Feature& factor) {
    return Fields{{"column", factor.name}, {"level", factor.level}};
  };
  const auto near_alias = [](const NearlyAliased& own) {
    return Fields{{"name", own.name}, {"aliased_with", each(own.aliased_with)}} |
           details({{"column_number", own.column + 1}});
  };
  // A row with successes and failures is two points.
  std::size_t rows = 1;
  for (std::size_t k = 1; k < result.points.size(); ++k)
    rows += result.points.line(k) != result.points.line(k - 1) ? 1 : 0;
  return details({{"rows", rows}}) | about(result) | about(result.counts, result.points) |
         Fields{{"verdict", result.verdict},
                {"baseline", result.points.class_names()[result.baseline]},
                {"coefficients", each(result.coefficients, coefficient)},
                {"reference_levels", each(result.references, reference)},
                {"nearly_aliased", each(result.nearly_aliased, near_alias)},
                {"perfectly_predicted", lines_of(result.points, result.perfect)},
                {"partly_predicted", lines_of(result.points, result.partial)}};
}

}  // namespace hullproof
