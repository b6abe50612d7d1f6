#include "hullproof/jobs/property_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/formats/names.hpp"
#include "hullproof/formats/vnnlib.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

void require_fit(const Property& property, std::size_t inputs, std::size_t outputs) {
  const auto within = [](const std::vector<Term>& terms, std::size_t count) {
    return std::ranges::all_of(terms, [&](const Term& term) { return term.input < count; });
  };
  const auto fits = [&](const Case& one) {
    return !one.empty() && std::ranges::all_of(one, [&](const Inequality& own) {
      return within(own.inputs, inputs) && within(own.outputs, outputs);
    });
  };
  if (property.queries.empty()) throw InputError("the property has no query");
  for (const auto& [box, cases] : property.queries) {
    if (box.least.size() != inputs || box.most.size() != inputs || cases.empty() ||
        !std::ranges::all_of(cases, fits)) {
      throw InputError(fmt::format(
          "the property does not fit a network of {} inputs and {} outputs", inputs, outputs));
    }
    if (!std::ranges::equal(box.least, box.most, std::less_equal())) {
      throw InputError("the property's box is empty, so there is nothing to verify");
    }
  }
}

/// Of one probability, which lies strictly between 0 and 1, and is 1/2 where `balance` is 0.
bool restate_threshold(Inequality& own, std::optional<std::vector<Term>> balance) {
  const Rational weight = own.outputs[0].weight;
  const Rational threshold = -own.bias / weight;
  if (const bool is_low = sgn(threshold) <= 0; is_low || threshold >= 1) {
    const bool is_false = is_low == (weight > 0);
    own = Inequality{.bias = is_false ? 1 : -1};
    return true;
  }
  if (!balance || 2 * threshold != 1) return false;
  for (Term& term : *balance) term.weight *= sgn(weight);
  own = {std::move(*balance), {}, 0, own.strict};
  return true;
}

/// Every last activation keeps the order of the scores, and a LogSoftmax their differences too.
bool restate(Inequality& own, const StoredGraph& stored) {
  using enum LastActivation;
  const LastActivation last = stored.last_activation;
  if (last == none || own.outputs.empty()) return true;
  Rational sum = 0;
  for (const Term& term : own.outputs) sum += term.weight;
  if (last == log_softmax) return sum == 0;
  if (!own.inputs.empty()) return false;
  if (own.outputs.size() > 1) return own.outputs.size() == 2 && sum == 0 && own.bias == 0;
  if (last == sigmoid) return restate_threshold(own, {{{own.outputs[0].input, 1}}});
  if (stored.graph.outputs() != 2) {
    return stored.graph.outputs() > 2 && restate_threshold(own, std::nullopt);
  }
  const int sign = stored.gives_one_probability || own.outputs[0].input == 1 ? 1 : -1;
  return restate_threshold(own, {{{0, -sign}, {1, sign}}});
}

}  // namespace

Property property_of(const PropertySource& source, const StoredGraph& stored) {
  const std::size_t inputs = stored.graph.inputs();
  const std::size_t outputs = stored.gives_one_probability ? 1 : stored.graph.outputs();
  const auto* path = std::get_if<std::string>(&source);
  Property property;
  if (path != nullptr) {
    InputFile file(*path);
    property = read_vnnlib(file, inputs, outputs);
  } else {
    require_fit(property = std::get<Property>(source), inputs, outputs);
  }
  for (Query& query : property.queries) {
    for (Case& one : query.cases) {
      if (std::ranges::all_of(one, [&](Inequality& own) { return restate(own, stored); })) continue;
      throw InputError(fmt::format(
          "{}the network ends in a {}, so a condition on its outputs is nonlinear unless it "
          "compares two of them, or a probability of two classes with 1/2. Export the network "
          "without that step, and state the property for its scores",
          path != nullptr ? printable(*path) + ": " : "", name_of(stored.last_activation)));
    }
  }
  if (stored.last_activation != LastActivation::none) {
    property.notices.emplace_back(
        "the conditions on the file's outputs are restated for the scores, with the same meaning "
        "in real arithmetic");
  }
  return property;
}

}  // namespace hullproof
