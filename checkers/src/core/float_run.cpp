#include "float_run.hpp"

#include <algorithm>
#include <span>

namespace hullproof_check {
namespace {

Rational shifted(const Rational& x, long exponent) {
  return exponent >= 0 ? Rational(x << exponent) : Rational(x >> -exponent);
}

}  // namespace

Rational nearest_float(const Rational& x, const Floats& floats) {
  long exponent = static_cast<long>(bits_of(x.get_num()) - bits_of(x.get_den()));
  if (abs(x) < shifted(1, exponent)) --exponent;
  const long top = static_cast<long>(floats.top);
  const long step = std::max(exponent, 1 - top) + 1 - static_cast<long>(floats.digits);
  const Rational above = shifted(x, -step) + fraction(1, 2);
  Integer whole;
  mpz_fdiv_q(whole.get_mpz_t(), above.get_num_mpz_t(), above.get_den_mpz_t());
  if (above == whole && mpz_odd_p(whole.get_mpz_t())) --whole;
  Rational result = shifted(whole, step);
  require_that(abs(result), Is::below, shifted(1, top + 1), "the run overflows");
  return result;
}

std::vector<Rational> run_in_floats(const Graph& graph, std::vector<Rational> input,
                                    const Floats& floats) {
  require(!has_doubts(graph), "one float run needs weights without a doubt");
  for (Rational& x : input) x = nearest_float(x, floats);
  std::vector<std::vector<Rational>> values = {std::move(input)};
  for (const Node& node : std::span(graph).subspan(1)) {
    const auto rounded = [&](const Rational& x) {
      return node.roundings == 0U || node.rounds_once ? x : nearest_float(x, floats);
    };
    std::vector<Rational> sums(node.width);
    for (std::size_t i = 0; i < node.width; ++i) {
      if (node.rectifies) {
        sums[i] = std::max<Rational>(values[*node.rectifies][i], 0);
        continue;
      }
      for (const auto& [source, map] : node.operands) {
        for (const auto& [j, numerator] : map->entries(i)) {
          const Rational weight = rounded(fraction(numerator, map->weights().denominator()));
          sums[i] = rounded(sums[i] + rounded(times(weight, values[source][j])));
        }
      }
      sums[i] = rounded(sums[i] + rounded(node.bias.at(0, i)));
      if (node.rounds_once) sums[i] = nearest_float(sums[i], floats);
    }
    values.push_back(std::move(sums));
  }
  return values.back();
}

}  // namespace hullproof_check
