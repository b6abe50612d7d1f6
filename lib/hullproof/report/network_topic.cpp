// What the network computes, and what its layers are.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "hullproof/exact/wording.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/topics.hpp"

namespace hullproof {
namespace {

std::string theorem_sentence(const nlohmann::json& claim) {
  static const std::map<std::size_t, const char*> says = {
      {2, "one hidden layer is enough if one of two classes is a single part"},
      {3, "one layer can turn one of two classes into a single part"},
      {4, "two hidden layers are enough for two classes that share no point"},
      {5, "one hidden layer is enough if no two classes overlap"},
      {6, "two hidden layers are enough for any classes that share no point"},
      {11, "orthogonal layers are enough, and they keep a share of every distance"}};
  const std::size_t number = claim.at("number");
  return fmt::format("Theorem {} holds here: {}.", number, says.at(number));
}

Passage classification_passage(const Contents& contents) {
  const std::vector<Layer>& layers = contents.network.value().layers;
  const std::string points =
      share_phrase(contents.all_rows.size(), contents.all_rows.size(), "point");
  if (layers.size() == 1)
    return {fmt::format("A linear classifier is right on {}, with no hidden layer.", points)};
  std::vector<std::string> widths;
  for (std::size_t k = 0; k + 1 < layers.size(); ++k)
    widths.push_back(std::to_string(layers[k].outputs()));
  return {
      fmt::format("A network with {} of {} unit{} classifies {} correctly.",
                  counted(widths.size(), "hidden layer"), list_phrase(widths),
                  widths == std::vector<std::string>{"1"} ? "" : "s", points),
      {fmt::format("After layer {}, {}.", widths.size(),
                   contents.names.size() == 2 ? "the two classes are linearly separable"
                                              : "each class is linearly separable from the rest")}};
}

Passage values_passage(const Contents& contents, const nlohmann::json& claim) {
  const auto row = [&](const char* key, std::size_t k, std::size_t length) {
    return row_of(claim.at(key).at(k), length);
  };
  const std::size_t count = claim.at("outputs").size();
  if (claim.contains("within")) {
    return {fmt::format("The network's outputs at {} {} are known to within {}.", count,
                        count == 1 ? "input" : "inputs",
                        decimal_bound(Towards::above, number_at(claim, "within"))),
            {"The certificate lists them."}};
  }
  std::vector<std::string> values;
  if (claim.contains("inputs")) {
    for (std::size_t k = 0; k < count && count <= 3; ++k) {
      values.push_back(vector_phrase(row("outputs", k, contents.outputs())) + " at " +
                       vector_phrase(row("inputs", k, contents.inputs())));
    }
  } else {
    // An indicator is constant on each class.
    std::map<std::uint32_t, Vector> of_class;
    const bool constant = std::ranges::all_of(contents.all_rows, [&](std::uint32_t k) {
      const Vector output = row("outputs", k, contents.outputs());
      return of_class.try_emplace(contents.labels[k], output).first->second == output;
    });
    for (const auto& [label, output] : of_class) {
      if (constant)
        values.push_back(vector_phrase(output) + " at every point of " + contents.quoted(label));
    }
  }
  if (!values.empty()) return {"The network gives " + list_phrase(values, 3) + "."};
  return {fmt::format("The certificate has the network's exact outputs at {}.",
                      counted(count, claim.contains("inputs") ? "input" : "point"))};
}

std::string layers_phrase(const std::set<std::size_t>& layers) {
  std::vector<std::string> numbers;
  numbers.reserve(layers.size());
  for (const std::size_t layer : layers) numbers.push_back(std::to_string(layer + 1));
  return (layers.size() == 1 ? "layer " : "layers ") + list_phrase(numbers);
}

}  // namespace

void tell_classification(const Contents& contents, PagePlan& plan) {
  const bool classifies = contents.has("classification");
  if (classifies) plan.answer.push_back(classification_passage(contents));
  for (const nlohmann::json* claim : contents.claims("theorem")) {
    classifies ? plan.answer.back().details.push_back(theorem_sentence(*claim))
               : plan.answer.push_back({theorem_sentence(*claim)});
  }
  for (const nlohmann::json* claim : contents.claims("float_classification")) {
    const std::size_t all = contents.all_rows.size();
    const std::size_t open = claim->contains("except") ? list_at(*claim, "except").size() : 0;
    plan.answer.push_back(
        {fmt::format("Every {} run gives the right class at {}.", text_at(*claim, "precision"),
                     share_phrase(all - open, all, "point"))});
  }
}

void tell_values(const Contents& contents, PagePlan& plan) {
  for (const nlohmann::json* claim : contents.claims("ray")) {
    const auto vector = [&](const char* key) {
      return vector_phrase(row_at(*claim, key, contents.inputs()));
    };
    plan.answer.push_back(
        {fmt::format("Along a ray of inputs, the lead of output {} grows without limit.",
                     claim->value("winner", 0U)),
         {fmt::format("The ray starts at {}. Each step of {} adds at least {} to its lead over "
                      "every other output.",
                      vector("origin"), vector("direction"),
                      decimal_bound(Towards::below, number_at(*claim, "growth")))}});
  }
  if (const auto claims = contents.claims("values"); !claims.empty() && !contents.has("rounding"))
    plan.answer.push_back(values_passage(contents, *claims[0]));
}

void tell_orthogonality(const Contents& contents, PagePlan& plan) {
  std::set<std::size_t> exact;
  std::set<std::size_t> others;
  for (const nlohmann::json* claim : contents.claims("gram"))
    (number_at(*claim, "penalty") == 0 ? exact : others).insert(claim->value("layer", 0U));
  Passage passage;
  if (!exact.empty()) {
    passage.headline =
        fmt::format("The weights of {} keep all lengths exactly.", layers_phrase(exact));
  } else if (!others.empty() && plan.answer.empty()) {
    passage.headline =
        fmt::format("The weights of {} do not keep all lengths.", layers_phrase(others));
  }
  for (const nlohmann::json* claim : contents.claims("change")) {
    const std::string sentence = fmt::format(
        "In layer {}, they are within {} of the original weights in the Frobenius norm.",
        claim->value("layer", 0U) + 1, decimal_bound(Towards::above, number_at(*claim, "bound")));
    if (passage.headline.empty())
      passage.headline = "The weights have changed by a bounded amount.";
    passage.details.push_back(sentence);
  }
  if (!passage.headline.empty()) plan.answer.push_back(passage);
}

}  // namespace hullproof
