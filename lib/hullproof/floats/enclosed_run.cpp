#include "hullproof/floats/enclosed_run.hpp"

#include <algorithm>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/model/operations/arguments.hpp"

namespace hullproof {
namespace {

/// The model of docs/certificate.md, "Float runs". False if the node is outside it.
bool enclose_rounded_sum(const Affine& sum, const std::vector<Box>& boxes, Precision precision,
                         Box& own) {
  if (!sum.roundings) return false;
  const Rational u = power_of_two(-significant_bits(precision));
  const Rational tiny = power_of_two(1 - largest_exponent(precision));
  const Rational huge = power_of_two(largest_exponent(precision));
  Rational reach = 0;
  for (const Operand& operand : sum.operands) {
    for (const Vector* ends : {&boxes[operand.node].least, &boxes[operand.node].most}) {
      for (const Rational& end : *ends) reach = std::max<Rational>(reach, abs(end));
    }
  }
  own = {sum.bias, sum.bias};
  for (std::size_t i = 0; i < sum.bias.size(); ++i) {
    Rational size = abs(sum.bias[i]);
    Rational factors = 1;
    std::size_t count = *sum.roundings;
    for (const auto& [node, map] : sum.operands) {
      for (const auto& [j, weight] : map.unit(i).terms) {
        const Rational& least = boxes[node].least[j];
        const Rational& most = boxes[node].most[j];
        own.least[i] += weight * (weight > 0 ? least : most);
        own.most[i] += weight * (weight > 0 ? most : least);
        size += abs(weight) * std::max<Rational>(abs(least), abs(most));
        factors += abs(weight) + reach;
        ++count;
      }
    }
    if (size >= huge || factors >= huge || 2 * count * u > 1) return false;
    Rational error = sum.doubt * (1 + reach);
    if (*sum.roundings > 0) error += count * (u * size / (1 - count * u) + 8 * tiny * factors);
    if (error == 0) continue;
    // Rounded outwards, so that the fractions stay short.
    const Rational step = power_of_two(binary_exponent(error) - 8);
    own.least[i] = nearest_multiple(own.least[i] - error, step) - step;
    own.most[i] = nearest_multiple(own.most[i] + error, step) + step;
  }
  return true;
}

}  // namespace

std::optional<Box> enclose_runs(const Graph& program, Vector input, Precision precision) try {
  for (Rational& value : input) {
    const std::optional<double> near = rounded(value, precision);
    if (!near) return std::nullopt;
    value = *near;
  }
  std::vector<Box> boxes = {{input, input}};
  for (const Node& node : std::span(program.nodes()).subspan(1)) {
    Box own{Vector(node.width), Vector(node.width)};
    if (const auto* step = node.as<Nonlinear>()) {
      const Box& read = boxes[step->source];
      step->interval(Ranges<Rational>{read.least.data(), read.most.data()}, own.least.data(),
                     own.most.data());
    } else if (!enclose_rounded_sum(std::get<Affine>(node.operation), boxes, precision, own)) {
      return std::nullopt;
    }
    boxes.push_back(std::move(own));
  }
  return boxes.back();
} catch (const OutsideDomain&) {
  return std::nullopt;
}

}  // namespace hullproof
