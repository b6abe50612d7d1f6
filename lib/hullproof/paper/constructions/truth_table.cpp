// On the integers, max(0, s − k + 1) − 2 max(0, s − k) + max(0, s − k − 1) is 1 at s = k and 0
// elsewhere. The network is the sum of these over the true rows, with equal hinges merged.
#include "hullproof/paper/constructions/truth_table.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>

#include "hullproof/run/input_error.hpp"

namespace hullproof {

Circuit truth_table(std::string_view outputs) {
  if (const std::size_t place = outputs.find_first_not_of("01, \t\r\n"); place != outputs.npos) {
    throw InputError(fmt::format("character {} of the truth table is not 0 or 1", place + 1));
  }
  std::vector<std::string> labels;
  for (const char digit : outputs) {
    if (digit == '0' || digit == '1') labels.emplace_back(1, digit);
  }
  const std::size_t n = std::countr_zero(labels.size());
  if (!std::has_single_bit(labels.size()) || n < 1 || n > max_truth_table_inputs) {
    throw InputError(fmt::format("a truth table has 2, 4, 8, ... or {} digits, and this one has {}",
                                 1 << max_truth_table_inputs, labels.size()));
  }

  std::vector<Vector> inputs(labels.size(), Vector(n));
  std::map<long, long> weight_of_hinge;
  for (long s = 0; s < std::ssize(labels); ++s) {
    for (std::size_t i = 0; i < n; ++i) inputs[s][i] = (s >> i) & 1;
    if (labels[s] == "0") continue;
    weight_of_hinge[s - 1] += 1;
    weight_of_hinge[s] -= 2;
    weight_of_hinge[s + 1] += 1;
  }
  std::erase_if(weight_of_hinge, [](const auto& hinge) { return hinge.second == 0; });
  if (weight_of_hinge.empty()) weight_of_hinge[0] = 0;  // A layer has at least one unit.

  Vector powers;
  for (std::size_t i = 0; i < n; ++i) powers.emplace_back(1L << i);
  Layer hinges{n, {}};
  Vector weights;
  for (const auto& [k, weight] : weight_of_hinge) {
    hinges.units.push_back(dense_unit(powers, -k));
    weights.emplace_back(weight);
  }
  return {{inputs, labels},
          {{hinges, {weights.size(), {dense_unit(weights)}, Activation::linear}}}};
}

}  // namespace hullproof
