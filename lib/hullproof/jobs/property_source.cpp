#include "hullproof/jobs/property_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/io/names.hpp"
#include "hullproof/io/properties/vnnlib.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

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
bool restate(Inequality& own, const StoredGraph& stored, LastActivation last) {
  using enum LastActivation;
  if (own.outputs.empty()) return true;
  if (last == none) {
    // The graph puts a 0 before a single score.
    if (stored.gives_one_probability) own.outputs[0].input = 1;
    return true;
  }
  Rational sum = 0;
  for (const Term& term : own.outputs) sum += term.weight;
  if (last == log_softmax) return sum == 0;
  if (!own.inputs.empty()) return false;
  if (own.outputs.size() > 1) return own.outputs.size() == 2 && sum == 0 && own.bias == 0;
  if (last == sigmoid) return restate_threshold(own, {{{own.outputs[0].input, 1}}});
  if (stored.outputs() != 2) {
    return stored.outputs() > 2 && restate_threshold(own, std::nullopt);
  }
  const int sign = stored.gives_one_probability || own.outputs[0].input == 1 ? 1 : -1;
  return restate_threshold(own, {{{0, -sign}, {1, sign}}});
}

void require_declared(const Declaration& declared, const FileTensors& tensors,
                      const PropertyReading& reading) {
  if (tensors.outputs > 1 && !reading.scores) {
    throw InputError(
        fmt::format("it declares one output, and the network has {}", tensors.outputs));
  }
  for (const auto& [own, of_file] :
       {std::tie(declared.input, tensors.input), std::tie(declared.output, tensors.output)}) {
    if (reading.scores && &own == &declared.output) continue;
    if (of_file.shape) require_shape(own, *of_file.shape);
    if (!reading.real) require_type(own, of_file.type);
  }
}

PosedProperty posed_property(Property stated, const StoredGraph& stored,
                             const PropertyReading& reading) {
  const std::optional<Declaration>& declared = stated.declared;
  if (declared && stored.tensors) require_declared(*declared, *stored.tensors, reading);
  const std::optional<Precision> typed =
      declared && !reading.real ? declared_precision(*declared) : std::nullopt;
  const bool is_typed = typed && typed == reading.precision.value_or(*typed);
  if (is_typed) round_thresholds(stated, *typed);
  const LastActivation last = stored.gives == FileOutput::activated && !reading.scores
                                  ? stored.last_activation
                                  : LastActivation::none;
  Property restated = stated;
  for (Query& query : restated.queries) {
    for (Case& one : query.cases) {
      const auto is_linear = [&](Inequality& own) { return restate(own, stored, last); };
      if (std::ranges::all_of(one, is_linear)) continue;
      throw InputError(fmt::format(
          "the network ends in a {}, so a condition on its outputs is nonlinear unless it "
          "compares two of them, or a probability of two classes with 1/2. With {}, a "
          "property is about the scores before that step",
          name_of(last), flag("scores")));
    }
  }
  if (last != LastActivation::none) {
    restated.notices.emplace_back(
        "the conditions on the file's outputs are restated for the scores, with the same meaning "
        "in real arithmetic");
  }
  if (stored.tensors && stored.tensors->outputs > 1 && !reading.scores) {
    restated.notices.push_back(fmt::format("the conditions are on the file's output {}",
                                           in_quotes(stored.tensors->output.name)));
  }
  return {std::move(stated), std::move(restated), reading.precision ? reading.precision : typed,
          is_typed};
}

}  // namespace

PosedProperty posed(const PropertySource& source, const StoredGraph& stored,
                    const PropertyReading& reading) {
  if (stored.gives == FileOutput::label && !reading.scores) {
    throw InputError(fmt::format(
        "the network's output is a label, of which a property cannot speak. With {}, it is "
        "about the scores before that step",
        flag("scores")));
  }
  const std::size_t inputs = stored.inputs();
  const std::size_t outputs = stored.gives_one_probability ? 1 : stored.outputs();
  const auto* path = std::get_if<std::string>(&source);
  if (path == nullptr) {
    require_fit(std::get<Property>(source), inputs, outputs);
    return posed_property(std::get<Property>(source), stored, reading);
  }
  InputFile file(*path);
  Property stated = read_vnnlib(file, inputs, outputs);
  try {
    return posed_property(std::move(stated), stored, reading);
  } catch (const InputError& error) {
    file.fail(error.what());
  }
}

}  // namespace hullproof
