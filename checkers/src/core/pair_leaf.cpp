#include "pair_leaf.hpp"

#include "resources.hpp"
#include "row_squares.hpp"
#include "slope.hpp"
#include "step_text.hpp"

namespace hullproof_check {
namespace {

using Measure = PairRatio::Measure;

/// A number whose square is at most `square`, or else at least that.
ShortBall root_near(const Rational& square, bool from_below) {
  const long half = (static_cast<long>(bits_of(square.get_num())) -
                     static_cast<long>(bits_of(square.get_den()))) /
                        2 -
                    56;
  const Integer whole = ceiling_of(square.get_num(), -2 * half, square.get_den());
  return {to_machine(sqrt(whole)) + (from_below ? -1 : 1), 0, half};
}

/// The model's rows times their multipliers, in variables that are scaled likewise.
class ScaledModel {
 public:
  ScaledModel(const PairRule& rule, const ChangeModel& model,
              const std::vector<Rational>& multipliers, const ShortBall& bound)
      : rule_(rule), inputs_(model.inputs) {
    const std::vector<Interval>& box = rule.changes.unit.region.box;
    for (std::uint32_t j = 0; j < inputs_; ++j) {
      if (box[j].upper > 0) free_.push_back(j);
    }
    for (std::size_t a = 0; rule.span != nullptr && a < rule.span->rows(); ++a) {
      std::vector<ShortBall>& row = span_.emplace_back();
      for (const Rational& x : values_of(*rule.span, a)) row.push_back(short_ball(ball_of(x)));
    }
    for (const Rational& d : multipliers) inverses_.push_back(short_ball(ball_of(1 / d)));
    require_room(4.0 * (model.changes.size() + model.limits.size() + inputs_) * variables(), 128);
    for (const ChangeModel::Row& row : model.changes) add(row, bound.inverse(), changes_);
    for (std::size_t q = 0; q < multipliers.size(); ++q)
      add(model.limits[q], short_ball(ball_of(multipliers[q])), limits_);
  }

  bool holds() && {
    if (variables() == 0) return true;
    const auto joined = [](BallRows first, BallRows second) {
      std::ranges::move(second, std::back_inserter(first));
      return first;
    };
    if (rule_.ratio.is_most && span_.empty())
      return has_norm_below_one(joined(std::move(changes_), std::move(limits_)), room());
    BallRows moved = input_rows();
    if (rule_.ratio.is_most) std::swap(moved, changes_);
    return outweighs(joined(std::move(changes_), loose_rows()),
                     joined(std::move(moved), std::move(limits_)), room());
  }

 private:
  std::size_t variables() const {
    return (span_.empty() ? free_.size() : span_.size()) + inverses_.size();
  }

  void add(const ChangeModel::Row& row, const ShortBall& factor, BallRows& to) {
    const ShortBall unit = factor.doubled(-rule_.changes.grid.bits);
    const auto entry = [&](std::size_t j) { return ShortBall(row.weights[j], 0, 0) * unit; };
    spend(64.0 * (row.weights.size() + span_.size() * inputs_));
    std::vector<ShortBall>& own = to.emplace_back();
    own.reserve(variables());
    for (const std::vector<ShortBall>& along : span_) {
      ShortBall& sum = own.emplace_back();
      for (const std::uint32_t j : free_) sum = sum + entry(j) * along[j];
    }
    for (std::size_t k = 0; span_.empty() && k < free_.size(); ++k) own.push_back(entry(free_[k]));
    for (std::size_t q = 0; q < inverses_.size(); ++q)
      own.push_back(entry(inputs_ + q) * inverses_[q]);
    errors_.push_back(ShortBall(row.error, 0, 0) * unit);
  }

  /// The rows err by at most this times the length of the variables.
  ShortBall room() const {
    std::vector<ShortBall> lengths;
    for (const std::vector<ShortBall>& along : span_) lengths.push_back(length_of(along));
    return length_of(errors_) * (span_.empty() ? 1 : length_of(lengths));
  }

  BallRows input_rows() const {
    BallRows rows(free_.size(), std::vector<ShortBall>(variables()));
    for (std::size_t k = 0; k < free_.size(); ++k) {
      if (span_.empty()) rows[k][k] = 1;
      for (std::size_t a = 0; a < span_.size(); ++a) rows[k][a] = span_[a][free_[k]];
    }
    return rows;
  }

  BallRows loose_rows() const {
    BallRows rows(inverses_.size(), std::vector<ShortBall>(variables()));
    for (std::size_t q = 0; q < rows.size(); ++q) rows[q][variables() - rows.size() + q] = 1;
    return rows;
  }

  const PairRule& rule_;
  std::size_t inputs_;
  Indices free_;
  BallRows span_;
  std::vector<ShortBall> inverses_;
  BallRows changes_;
  BallRows limits_;
  std::vector<ShortBall> errors_;
};

/// A change is its row's part on the inputs, plus at most the sum of gain · |limit's part on the
/// inputs| over the loose places. All counts in steps.
class Gains {
 public:
  Gains(const ChangeModel& model, const ChangeModel::Row& change, int bits)
      : error(change.error), model_(model), bits_(bits) {
    const std::size_t count = model.limits.size();
    spend(8.0 * count * (count + 2.0 * model.inputs));
    for (std::size_t q = 0; q < count; ++q)
      gains_.push_back(std::abs(change.weights[model.inputs + q]));
    // A limit reads only the variables of earlier nodes.
    for (std::size_t q = count; q-- > 0;) {
      const ChangeModel::Row& limit = model.limits[q];
      for (std::size_t p = 0; p < q; ++p) gains_[p] += times(q, limit.weights[model.inputs + p]);
      error += times(q, limit.error);
    }
  }

  /// The sum over the loose places of gain · |weight(limit)|.
  template <class Weight>
  Int128 of(const Weight& weight) const {
    Int128 sum = 0;
    for (std::size_t q = 0; q < gains_.size(); ++q) sum += times(q, weight(model_.limits[q]));
    return sum;
  }
  Int128 of_input(std::size_t j) const {
    return of([&](const ChangeModel::Row& limit) { return limit.weights[j]; });
  }

  Int128 error;

 private:
  Int128 times(std::size_t q, Int128 weight) const {
    const Int128 size = weight < 0 ? -weight : weight;
    require_on_grid(gains_[q] < grid_limit && size < grid_limit);
    return scaled_up(gains_[q] * size, -bits_);
  }

  const ChangeModel& model_;
  int bits_;
  std::vector<Int128> gains_;
};

/// |limit · x| ≤ |limit · α| + Σ |limit| · |x − α| for any point α of the cube.
Int128 most_on_cube(const ChangeModel& model, const ChangeModel::Row& change, int bits) {
  constexpr int places = 30;
  const Gains gains(model, change, bits);
  Int128 total = gains.error;
  std::vector<std::int64_t> point;
  for (std::size_t j = 0; j < model.inputs; ++j) {
    const Int128 weight = change.weights[j];
    const Int128 radius = fitted(0, gains.of_input(j)).upper;
    const Int128 one = 1 << places;
    const Int128 at = radius == 0 ? 0 : std::clamp(weight * one / radius, -one, one);
    point.push_back(static_cast<std::int64_t>(at));
    total += std::max(weight + scaled_up(radius * (one - at), -places),
                      scaled_up(radius * (one + at), -places) - weight);
  }
  return total + gains.of([&](const ChangeModel::Row& limit) {
    Int128 sum = 0;
    for (std::size_t j = 0; j < model.inputs; ++j) sum += Int128{limit.weights[j]} * point[j];
    return scaled_up(sum < 0 ? -sum : sum, -places);
  });
}

}  // namespace

void PairRule::close(char letter, std::string_view rest, const GridBounds& branch) const {
  require(branch.bounded() > ratio.node, "node ", ratio.node, " has no bounds yet");
  const bool is_slope = ratio.measure == Measure::slope;
  const bool is_quadratic = ratio.measure == Measure::euclidean || (!is_slope && !ratio.is_most);
  const auto [loose, multipliers] =
      parse_loose_places(rest, branch.problem(), ratio.node + 1, is_quadratic);
  const int bits = changes.grid.bits;
  const auto require_within = [&](const Rational& lower, const Rational& upper) {
    require_that(ratio.is_most ? upper : lower, ratio.is_most ? Is::at_most : Is::at_least,
                 ratio.bound, "the branch's bound");
  };
  const auto value_of = [&](Int128 steps) {
    return Rational(Rational(from_machine(steps)) >> bits);
  };
  if (letter == 'g') {
    require(is_slope, "the measure is no slope");
    const auto [lower, upper] = change_by_intervals(changes, branch, loose, ratio.value);
    return require_within(lower, upper);
  }
  const std::size_t width = changes.unit.graph[ratio.node].width;
  const ChangeModel model =
      model_changes(changes, branch, loose, is_slope ? Indices{ratio.value} : first_indices(width));
  if (is_slope) {
    const Gains gains(model, model.changes[0], bits);
    const Int128 middle = model.changes[0].weights[ratio.input];
    const Int128 radius = gains.of_input(ratio.input) + gains.error;
    return require_within(value_of(middle - radius), value_of(middle + radius));
  }
  if (!is_quadratic) {
    for (const ChangeModel::Row& row : model.changes)
      require_within(0, value_of(most_on_cube(model, row, bits)));
    return;
  }
  const Rational square =
      ratio.measure == Measure::max ? times(ratio.bound, ratio.bound) * width : ratio.bound;
  require(square > 0, "the bound is 0");
  require(ScaledModel(*this, model, multipliers, root_near(square, ratio.is_most)).holds(),
          "the multipliers do not make the form positive");
}

}  // namespace hullproof_check
