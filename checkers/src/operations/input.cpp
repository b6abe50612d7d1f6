#include "input.hpp"

#include "core/exact_bounds.hpp"
#include "core/float_run.hpp"
#include "core/grid_pass.hpp"
#include "core/run_errors.hpp"
#include "core/stage.hpp"
#include "core/stretches.hpp"

namespace hullproof_check {

std::optional<Input> Input::pruned(Indices& units, const std::vector<Indices>& /*kept*/) const {
  units = first_indices(width);
  return *this;
}

void Input::prepare(Stage& stage, Plan& plan) const {
  stage.denominator = plan.inputs.denominator();
  stage.bits = plan.inputs.bits();
}

std::vector<Rational> Input::run_in_floats(const FloatRun& run) const {
  std::vector<Rational> rounded;
  for (const Rational& x : run.input) rounded.push_back(nearest_float(x, run.floats));
  return rounded;
}

bool Input::bound_errors(ErrorPass& pass, std::size_t v) const {
  ErrorPass::Bounds& own = pass.bounds[v];
  for (std::size_t i = 0; i < width; ++i)
    own.errors[i] = own.local[i] = pass.one_rounding(own.magnitudes[i]);
  return true;
}

void Input::require_stretch(const Stretches& /*known*/, std::size_t /*v*/,
                            const Rational& bound) const {
  require_that(1, Is::at_most, bound, "the input's stretch, and bound");
}

std::size_t Input::places(const Problem& problem) const { return problem.region.shape ? width : 0; }

ExactValues Input::first_bounds(const ExactBounds& bounds) const {
  return {bounds.problem().region.box};
}

// d · x is bounded on the shape, and the remainder on the box.
void Input::pull_back(ExactPass& pass, std::size_t v) const {
  const Region& region = pass.bounds.problem().region;
  std::vector<Rational>& c = pass.coefficients[v];
  if (region.shape) {
    std::vector<Rational> d;
    for (std::size_t j = 0; j < width; ++j) {
      d.push_back(pass.changed(v, j, c[j] * pass.slope(v, j).value_or(1)));
      c[j] -= d.back();
    }
    pass.total += region.least_on_shape(row_of(d));
  }
  for (std::size_t j = 0; j < width; ++j)
    pass.total += least_product(c[j], pass.bounds.of(v).ends[j]);
}

GridValues Input::first_bounds(const GridBounds& bounds) const {
  const int bits = bounds.grid().bits;
  GridValues values;
  for (const auto& [lower, upper] : bounds.problem().region.box)
    values.ends.push_back(fitted(scaled_down(lower, bits), -scaled_down(Rational(-upper), bits)));
  return values;
}

template <std::size_t L>
void Input::pull_back(GridPass<L>& pass, std::size_t v) const {
  const Region& region = pass.bounds().problem().region;
  Share<L>& c = pass.coefficients(v);
  if (region.shape) {
    const std::vector<std::int64_t>& given = pass.given_slopes(v, width);
    const std::vector<GridChange> changes = pass.changes_at(v);
    for (const GridChange& change : changes) c[change.place];
    pass.work += 2.0 * width;
    for (std::size_t l = 0; l < L && c.size() > 0; ++l) {
      std::vector<std::int32_t> row(width);
      for (std::size_t k = 0; k < c.size(); ++k) {
        const std::uint32_t j = c.unit(k);
        std::int64_t d = c.values[k][l];
        if (!given.empty() && given[j] >= 0) d = d * given[j] >> 30;
        const auto change = std::ranges::lower_bound(changes, j, {}, &GridChange::place);
        if (change != changes.end() && change->place == j) change->apply(d);
        // Any share may go to the shape, so a smaller one is as sound.
        row[j] = static_cast<std::int32_t>(std::clamp<std::int64_t>(d, -INT32_MAX, INT32_MAX));
        c.values[k][l] -= row[j];
      }
      if (std::ranges::count(row, 0) == std::ssize(row)) continue;
      pass.totals[l] += scaled_down(region.least_on_shape(Matrix(std::move(row))),
                                    c.exponents[l] + pass.bounds().grid().bits);
    }
  }
  // A change can leave a larger remainder, but a pass of one form multiplies in 128 bits.
  pass.add_least(c, [&x = pass.bounds().of(v).ends](std::uint32_t j) { return x[j]; });
}
template void Input::pull_back(GridPass<1>&, std::size_t) const;
template void Input::pull_back(GridPass<wide>&, std::size_t) const;

}  // namespace hullproof_check
