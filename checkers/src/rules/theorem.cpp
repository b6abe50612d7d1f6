// Whether the earlier claims are an instance of a theorem of An, Boussaid and Bennamoun (2015).
#include <algorithm>
#include <numeric>

#include "rules.hpp"

namespace hullproof_check {
namespace {

std::vector<std::size_t> parts_at(const Facts& facts, std::size_t depth) {
  require(facts.parts.contains(depth), "no earlier claim is a decomposition at depth ", depth);
  return facts.parts.at(depth);
}

std::vector<std::size_t> parts_of_two_classes(const Facts& facts) {
  require(facts.points().names.size() == 2, "the theorem is about two classes");
  return parts_at(facts, 0);
}

/// Words for the first `depth` layers, which must be ReLU layers of at most `bound` units in all.
std::string relu_layers(const Facts& facts, std::size_t depth, std::size_t bound,
                        const char* formula) {
  std::size_t units = 0;
  for (const Layer& layer : facts.layers().first(depth)) {
    require(layer.activation == Activation::relu, "a hidden layer is not a relu layer");
    units += layer.units();
  }
  require_that(units, Is::at_most, bound, "the units, and ", formula);
  return words(depth == 1 ? "one ReLU layer of " : "two ReLU layers of ", counted(units, "unit"),
               " (at most ", formula, " = ", bound, ")");
}

std::string separating_layers(const Facts& facts, std::size_t depth, std::size_t bound,
                              const char* formula) {
  require(facts.classifies, "no earlier claim is a classification");
  require(facts.layers().size() == depth + 1, "the theorem needs ", counted(depth, "hidden layer"));
  return "after " + relu_layers(facts, depth, bound, formula) +
         (facts.points().names.size() == 2 ? ", the two classes are linearly separable"
                                           : ", each class is linearly separable from the rest");
}

std::string theorem_2(const Facts& facts) {
  const Points& points = facts.points();
  const std::vector<std::size_t> parts = parts_of_two_classes(facts);
  for (const std::size_t k : {0, 1}) {
    if (parts[k] != 1) continue;
    if (facts.images(1, points.members[k]).stored() > 0) continue;
    return separating_layers(facts, 1, parts[1 - k], "L2") + ", and class " + points.names[k] +
           " maps to 0";
  }
  reject("no class is a single part that the first layer maps to 0");
}

std::string theorem_3(const Facts& facts) {
  const std::vector<std::size_t> before = parts_of_two_classes(facts);
  const std::vector<std::size_t> after = parts_at(facts, 1);
  for (const std::size_t k : {1, 0}) {
    if (after[k] != 1 || after[1 - k] > before[1 - k]) continue;
    return words("after ", relu_layers(facts, 1, before[0] * before[1], "L1 L2"),
                 ", the hull of class ", facts.points().names[k], " is disjoint from those of ",
                 counted(after[1 - k], "part"), " of the other class");
  }
  reject("after the layer, no class is a single part while the other has no more than before");
}

std::string theorem_4(const Facts& facts) {
  const std::vector<std::size_t> parts = parts_of_two_classes(facts);
  const std::size_t bound = parts[0] * parts[1] + std::max(parts[0], parts[1]);
  return separating_layers(facts, 2, bound, "L1 (L2 + 1)");
}

std::string theorem_5(const Facts& facts) {
  const std::vector<std::size_t> parts = parts_at(facts, 0);
  require(*std::max_element(parts.begin(), parts.end()) == 1, "a class has more than one part");
  return separating_layers(facts, 1, parts.size() * (parts.size() - 1), "m (m - 1)");
}

std::string theorem_6(const Facts& facts) {
  const std::vector<std::size_t> parts = parts_at(facts, 0);
  const std::size_t total = std::accumulate(parts.begin(), parts.end(), std::size_t{0});
  std::size_t bound = 0;
  for (const std::size_t own : parts) bound += own * (total - own + 1);
  return separating_layers(facts, 2, bound, "the sum of Lk (L - Lk + 1)");
}

std::string theorem_11(const Facts& facts) {
  require(facts.classifies, "no earlier claim is a classification");
  const std::size_t depth = facts.layers().size() - 1;
  require(depth > 0, "there is no hidden layer");
  for (std::size_t k = 0; k < depth; ++k) {
    require(facts.orthogonal.contains(k) && facts.orthogonal.at(k), "no earlier claim shows layer ",
            k, " to be orthogonal and bidirectional");
  }
  return words("after ", counted(depth, "orthogonal bidirectional layer"),
               ", each class is linearly separable from the rest, and any two real inputs keep ",
               "between ", show(fraction(1, Integer(1) << depth)),
               " and 1 of their squared distance");
}

}  // namespace

std::string check_theorem(Facts& facts, const Json& value) {
  static const std::map<std::size_t, std::string (*)(const Facts&)> theorems = {
      {2, theorem_2}, {3, theorem_3}, {4, theorem_4},
      {5, theorem_5}, {6, theorem_6}, {11, theorem_11}};
  const std::size_t number = Object(value, {"kind", "number"}).count("number", 2, 11);
  require(theorems.contains(number), "there is no rule for Theorem ", number);
  return words("Theorem ", number, " holds here: ", theorems.at(number)(facts), ".");
}

}  // namespace hullproof_check
