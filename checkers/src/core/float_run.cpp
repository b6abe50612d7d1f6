#include "float_run.hpp"

#include <algorithm>

namespace hullproof_check {

Rational nearest_float(const Rational& x, const Floats& floats) {
  long exponent = static_cast<long>(bits_of(x.get_num()) - bits_of(x.get_den()));
  if (abs(x) < shifted(1, exponent)) --exponent;
  const long top = static_cast<long>(floats.top);
  const long step = std::max(exponent, 1 - top) + 1 - static_cast<long>(floats.digits);
  const Rational above = shifted(x, -step) + fraction(1, 2);
  Integer whole = -ceiling_of(Rational(-above));
  if (above == whole && mpz_odd_p(whole.get_mpz_t())) --whole;
  Rational result = shifted(whole, step);
  require_that(abs(result), Is::below, shifted(1, top + 1), "the run overflows");
  return result;
}

std::vector<Rational> run_in_floats(const Graph& graph, const std::vector<Rational>& input,
                                    const Floats& floats) {
  require(!has_doubts(graph), "one float run needs weights without a doubt");
  FloatRun run{floats, input};
  for (const Node& node : graph)
    run.values.push_back(node.visit([&](const auto& op) { return op.run_in_floats(run); }));
  return run.values.back();
}

}  // namespace hullproof_check
