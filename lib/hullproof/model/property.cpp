#include "hullproof/model/property.hpp"

#include <algorithm>
#include <utility>

#include "hullproof/model/pieces.hpp"

namespace hullproof {

Rational Inequality::level_at(const Vector& input, const Vector& output) const {
  return weighted_sum({outputs}, output) + weighted_sum({inputs}, input) + bias;
}

bool Inequality::holds_at(const Vector& input, const Vector& output) const {
  return strict ? level_at(input, output) < 0 : level_at(input, output) <= 0;
}

std::size_t DeclaredTensor::size() const {
  std::size_t count = 1;
  for (const std::size_t length : shape) count *= length;
  return count;
}

std::vector<Inequality*> Property::inequalities() {
  std::vector<Inequality*> all;
  const auto add = [&](std::vector<Case>& cases) {
    for (Case& one : cases) {
      for (Inequality& own : one) all.push_back(&own);
    }
  };
  for (Query& query : queries) add(query.cases);
  for (Choice& choice : choices) add(choice.cases);
  return all;
}

ValueRange range_of(const Coordinates& points) {
  const auto ends = [&](const auto& cells) -> ValueRange {
    const auto [least, most] = std::ranges::minmax_element(cells);
    return {fraction(cell_integer(*least), points.denominator()),
            fraction(cell_integer(*most), points.denominator())};
  };
  return std::visit(ends, points.cells());
}

Rational Region::squared_distance(const Vector& from, const Vector& to) const {
  Rational square = 0;
  for (std::size_t j = 0; j < from.size(); ++j) {
    if (from[j] == to[j] || scale(j) == 0) continue;
    const Rational x = (to[j] - from[j]) / scale(j);
    square = norm == Norm::euclidean ? square + x * x : std::max<Rational>(square, x * x);
  }
  return square;
}

Region region_around(Coordinates points, const Rational& radius, const Surroundings& how) {
  const std::size_t n = points.dimensions();
  Box box{Vector(n), Vector(n)};
  const auto enclose = [&](const auto& cells) {
    for (std::size_t j = 0; j < n; ++j) {
      std::size_t least = j;
      std::size_t most = j;
      for (std::size_t k = j + n; k < cells.size(); k += n) {
        if (cells[k] < cells[least]) least = k;
        if (cells[k] > cells[most]) most = k;
      }
      const Rational reach = how.scales.empty() ? radius : radius * how.scales[j];
      box.least[j] = fraction(cell_integer(cells[least]), points.denominator()) - reach;
      box.most[j] = fraction(cell_integer(cells[most]), points.denominator()) + reach;
      if (how.range && box.least[j] < how.range->least[j]) box.least[j] = how.range->least[j];
      if (how.range && box.most[j] > how.range->most[j]) box.most[j] = how.range->most[j];
    }
  };
  std::visit(enclose, points.cells());
  return {std::move(box), std::move(points), radius, how.norm, how.scales};
}

std::vector<Case> leaving(const Box& outputs) {
  std::vector<Case> cases;
  for (std::size_t k = 0; k < outputs.least.size(); ++k) {
    cases.push_back({{{{k, 1}}, {}, -outputs.least[k], true}});
    cases.push_back({{{{k, -1}}, {}, outputs.most[k], true}});
  }
  return cases;
}

std::vector<Case> rivals_of(std::size_t winner, std::size_t outputs) {
  std::vector<Case> cases;
  for (std::size_t k = 0; k < outputs; ++k) {
    if (k == winner) continue;
    Inequality rival{{{winner, 1}, {k, -1}}};
    std::ranges::sort(rival.outputs, {}, &Term::input);
    cases.push_back({std::move(rival)});
  }
  return cases;
}

}  // namespace hullproof
