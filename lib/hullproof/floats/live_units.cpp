#include "hullproof/floats/live_units.hpp"

#include <algorithm>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/floats/error_bound.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// The sums of a layer, for some points side by side.
class DoubleLayer {
 public:
  static constexpr std::size_t lanes = 8;
  using Values = std::vector<std::array<double, lanes>>;

  explicit DoubleLayer(const Layer& layer) {
    for (const Unit& unit : layer.units) {
      biases_.push_back(unit.bias.get_d());
      for (const Term& term : unit.terms) terms_.emplace_back(term.input, term.weight.get_d());
      ends_.push_back(terms_.size());
    }
  }

  void add_up(const Values& inputs, double least, Values& sums) const {
    sums.resize(biases_.size());
    for (std::size_t i = 0, k = 0; i < sums.size(); ++i) {
      std::array<double, lanes> sum{};
      for (; k < ends_[i]; ++k) {
        for (std::size_t l = 0; l < lanes; ++l)
          sum[l] += terms_[k].second * inputs[terms_[k].first][l];
      }
      for (std::size_t l = 0; l < lanes; ++l) sums[i][l] = std::max(least, sum[l] + biases_[i]);
    }
  }

 private:
  std::vector<double> biases_;
  std::vector<std::pair<std::size_t, double>> terms_;
  std::vector<std::size_t> ends_;
};

}  // namespace

std::optional<std::map<Rows, Rows>> rows_by_live_units(const Network& network,
                                                       const Coordinates& inputs,
                                                       const Coordinates& magnitudes,
                                                       Precision precision, const Budget& budget) {
  std::vector<Layer> hidden(network.layers.begin(), network.layers.end() - 1);
  const auto rectifies = [](const Layer& layer) { return layer.activation == Activation::relu; };
  if (hidden.size() < 2 || !std::ranges::all_of(hidden, rectifies)) return std::nullopt;
  hidden.back().activation = Activation::linear;
  const std::optional<Vector> errors = ErrorBound(graph_of(hidden), precision).within(magnitudes);
  if (!errors) return std::nullopt;
  // The run in doubles here errs by at most twice the bound, since it truncates the weights.
  std::vector<double> limits;
  for (const Rational& error : *errors) limits.push_back(-4 * error.get_d());
  const std::vector<DoubleLayer> layers(hidden.begin(), hidden.end());

  std::vector<std::optional<Rows>> live(inputs.size());
  parallel_blocks(inputs.size(), 256, [&](std::size_t begin, std::size_t end) {
    std::vector<DoubleLayer::Values> values(layers.size() + 1);
    values[0].resize(inputs.dimensions());
    for (; begin < end && !budget.exhausted(); begin += DoubleLayer::lanes) {
      const std::size_t count = std::min(DoubleLayer::lanes, end - begin);
      for (std::size_t j = 0; j < inputs.dimensions(); ++j) {
        for (std::size_t l = 0; l < count; ++l)
          values[0][j][l] = quotient_double(inputs.numerator(begin + l, j), inputs.denominator());
      }
      for (std::size_t k = 0; k < layers.size(); ++k)
        layers[k].add_up(values[k], k + 1 < layers.size() ? 0 : -HUGE_VAL, values[k + 1]);
      for (std::size_t l = 0; l < count; ++l) {
        Rows& units = live[begin + l].emplace();
        for (std::uint32_t i = 0; i < limits.size(); ++i) {
          if (values.back()[i][l] >= limits[i]) units.push_back(i);
        }
      }
    }
  });
  std::map<Rows, Rows> groups;
  for (std::uint32_t row = 0; row < live.size(); ++row) {
    if (live[row]) groups[std::move(*live[row])].push_back(row);
  }
  return groups;
}

}  // namespace hullproof
