// A sum whose products each meet at most k roundings is off by at most γₖ Σ|w||x|, where
// γₖ = ku/(1 − ku), plus a term for underflow. That is a unit's local error. In a single sum, no
// partial sum exceeds the larger of the positive and the negative part, which saves nearly half.
//
// Pushing local errors through |W| loses a factor at every layer, and soon hides a float16 run. So
// where a unit's sign is certain, its error is followed through the exact signed weights, from each
// output backwards. Only a unit that may change sign enters with its whole error.
//
// All is in integers. Errors are in fixed point, below the smallest float, and are rounded up.
#include "hullproof/rounding/error_bound.hpp"

#include <algorithm>
#include <span>

namespace hullproof {

struct IntegerUnits {
  struct Entry {
    std::size_t input;
    Integer weight;
  };
  std::vector<std::vector<Entry>> rows;
  IntegerVector biases;
  Integer denominator = 1;

  explicit IntegerUnits(const std::vector<Unit>& units) {
    for (const Unit& unit : units) {
      for (const Term& term : unit.terms) denominator = lcm(denominator, term.weight.get_den());
      denominator = lcm(denominator, unit.bias.get_den());
    }
    for (const Unit& unit : units) {
      std::vector<Entry>& row = rows.emplace_back();
      for (const Term& term : unit.terms)
        row.push_back({term.input, Integer(term.weight * denominator)});
      biases.emplace_back(unit.bias * denominator);
    }
  }
};

namespace {

/// Roundings beside a layer's own: of its input, of a leaky slope and its product, and of an
/// output that is printed in its shortest form.
constexpr std::size_t outer_roundings = 4;
/// Past this many products, following the signed weights from every output is too slow.
constexpr std::size_t max_backward_products = 4'000'000;

Integer divided_up(const Integer& numerator, const Integer& denominator) {
  Integer quotient;
  mpz_cdiv_q(quotient.get_mpz_t(), numerator.get_mpz_t(), denominator.get_mpz_t());
  return quotient;
}

void add_product(Integer& sum, const Integer& left, const Integer& right) {
  mpz_addmul(sum.get_mpz_t(), left.get_mpz_t(), right.get_mpz_t());
}

/// sum += |left| · right.
void add_magnitude_product(Integer& sum, const Integer& left, const Integer& right) {
  (sgn(left) < 0 ? mpz_submul : mpz_addmul)(sum.get_mpz_t(), left.get_mpz_t(), right.get_mpz_t());
}

}  // namespace

struct ErrorBound::Stage {
  IntegerUnits weights;
  IntegerUnits sizes;
  std::size_t roundings;
  /// The error of all underflows, in smallest normal numbers, for inputs up to 1.
  Integer underflows;
  /// The activation's slope below zero: 1 if it is linear.
  Rational slope;
  bool single_sum;
  bool follow_signs;
};

/// The analysis of one input.
class ErrorBound::Pass {
 public:
  Pass(const ErrorBound& bound, IntegerVector input, Integer denominator)
      : stages_(bound.stages_),
        digits_(significant_bits(bound.precision_)),
        top_(largest_exponent(bound.precision_)),
        point_(top_ + digits_),
        values_(std::move(input)),
        denominator_(std::move(denominator)),
        errors_(values_.size()) {}

  BoundedOutputs run() {
    for (const Stage& stage : stages_) {
      apply_weights(stage);
      activate(stage);
    }
    BoundedOutputs outputs;
    for (const Integer& value : values_) outputs.exact.push_back(fraction(value, denominator_));
    if (overflows_) return outputs;
    outputs.error.emplace();
    for (const Integer& error : errors_) outputs.error->push_back(Rational(error) >> point_);
    return outputs;
  }

 private:
  enum class Sign : char { positive, negative, uncertain };
  struct UnitTrace {
    Sign sign = Sign::uncertain;
    /// The local error, before the activation; if the sign is uncertain, all the error after it.
    Integer error;
  };

  void apply_weights(const Stage& stage) {
    IntegerVector reach(values_.size());
    for (std::size_t j = 0; j < reach.size(); ++j) {
      reach[j] = divided_up(abs(values_[j]) << point_, denominator_) + errors_[j];
    }
    const Integer one = Integer(1) << point_;
    const Integer underflow =
        (stage.underflows * std::max(one, std::ranges::max(reach)) >> (top_ - 1)) + 1;
    const Integer denominator = denominator_ * stage.weights.denominator;
    const std::size_t units = stage.weights.rows.size();
    IntegerVector values(units);
    IntegerVector errors(units);
    std::vector<UnitTrace>& traces = traces_.emplace_back(units);
    for (std::size_t u = 0; u < units; ++u) {
      values[u] = stage.weights.biases[u] * denominator_;
      for (const auto& [j, weight] : stage.weights.rows[u]) {
        if (sgn(reach[j]) == 0) continue;
        add_product(values[u], weight, values_[j]);
        add_magnitude_product(errors[u], weight, errors_[j]);
      }
      errors[u] = divided_up(errors[u], stage.weights.denominator);
      const Integer level = divided_up(abs(values[u]) << point_, denominator) + errors[u];
      traces[u].error = local_error(stage, u, reach, level, underflow);
      errors[u] += traces[u].error;
    }
    values_ = std::move(values);
    errors_ = std::move(errors);
    denominator_ = denominator;
  }

  /// `reach` bounds the magnitudes of a run's inputs, and `level` that of their exact sum.
  Integer local_error(const Stage& stage, std::size_t unit, const IntegerVector& reach,
                      const Integer& level, const Integer& underflow) {
    Integer size = stage.sizes.biases[unit] << point_;
    std::size_t additions = 0;
    for (const auto& [j, weight] : stage.sizes.rows[unit]) {
      if (sgn(reach[j]) == 0) continue;  // Adding zero is exact.
      add_product(size, weight, reach[j]);
      ++additions;
    }
    if (size == 0) return 0;
    size = divided_up(size, stage.sizes.denominator);
    const Integer partial = stage.single_sum ? std::min(size, divided_up(size + level, 2)) : size;
    const std::size_t roundings = stage.roundings + additions;
    const Integer room = (Integer(1) << digits_) - roundings;
    Integer error =
        divided_up(size * stage.roundings + partial * additions, std::max<Integer>(room, 1)) +
        underflow;
    if (room <= roundings || bit_length(size + error) > point_ + top_) overflows_ = true;
    return error;
  }

  Sign sign_of(std::size_t unit) const {
    if ((abs(values_[unit]) << point_) < errors_[unit] * denominator_) return Sign::uncertain;
    return values_[unit] > 0 ? Sign::positive : Sign::negative;
  }

  void activate(const Stage& stage) {
    const Rational& slope = stage.slope;
    const bool last = traces_.size() == stages_.size();
    for (std::size_t u = 0; u < values_.size(); ++u) {
      UnitTrace& trace = traces_.back()[u];
      if (stage.follow_signs && (last || (slope != 1 && sign_of(u) == Sign::uncertain))) {
        errors_[u] = std::min(errors_[u], followed_error(u));
      }
      trace.sign = slope == 1 ? Sign::positive : sign_of(u);
      if (trace.sign == Sign::negative || (trace.sign == Sign::uncertain && abs(slope) > 1)) {
        errors_[u] = divided_up(errors_[u] * abs(slope.get_num()), slope.get_den());
      }
      if (trace.sign == Sign::uncertain) trace.error = errors_[u];
      values_[u] *= values_[u] < 0 ? slope.get_num() : slope.get_den();
    }
    denominator_ *= slope.get_den();
  }

  /// The error of a unit of the latest layer before its activation: each earlier local error times
  /// the magnitude of the exact derivative of that unit by it.
  Integer followed_error(std::size_t unit) const {
    Integer total = traces_.back()[unit].error;
    IntegerVector later(traces_.back().size());
    later[unit] = 1;
    Integer denominator = 1;
    for (std::size_t k = traces_.size() - 1; k > 0; --k) {
      const std::vector<UnitTrace>& traces = traces_[k - 1];
      IntegerVector derivatives(traces.size());
      for (std::size_t u = 0; u < later.size(); ++u) {
        if (sgn(later[u]) == 0) continue;
        for (const auto& [j, weight] : stages_[k].weights.rows[u]) {
          add_product(derivatives[j], weight, later[u]);
        }
      }
      const Rational& slope = stages_[k - 1].slope;
      Integer sum = 0;
      for (std::size_t j = 0; j < traces.size(); ++j) {
        derivatives[j] *= traces[j].sign == Sign::negative ? slope.get_num() : slope.get_den();
        add_magnitude_product(sum, derivatives[j], traces[j].error);
        if (traces[j].sign == Sign::uncertain) derivatives[j] = 0;
      }
      denominator *= stages_[k].weights.denominator * slope.get_den();
      total += divided_up(sum, denominator);
      later = std::move(derivatives);
    }
    return total;
  }

  const std::vector<Stage>& stages_;
  std::size_t digits_;
  std::size_t top_;
  /// The number of binary places of an error.
  std::size_t point_;
  IntegerVector values_;
  Integer denominator_;
  IntegerVector errors_;
  std::vector<std::vector<UnitTrace>> traces_;
  bool overflows_ = false;
};

ErrorBound::ErrorBound(const FloatProgram& program, Precision precision) : precision_(precision) {
  std::size_t products = 0;
  for (const Layer& layer : std::span(program.network.layers).subspan(1)) {
    for (const Unit& unit : layer.units) products += unit.terms.size();
  }
  for (const Layer& layer : program.network.layers) {
    const LayerArithmetic& arithmetic = program.layers.at(stages_.size());
    const std::size_t roundings = arithmetic.roundings + outer_roundings;
    Rational slope = layer.activation == Activation::linear ? 1 : 0;
    if (layer.activation == Activation::leaky) slope = layer.slope;
    // An operation can lose each operand and its result; the later roundings at most double that.
    Rational underflows = 6 * arithmetic.gain * (roundings + layer.inputs);
    if (slope != 0) underflows *= 1 + 1 / abs(slope);
    stages_.push_back({IntegerUnits(layer.units), IntegerUnits(arithmetic.sizes), roundings,
                       Integer(underflows) + 1, slope, arithmetic.sums <= 1,
                       products * program.network.outputs() <= max_backward_products});
  }
}

ErrorBound::~ErrorBound() = default;

BoundedOutputs ErrorBound::at(const Coordinates& inputs, std::size_t row) const {
  return Pass(*this, inputs.numerators(row), inputs.denominator()).run();
}

}  // namespace hullproof
