#include "hullproof/io/points/division.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "hullproof/io/points/number_block.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

Coordinates exact_quotients(const Coordinates& points, const Rational& divisor) {
  const Rational unit = 1 / (divisor * points.denominator());
  if (unit.get_num() == 1) return {points.dimensions(), points.cells(), unit.get_den()};
  IntegerVector cells;
  cells.reserve(points.size() * points.dimensions());
  for (std::size_t row = 0; row < points.size(); ++row) {
    for (const Integer& cell : points.numerators(row)) cells.emplace_back(cell * unit.get_num());
  }
  return {points.dimensions(), narrowest_cells(std::move(cells)), unit.get_den()};
}

Coordinates rounded_to(const Coordinates& points, Precision precision) {
  const auto nearest = [&](const Integer& numerator) {
    const std::optional<double> value =
        rounded(fraction(numerator, points.denominator()), precision);
    if (!value) throw InputError(fmt::format("a quotient overflows {}", precision_name(precision)));
    return short_binary(*value);
  };
  const std::size_t n = points.dimensions();
  const std::size_t step = 1 + 100'000 / n;
  const auto* narrow = std::get_if<std::vector<std::int16_t>>(&points.cells());
  const auto round = [&](std::size_t k, NumberBlock& block) -> const NumberBlock& {
    // Pixels have few values, so each is rounded once.
    std::unordered_map<std::int16_t, ShortNumber> known;
    for (std::size_t at = k * step * n; at < std::min(points.size(), (k + 1) * step) * n; ++at) {
      if (narrow == nullptr) {
        block.push(nearest(points.numerator(at / n, at % n)));
        continue;
      }
      const auto [entry, is_new] = known.try_emplace((*narrow)[at]);
      if (is_new) entry->second = nearest(entry->first);
      block.push(entry->second);
    }
    return block;
  };
  return assemble(n, 2, (points.size() + step - 1) / step, round);
}

}  // namespace

Coordinates divided(Coordinates coordinates, const ReadOptions& options) {
  if (!options.divide) return coordinates;
  if (const Coordinates::Pattern* pattern = coordinates.pattern()) {
    const Coordinates stored =
        divided({1, coordinates.stored(), coordinates.denominator()}, options);
    return {coordinates.dimensions(), *pattern, stored.stored(), stored.denominator()};
  }
  if (*options.divide <= 0) throw InputError("the divisor must be positive");
  coordinates = exact_quotients(coordinates, *options.divide);
  if (options.as) coordinates = rounded_to(coordinates, *options.as);
  if (options.note) {
    options.note(fmt::format(
        "every coordinate is divided by {}{}", decimal_or_fraction(*options.divide),
        options.as ? fmt::format(" and rounded to {} again", precision_name(*options.as)) : ""));
  }
  return coordinates;
}

}  // namespace hullproof
