// Proposes the bounds that the checker's `rounding` rule proves (docs/certificate.md).
//
// Each unit of an affine node has a local error, from the sizes of its terms. Pushing those errors
// forwards through |W| loses a factor at every layer, and soon hides a float16 run. Following one
// unit's error backwards, through the signed weights, loses nothing except at rectifiers whose sign
// is in doubt, but costs as much as a run. So that is done for the outputs, and for the units in
// doubt where they matter, within a budget that keeps the time in proportion to the network's size.
#include "hullproof/floats/error_bound.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "hullproof/model/operations/arguments.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

using Doubles = std::vector<double>;

/// The checker keeps 52 bits below the largest number of a vector or a matrix, and this is more
/// than that loses.
constexpr double word_step = 0x1p-48;
/// More than a sum of 2²² doubles can lose.
constexpr double sum_slack = 0x1p-28;
/// The budget for following errors back, in runs of the network. It is enough for every unit of
/// each third layer of width 256.
constexpr double runs_of_budget = 256;
/// Errors are followed through at least this many nodes, and on to one whose bounds are all tight.
/// Stopping loses about the root of a layer's width.
constexpr std::size_t least_reach = 32;

/// Each is not 0 unless its fraction is, and infinite past the range of doubles.
Doubles near_doubles(const Weights& exact) {
  Doubles values = exact.doubles();
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (!exact.is_zero(k))
      values[k] = std::copysign(std::max(std::abs(values[k]), DBL_MIN), values[k]);
  }
  return values;
}

auto as_array(const Doubles& values) {
  return Eigen::ArrayXd::Map(values.data(), std::ssize(values));
}

double largest_of(const Doubles& values) {
  return values.empty() ? 0 : as_array(values).abs().maxCoeff();
}

/// Bounds, widened by more than the checker's rounding to words widens them.
Doubles widened(Doubles bounds) {
  const double step = largest_of(bounds) * word_step;
  for (double& bound : bounds) bound = bound > 0 ? bound * (1 + sum_slack) + step : bound;
  return bounds;
}

/// A short number a little above a bound.
Rational with_room(double bound) {
  int exponent = 0;
  const double leading = std::ceil(std::frexp(bound * (1 + 0x1p-12), &exponent) * 0x1p14);
  return leading * power_of_two(exponent - 14);
}

/// Adds the products of a form with the columns of a map, and returns their count.
double add_column_products(const LinearMap& map, const double* weights, const Doubles& form,
                           Doubles& sums) {
  const std::size_t length = map.longest_row();
  double rows = 0;
  if (!map.convolution()) {
    for (std::size_t i = 0; i < form.size(); ++i) {
      if (form[i] == 0) continue;
      ++rows;
      map.for_row(i, [weights, own = sums.data(), factor = form[i]](
                         std::size_t j, std::size_t place) { own[j] += factor * weights[place]; });
    }
    return rows * length;
  }
  // At one position the channels of a group read the same values, so their filters are added first.
  const std::size_t area = map.convolution()->output_area();
  const std::size_t writes = map.filters() / map.convolution()->groups;
  Eigen::ArrayXd filter(length);
  std::vector<std::size_t> live;
  for (std::size_t first = 0; first < map.filters(); first += writes) {
    for (std::size_t position = 0; position < area; ++position) {
      live.clear();
      for (std::size_t channel = first; channel < first + writes; ++channel) {
        if (form[channel * area + position] != 0) live.push_back(channel);
      }
      if (live.empty()) continue;
      rows += live.size();
      const auto term = [&](std::size_t k) {
        return form[live[k] * area + position] *
               Eigen::ArrayXd::Map(weights + live[k] * length, length);
      };
      filter.setZero();
      std::size_t k = 0;
      for (; k + 4 <= live.size(); k += 4)
        filter += (term(k) + term(k + 1)) + (term(k + 2) + term(k + 3));
      for (; k < live.size(); ++k) filter += term(k);
      map.for_row(first * area + position, [&](std::size_t j, std::size_t place) {
        sums[j] += filter[place - first * length];
      });
    }
  }
  return rows * length;
}

}  // namespace

/// The analysis of one input. Without the values of later nodes, it is for a box of inputs.
class ErrorBound::Pass {
 public:
  Pass(const ErrorBound& bound, const std::vector<Coordinates>& values,
       std::optional<double> budget)
      : bound_(bound),
        graph_(bound.program_),
        roundoff_(std::ldexp(1, -significant_bits(bound.precision_))),
        tiny_(std::ldexp(1, 1 - largest_exponent(bound.precision_))),
        huge_(std::ldexp(1 - 0x1p-10, largest_exponent(bound.precision_))),
        known_(values.size()),
        budget_(budget),
        nodes_(graph_.size()) {
    for (std::size_t v = 0; v < known_; ++v) {
      nodes_[v].values = near_doubles(Weights({values[v].numerators(0), values[v].denominator()}));
    }
  }

  std::optional<Vector> run() {
    for (std::size_t v = 0; v < graph_.size(); ++v) {
      State& state = nodes_[v];
      for (Doubles* list : {&state.values, &state.errors, &state.local, &state.reach})
        list->resize(graph_[v].width);
      if (!graph_[v].match([&](const Input&) { return round_input(); },
                           [&](const Affine& own) { return add_up(v, own); },
                           [&](const Maximum& own) { return pass_through(v, own); },
                           [](const EnclosedOperation&) { return false; })) {
        return std::nullopt;
      }
      state.local = widened(std::move(state.local));
      if (known_ == graph_.size()) tighten(v);
      for (std::size_t i = 0; i < state.reach.size(); ++i) {
        state.reach[i] = std::abs(state.values[i]) + state.errors[i];
        if (!(state.reach[i] < huge_)) return std::nullopt;
      }
      state.wide_reach = widened(state.reach);
      state.wide_errors = widened(state.errors);
      state.total = std::reduce(state.errors.begin(), state.errors.end());
    }
    const State& last = nodes_.back();
    Vector errors;
    for (std::size_t i = 0; i < last.errors.size(); ++i) {
      errors.push_back(with_room(last.errors[i] + one_rounding(last.reach[i])));
    }
    return errors;
  }

  /// If the budget ran out: the latest earlier node whose units it could all have tightened, or 0.
  std::size_t last_affordable_node() {
    std::size_t v = ran_out_;
    while (v > 0 &&
           (v == ran_out_ || !bound_.is_rectified_[v] || !is_affordable(v, budget_.value_or(0))))
      --v;
    return v;
  }

  /// A node that is tightened whole, however little of it is in doubt.
  std::size_t whole_node = 0;
  std::vector<Tightening> tightened;

 private:
  struct State {
    Doubles values;
    Doubles errors;
    /// The part of each error that arises at this node.
    Doubles local;
    /// Bounds on the magnitudes of a run's values.
    Doubles reach;
    Doubles wide_reach;
    Doubles wide_errors;
    /// Of a nonlinear node: the value of the source whose error each one takes over, if any.
    std::vector<std::optional<std::size_t>> inherited;
    double total = 0;
  };

  double one_rounding(double magnitude) const {
    return magnitude == 0 ? 0 : magnitude * roundoff_ * (1 + sum_slack) + 2 * tiny_;
  }

  /// By how much a run can take a value past 0.
  double excess(double value, double error) const {
    return std::clamp(error - std::abs(value) * (1 - sum_slack) + tiny_, 0.0, error);
  }

  // These three return false if a run may overflow.

  bool round_input() {
    State& state = nodes_[0];
    for (std::size_t i = 0; i < graph_.inputs(); ++i)
      state.errors[i] = state.local[i] = one_rounding(std::abs(state.values[i]));
    return true;
  }

  bool pass_through(std::size_t v, const Maximum& node) {
    State& state = nodes_[v];
    const State& source = nodes_[node.source];
    if (v >= known_) {
      node.interval(Ranges<double>{source.reach.data(), source.reach.data()}, state.values.data(),
                    state.values.data());
    }
    const std::function past_zero = [this](double value, double error) {
      return excess(value, error);
    };
    for (std::size_t i = 0; i < state.errors.size(); ++i) {
      const RunError own = node.run_error(i, source.values.data(), source.errors.data(), past_zero);
      state.errors[i] = own.bound;
      state.local[i] = own.local;
      state.inherited.push_back(own.inherited);
    }
    return true;
  }

  bool add_up(std::size_t v, const Affine& node) {
    const std::size_t width = node.bias.size();
    State& state = nodes_[v];
    Doubles sizes = bound_.biases_[v];
    Doubles terms(width);
    double underflow = tiny_;
    double hidden = tiny_ * word_step;
    for (std::size_t m = 0; m < node.operands.size(); ++m) {
      const State& source = nodes_[node.operands[m].node];
      const NearMap& weights = bound_.weights_[v][m];
      if (!(8 * weights.largest < huge_)) return false;
      // The checker takes a power of two above each largest number.
      underflow += 8 * tiny_ * weights.largest + 8 * tiny_ * largest_of(source.wide_reach) + tiny_;
      hidden += word_step * std::max(weights.largest * largest_of(source.wide_errors), tiny_);
      const double step = weights.largest * word_step;
      for (std::size_t i = 0; i < width; ++i) {
        double size = 0;
        double error = 0;
        std::size_t count = 0;
        node.operands[m].map.for_row(i, [&](std::size_t j, std::size_t place) {
          const double weight =
              weights.values[place] == 0 ? 0 : std::abs(weights.values[place]) + step;
          size += weight * source.wide_reach[j];
          error += weight * source.wide_errors[j];
          count += static_cast<std::size_t>(weight != 0 && source.wide_reach[j] != 0);
        });
        sizes[i] += size;
        state.errors[i] += error;
        terms[i] += count;
      }
    }
    const auto roundings = static_cast<double>(node.roundings.value_or(0));
    for (std::size_t i = 0; i < width; ++i) {
      if (sizes[i] == 0 && terms[i] == 0) continue;
      const double size = sizes[i] * (1 + sum_slack);
      double& error = state.errors[i];
      if (v >= known_) state.values[i] = size + tiny_;
      const double k = roundings + terms[i];
      const double partial = std::min(size, (size + std::abs(state.values[i]) + error) / 2);
      const double own = roundings == 0
                             ? tiny_
                             : (size * roundoff_ * roundings + partial * roundoff_ * terms[i]) /
                                       (1 - k * roundoff_) +
                                   8 * k * underflow * (terms[i] + 1);
      if (k * roundoff_ > 0.5 || !(size + own < huge_)) return false;
      state.local[i] = own + hidden * terms[i] + error * sum_slack;
      error = (error + own) * (1 + sum_slack);
    }
    return true;
  }

  std::size_t stop_for(std::size_t v) const {
    std::size_t from = budget_ ? std::min(bound_.first_sum_, v) : 0;
    for (const std::size_t tight : tight_nodes_) from = tight + least_reach <= v ? tight : from;
    return from;
  }

  /// The units of a rectified node that following back can help: those whose sign is in doubt, and
  /// with `or_open` those that hand on their errors too.
  Rows candidates(std::size_t v, bool or_open) const {
    const State& state = nodes_[v];
    Rows units;
    for (std::uint32_t i = 0; i < state.errors.size(); ++i) {
      const bool matters =
          excess(state.values[i], state.errors[i]) > 0 || (or_open && state.values[i] > 0);
      if (matters && state.errors[i] > 2 * state.local[i]) units.push_back(i);
    }
    return units;
  }

  /// Whether the doubtful signs add errors that count beside the node's own.
  bool doubt_matters(std::size_t v) const {
    const State& state = nodes_[v];
    double harm = 0;
    for (std::size_t i = 0; i < state.errors.size(); ++i)
      harm += excess(state.values[i], state.errors[i]);
    return 4 * harm > std::reduce(state.local.begin(), state.local.end());
  }

  /// Whether following back all candidates leaves a third of `budget`, to judge by a few of them.
  bool is_affordable(std::size_t v, double budget) {
    constexpr std::size_t samples = 3;
    const Rows units = candidates(v, true);
    const double before = work_;
    for (std::size_t k = 0; k < samples && !units.empty(); ++k) {
      followed(v, units[(2 * k + 1) * units.size() / (2 * samples)], stop_for(v));
    }
    return (std::exchange(work_, before) - before) / samples * units.size() < budget * 2 / 3;
  }

  void tighten(std::size_t v) {
    const bool last = v == graph_.last();
    const std::size_t from = stop_for(v);
    if (from == v || (!last && (!budget_ || !bound_.is_rectified_[v]))) return;
    Rows units = run_of_rows(last ? graph_[v].width : 0);
    if (!last && doubt_matters(v)) units = candidates(v, false);
    // Bounds grow about tenfold a layer, so with an eighth in doubt the next layer would all be.
    const bool all_live =
        !last && (v == whole_node || (8 * units.size() > graph_[v].width &&
                                      is_affordable(v, budget_.value_or(0) - work_)));
    if (all_live) units = candidates(v, true);
    if (last) work_ = 0;  // The outputs have a budget of their own.
    Tightening done{v, from, {}};
    for (std::size_t k = 0; k < units.size() && work_ < budget_.value_or(HUGE_VAL); ++k) {
      double& error = nodes_[v].errors[units[k]];
      error = std::fmin(error, followed(v, units[k], from));
      done.units.push_back(units[k]);
    }
    if (!last && done.units.size() < units.size() && ran_out_ == 0) ran_out_ = v;
    if (all_live && done.units.size() == units.size()) tight_nodes_.push_back(v);
    if (!done.units.empty()) tightened.push_back(std::move(done));
  }

  double followed(std::size_t last, std::size_t unit, std::size_t from) {
    struct Form {
      Doubles coefficients;
      /// The sum of the largest coefficients of what each reader has added.
      double scale = 0;
    };
    std::map<std::size_t, Form, std::greater<>> pending;
    const auto add = [&](std::size_t v, const Doubles& share) {
      Form& form = pending[v];
      form.coefficients.resize(share.size());
      for (std::size_t j = 0; j < share.size(); ++j) form.coefficients[j] += share[j];
      form.scale += largest_of(share);
      work_ += 256 + 8.0 * share.size();
    };
    Doubles share(graph_[last].width);
    share[unit] = 1;
    add(last, share);
    double total = 0;
    for (; !pending.empty(); pending.erase(pending.begin())) {
      const std::size_t v = pending.begin()->first;
      const Doubles& form = pending.begin()->second.coefficients;
      const Node& node = graph_[v];
      const State& state = nodes_[v];
      const Doubles& charged = v <= from ? state.wide_errors : state.local;
      total += (as_array(form).abs() * as_array(charged)).sum();
      total += std::max(pending.begin()->second.scale * 0x1p-40, DBL_MIN) * state.total + tiny_;
      if (v <= from) continue;
      if (const auto* own = node.as<Nonlinear>()) {
        share.assign(graph_[own->source].width, 0);
        for (std::size_t i = 0; i < node.width; ++i) {
          if (const std::optional<std::size_t>& j = state.inherited[i]) share[*j] += form[i];
        }
        add(own->source, share);
      }
      for (std::size_t m = 0; m < node.operands().size(); ++m) {
        const LinearMap& map = node.operands()[m].map;
        const double* weights = bound_.weights_[v][m].values.data();
        share.assign(map.columns(), 0);
        work_ += add_column_products(map, weights, form, share);
        add(node.operands()[m].node, share);
      }
    }
    return total * (1 + 0x1p-20);
  }

  const ErrorBound& bound_;
  const Graph& graph_;
  double roundoff_;
  double tiny_;
  double huge_;
  std::size_t known_;
  /// Without one, only the outputs are followed back.
  std::optional<double> budget_;
  double work_ = 0;
  std::size_t ran_out_ = 0;
  std::vector<State> nodes_;
  std::vector<std::size_t> tight_nodes_;
};

ErrorBound::ErrorBound(Graph program, Precision precision)
    : program_(std::move(program)), precision_(precision), is_rectified_(program_.size()) {
  for (std::size_t v = 0; v < program_.size(); ++v) {
    const Node& node = program_[v];
    const auto* sum = node.as<Affine>();
    if (sum != nullptr && !sum->roundings) {
      throw InputError(
          "the rounding of node " + std::to_string(v) +
          " has no bound: its steps are folded, or a "
          "computed weight cancels; give the model's own file, with its constants folded");
    }
    if (const auto* own = node.as<Rectifier>()) is_rectified_[own->source] = true;
    Doubles& bias = biases_.emplace_back();
    if (sum != nullptr) bias = near_doubles(Weights(over_common_denominator(sum->bias)));
    for (double& value : bias) value = std::abs(value);
    products_ += 256 + 8.0 * node.width;
    std::vector<NearMap>& own = weights_.emplace_back();
    for (const auto& [source, map] : node.operands()) {
      Doubles values = near_doubles(map.weights());
      const double largest = largest_of(values);
      own.push_back({std::move(values), largest > 0 ? largest : 1});
      products_ += static_cast<double>(map.products());
      if (first_sum_ == 0 && (map.longest_row() > 1 || node.operands().size() > 1)) first_sum_ = v;
    }
  }
}

BoundedOutputs ErrorBound::at(const Coordinates& inputs, std::size_t row,
                              double most_products) const {
  return bounded(inputs, row, std::min(runs_of_budget * products_, most_products));
}

BoundedOutputs ErrorBound::bounded(const Coordinates& inputs, std::size_t row,
                                   std::optional<double> budget) const {
  const std::vector<Coordinates> values = evaluate_nodes(
      program_, inputs.select(Rows{static_cast<std::uint32_t>(row)}), program_.last());
  Pass pass(*this, values, budget);
  std::optional<Vector> error = pass.run();
  // Early layers are cheap to follow back, above all those of convolutions.
  if (const std::size_t node = pass.last_affordable_node(); node > 0) {
    Pass again(*this, values, budget);
    again.whole_node = node;
    std::optional<Vector> other = again.run();
    if (other && (!error || std::ranges::max(*other) < std::ranges::max(*error))) {
      return {values.back().point(0), std::move(other), std::move(again.tightened)};
    }
  }
  return {values.back().point(0), std::move(error), std::move(pass.tightened)};
}

std::optional<Vector> ErrorBound::within(const Coordinates& magnitudes) const {
  return Pass(*this, {magnitudes}, std::nullopt).run();
}

}  // namespace hullproof
