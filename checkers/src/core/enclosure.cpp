#include "enclosure.hpp"

#include "exact_bounds.hpp"
#include "resources.hpp"

namespace hullproof_check {
Enclosure single_numbers(const std::vector<Rational>& values) {
  Enclosure own;
  for (const Rational& value : values) own.push_back({value, value});
  return own;
}

std::vector<Enclosure> enclose(const Stretch& stretch, const Matrix& inputs, const Indices& rows) {
  require(stretch.from == 0, "an enclosure starts from the input");
  require_room(2.0 * rows.size() * stretch.outputs(), 512);
  std::vector<Enclosure> all(rows.size());
  for_blocks(rows.size(), 1, [&](std::size_t k, std::size_t /*end*/) {
    const Region point{single_numbers(values_of(inputs, rows[k]))};
    const Cases no_cases;
    const std::optional<Floats> no_floats;
    const Problem problem{stretch.graph, no_cases, point, no_floats, 3};
    ExactBounds bounds(problem);
    while (bounds.bounded() <= stretch.to)
      within(words("node ", bounds.bounded(), " at row ", rows[k]), [&] { bounds.bound_next(); });
    all[k] = bounds.of(stretch.to).ends;
  });
  return all;
}

std::vector<Enclosure> enclose(const Stretch& stretch, const Matrix& inputs) {
  return enclose(stretch, inputs, first_indices(inputs.rows()));
}

std::vector<Enclosure> enclose_or_evaluate(const Stretch& stretch, const Matrix& inputs) {
  if (stretch.is_enclosed()) return enclose(stretch, inputs);
  const Matrix values = evaluate(stretch, inputs);
  require_room(2.0 * values.rows() * values.columns(), values.bits());
  std::vector<Enclosure> all;
  for (std::size_t row = 0; row < values.rows(); ++row)
    all.push_back(single_numbers(values_of(values, row)));
  return all;
}

Middles middles_of(const std::vector<Enclosure>& enclosures, std::size_t width) {
  std::vector<Rational> middles;
  Rational radius = 0;
  for (const Enclosure& enclosure : enclosures) {
    for (const auto& [lower, upper] : enclosure) {
      middles.push_back(times(lower + upper, fraction(1, 2)));
      radius = std::max<Rational>(radius, upper - middles.back());
    }
  }
  const Matrix all = row_of(middles);
  std::vector<Entries> rows(enclosures.size());
  for (auto& [place, value] : all.entries(0))
    rows[place / width].emplace_back(place % width, std::move(value));
  return {{rows, width, all.denominator()}, radius};
}

}  // namespace hullproof_check
