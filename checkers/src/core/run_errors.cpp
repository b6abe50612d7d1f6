// A bound is an integer multiple of a step below the smallest float, and every division rounds up.
#include "run_errors.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "resources.hpp"

namespace hullproof_check {

/// Some of the coefficients of a linear form on one node's errors.
struct FormPart {
  std::vector<Int128> sums;
  long exponent;
};

namespace {

constexpr long word_bits = 52;
using Integers = std::vector<Integer>;

/// value · 2^exponent / divisor, rounded up.
Integer ceiling_of(Integer value, long exponent, const Integer& divisor = 1) {
  if (exponent > 0) value <<= exponent;
  if (exponent < 0) mpz_cdiv_q_2exp(value.get_mpz_t(), value.get_mpz_t(), -exponent);
  if (divisor != 1) mpz_cdiv_q(value.get_mpz_t(), value.get_mpz_t(), divisor.get_mpz_t());
  return value;
}

/// The fractions, rounded away from 0.
Words words_of(const Integers& numerators, const Integer& denominator = 1) {
  std::size_t bits = 0;
  for (const Integer& value : numerators) bits = std::max(bits, bits_of(value));
  Words rounded{{}, static_cast<long>(bits - bits_of(denominator)) + 1 - word_bits};
  for (const Integer& value : numerators) {
    rounded.cells.push_back(sgn(value) *
                            ceiling_of(abs(value), -rounded.exponent, denominator).get_si());
  }
  return rounded;
}

/// The sum of the shares. Each is rounded down by less than 1 in the last place.
Words merged(const std::vector<FormPart>& shares) {
  Words form{std::vector<std::int64_t>(shares[0].sums.size()), std::numeric_limits<int>::min()};
  for (const auto& [sums, exponent] : shares) {
    Int128 most = 0;
    for (const Int128 sum : sums) most |= sum < 0 ? -sum : sum;
    if (most == 0) continue;
    const long bits = bits_of(from_machine(most)) + bits_of(Integer(shares.size() - 1));
    form.exponent = std::max(form.exponent, exponent + bits - word_bits);
  }
  for (const auto& [sums, exponent] : shares) {
    const long cut = std::clamp(form.exponent - exponent, -word_bits, 127L);
    for (std::size_t j = 0; j < sums.size(); ++j) {
      form.cells[j] += static_cast<std::int64_t>(cut >= 0 ? sums[j] >> cut : sums[j] << -cut);
    }
  }
  return form;
}

}  // namespace

class RunErrors::Pass {
 public:
  Pass(const RunErrors& model, const std::vector<Matrix>& values)
      : graph_(model.graph_),
        weights_(model.weights_),
        values_(values),
        digits_(model.floats_.digits),
        top_(model.floats_.top),
        tiny_(Integer(2) << digits_) {}

  std::optional<std::vector<Rational>> run(const std::vector<Tightening>& tightenings) {
    auto next = tightenings.begin();
    for (std::size_t v = 0;; ++v) {
      Bounds& bounds = bounds_.emplace_back(start(v));
      if (graph_[v].rectifies) rectify(v, bounds);
      if (!graph_[v].rectifies && v > 0 && !add_up(v, bounds)) return std::nullopt;
      kept_.emplace_back().local = words_of(bounds.local);
      for (; next != tightenings.end() && next->node == v; ++next) {
        for (const std::uint32_t unit : next->units) {
          bounds.errors[unit] = std::min(bounds.errors[unit], followed(v, unit, next->from));
        }
      }
      Integers reach = bounds.magnitudes;
      for (std::size_t i = 0; i < reach.size(); ++i) {
        if (!is_finite(reach[i] += bounds.errors[i])) return std::nullopt;
        kept_[v].total += bounds.errors[i];
      }
      kept_[v].reach = words_of(reach);
      kept_[v].errors = words_of(bounds.errors);
      if (v + 1 < graph_.size()) continue;
      std::vector<Rational> errors;
      for (std::size_t i = 0; i < reach.size(); ++i) {
        errors.emplace_back(Rational(bounds.errors[i] + one_rounding(reach[i])) >> point());
      }
      return errors;
    }
  }

 private:
  /// For each unit of a node: its exact value's magnitude, its error, and the part of that error
  /// which arises at this node.
  struct Bounds {
    Integers magnitudes;
    Integers errors;
    Integers local;
  };
  struct Kept {
    /// Bounds on the magnitudes of a run's values.
    Words reach;
    Words errors;
    Words local;
    Integer total;
  };

  /// The binary places of a bound.
  long point() const { return top_ + digits_; }
  bool is_finite(const Integer& bound) const {
    return std::cmp_less_equal(bits_of(bound), point() + top_);
  }
  Integer one_rounding(const Integer& magnitude) const {
    return magnitude == 0 ? magnitude : ceiling_of(magnitude, -digits_) + tiny_;
  }
  bool is_known(std::size_t v) const { return v < values_.size(); }

  Bounds start(std::size_t v) const {
    const std::size_t width = graph_[v].width;
    spend(dot_steps(16.0 * width, point() + (is_known(v) ? values_[v].bits() : 0), 1));
    Bounds bounds{Integers(width), Integers(width), Integers(width)};
    for (const auto& [i, value] : is_known(v) ? values_[v].entries(0) : Entries()) {
      bounds.magnitudes[i] = ceiling_of(abs(value), point(), values_[v].denominator());
      if (v == 0) bounds.errors[i] = bounds.local[i] = one_rounding(bounds.magnitudes[i]);
    }
    return bounds;
  }

  // With t exact and t + δ in a run, max(0, t + δ) − max(0, t) is δ if t > 0 and else 0, plus
  // something from 0 to |δ| − |t|. It is never more than |δ|.
  void rectify(std::size_t v, Bounds& bounds) const {
    const Bounds& source = bounds_[*graph_[v].rectifies];
    if (!is_known(v)) bounds.magnitudes = source.magnitudes;
    for (std::size_t i = 0; i < source.errors.size(); ++i) {
      // The magnitude was rounded up by less than 1.
      const Integer excess = source.errors[i] - source.magnitudes[i] + 1;
      bounds.local[i] = std::clamp<Integer>(excess, 0, source.errors[i]);
      bounds.errors[i] = bounds.magnitudes[i] > 0 ? source.errors[i] : bounds.local[i];
    }
  }

  bool add_up(std::size_t v, Bounds& bounds) const {
    const Node& node = graph_[v];
    // Bounds on 1 + |w| + |x| for any term, and on what rounding a weight hides of its error.
    Integer extent = Integer(1) << point();
    Integer hidden = 0;
    for (std::size_t m = 0; m < node.operands.size(); ++m) {
      const Kept& source = kept_[node.operands[m].node];
      const long exponent = weights_[v][m].exponent;
      if (exponent + word_bits > top_) return false;
      extent += ceiling_of(1, point() + exponent + word_bits) +
                ceiling_of(1, source.reach.exponent + word_bits);
      hidden += ceiling_of(1, exponent + source.errors.exponent + word_bits);
    }
    for (std::size_t i = 0; i < node.width; ++i) {
      Integer size = ceiling_of(abs(node.bias.numerator(0, i)), point(), node.bias.denominator());
      Integer& error = bounds.errors[i];
      std::size_t terms = 0;
      for (std::size_t m = 0; m < node.operands.size(); ++m) {
        const Kept& source = kept_[node.operands[m].node];
        const Words& weights = weights_[v][m];
        spend(256 + 3.0 * node.operands[m].map->stored(i));
        Int128 sizes = 0;
        Int128 errors = 0;
        node.operands[m].map->for_row(i, [&](std::size_t j, std::size_t place) {
          const std::int64_t weight = std::abs(weights.cells[place]);
          sizes += Int128{weight} * source.reach.cells[j];
          errors += Int128{weight} * source.errors.cells[j];
          terms += static_cast<std::size_t>(weight != 0 && source.reach.cells[j] != 0);
        });
        size += ceiling_of(from_machine(sizes), weights.exponent + source.reach.exponent);
        error += ceiling_of(from_machine(errors), weights.exponent + source.errors.exponent);
      }
      if (!is_known(v)) bounds.magnitudes[i] = size;
      bounds.local[i] = hidden * terms;
      const std::size_t roundings = node.roundings.value();
      if (roundings == 0 || size == 0) continue;
      const std::size_t k = roundings + terms;
      // No partial sum exceeds the larger of the positive terms' sum and the negative terms'.
      const Integer partial = std::min(size, ceiling_of(size + bounds.magnitudes[i] + error, -1));
      if (2 * k > std::size_t{1} << digits_) return false;
      const Integer own =
          ceiling_of(size * roundings + partial * terms, 0, (Integer(1) << digits_) - k) +
          ceiling_of(8 * k * extent * (terms + 1), 1 - top_);
      if (!is_finite(size + own)) return false;
      bounds.local[i] += own;
      error += own;
    }
    return true;
  }

  /// The error of one unit, as a linear form in the errors of earlier and earlier nodes.
  Integer followed(std::size_t last, std::size_t unit, std::size_t from) const {
    std::map<std::size_t, std::vector<FormPart>, std::greater<>> pending;
    const auto share = [&](std::size_t v, long exponent) {
      spend(256 + 8.0 * graph_[v].width);
      return pending[v]
          .emplace_back(FormPart{std::vector<Int128>(graph_[v].width), exponent})
          .sums.data();
    };
    share(last, 0)[unit] = 1;
    Integer total = 0;
    for (; !pending.empty(); pending.erase(pending.begin())) {
      const auto& [v, shares] = *pending.begin();
      const Node& node = graph_[v];
      const Words form = merged(shares);
      const Words& charged = v <= from ? kept_[v].errors : kept_[v].local;
      Int128 sum = 0;
      for (std::size_t i = 0; i < node.width; ++i)
        sum += Int128{std::abs(form.cells[i])} * charged.cells[i];
      total += ceiling_of(from_machine(sum), form.exponent + charged.exponent) +
               ceiling_of(kept_[v].total * shares.size(), form.exponent);
      if (v <= from) continue;
      if (node.rectifies) {
        Int128* sums = share(*node.rectifies, form.exponent);
        for (std::size_t i = 0; i < node.width; ++i)
          sums[i] = bounds_[v].magnitudes[i] > 0 ? form.cells[i] : 0;
      }
      for (std::size_t m = 0; m < node.operands.size(); ++m) {
        const std::int64_t* weights = weights_[v][m].cells.data();
        const LinearMap& map = *node.operands[m].map;
        Int128* sums = share(node.operands[m].node, form.exponent + weights_[v][m].exponent);
        double products = 0;
        for (std::size_t i = 0; i < node.width; ++i) {
          if (form.cells[i] == 0) continue;
          products += map.stored(i);
          map.for_row(i, [&, factor = form.cells[i]](std::size_t j, std::size_t place) {
            sums[j] += Int128{factor} * weights[place];
          });
        }
        spend(products);
      }
    }
    return total;
  }

  const Graph& graph_;
  const std::vector<std::vector<Words>>& weights_;
  const std::vector<Matrix>& values_;
  long digits_;
  long top_;
  Integer tiny_;
  std::vector<Bounds> bounds_;
  std::vector<Kept> kept_;
};

RunErrors::RunErrors(const Graph& graph, Floats floats)
    : graph_(graph), floats_(std::move(floats)) {
  for (const Node& node : graph) {
    std::vector<Words>& own = weights_.emplace_back();
    for (const auto& [source, map] : node.operands) {
      const Matrix& weights = map->weights();
      require_room(map->places(), weights.bits());
      spend(dot_steps(64.0 * map->places(), weights.bits(), 1));
      Integers numerators(map->places());
      for (std::size_t k = 0; k < numerators.size(); ++k) numerators[k] = map->numerator(k);
      own.push_back(words_of(numerators, weights.denominator()));
    }
  }
}

std::optional<std::vector<Rational>> RunErrors::at(
    const std::vector<Matrix>& values, const std::vector<Tightening>& tightenings) const {
  return Pass(*this, values).run(tightenings);
}

}  // namespace hullproof_check
