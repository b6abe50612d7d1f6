#include "hullproof/jobs/property_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/networks/float_runs.hpp"
#include "hullproof/io/networks/onnx_reader.hpp"
#include "hullproof/io/properties/choice_nodes.hpp"
#include "hullproof/io/properties/vnnlib.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/jobs/declared_network.hpp"
#include "hullproof/jobs/whole_networks.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

void require_fit(const Property& property, std::size_t inputs, std::size_t outputs) {
  std::size_t known = outputs;
  const auto within = [](const std::vector<Term>& terms, std::size_t count) {
    return std::ranges::all_of(terms, [&](const Term& term) { return term.input < count; });
  };
  const auto fits = [&](const Case& one) {
    return !one.empty() && std::ranges::all_of(one, [&](const Inequality& own) {
      return within(own.inputs, inputs) && within(own.outputs, known);
    });
  };
  if (property.queries.empty()) throw InputError("the property has no query");
  for (const Choice& choice : property.choices) {
    if (choice.cases.empty() || !std::ranges::all_of(choice.cases, fits))
      throw InputError("a choice of the property does not fit the network");
    ++known;
  }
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

bool gives_integers(const StoredGraph& model) {
  const auto is_whole = [](const FileTensor& own) {
    return own.type == "bool" || own.type.find("int") != std::string::npos;
  };
  return model.gives == FileOutput::scores && !model.reading.values.empty() && model.tensors &&
         std::ranges::all_of(model.tensors->given, is_whole);
}

/// A bound on an integer moves to the middle between two, where no proof has to settle a tie.
void widen_gap(Inequality& own) {
  if (own.outputs.size() != 1 || !own.inputs.empty()) return;
  Rational& weight = own.outputs[0].weight;
  const Rational bound = -own.bias / abs(weight);
  const Integer most = own.strict ? Integer(ceiling_of(bound) - 1) : floor_of(bound);
  weight = sgn(weight);
  own.bias = -most - fraction(1, 2);
}

/// On the outputs of with_scores_and_activation where `activates`, and then those of the choices.
/// Nothing if a condition needs the activation, and may not have it.
std::optional<Property> restated_for(Property property, const StoredGraph& model,
                                     LastActivation last, bool activates) {
  const std::size_t stated = sizes_of(model)[1];
  const std::size_t first_choice = (activates ? 2 : 1) * model.outputs();
  const bool are_whole = gives_integers(model);
  for (Inequality* own : property.inequalities()) {
    if (own->outputs.empty()) continue;
    if (own->outputs[0].input >= stated) {
      for (Term& term : own->outputs) term.input += first_choice - stated;
    } else if (own->outputs.back().input >= stated) {
      throw InputError("an inequality speaks of an output and of a choice");
    } else if (are_whole) {
      widen_gap(*own);
    } else if (!restate(*own, model, last)) {
      if (!activates) return std::nullopt;
      for (Term& term : own->outputs) term.input += first_choice - stated;
    }
  }
  return property;
}

/// Fills in `restated` and `network`.
void restate_all(PosedProperty& question, bool scores) {
  const StoredGraph& model = *question.model;
  const LastActivation last = model.gives == FileOutput::activated && !scores
                                  ? model.last_activation
                                  : LastActivation::none;
  std::optional<Property> linear = restated_for(question.stated, model, last, false);
  question.network = linear
                         ? question.model
                         : std::make_shared<const StoredGraph>(with_scores_and_activation(model));
  Property& property = question.restated =
      linear ? std::move(*linear) : restated_for(question.stated, model, last, true).value();
  if (last != LastActivation::none && linear) {
    property.notices.emplace_back(
        "the conditions on the file's outputs are restated for the scores, with the same meaning "
        "in real arithmetic");
  }
  if (model.tensors && model.tensors->outputs.size() > 1 && model.tensors->given.size() == 1 &&
      !scores) {
    property.notices.push_back(fmt::format("the conditions are on the file's output {}",
                                           in_quotes(model.tensors->given[0].name)));
  }
  if (property.choices.empty()) return;
  const StoredGraph& plain = *question.network;
  StoredGraph whole(with_choices(plain.stepped(), property.choices), plain.folds(), plain);
  whole.notices.push_back(fmt::format(
      "the certificate's network has {} more outputs, one for each `or` that is not multiplied out",
      property.choices.size()));
  property.choices.clear();
  question.network = std::make_shared<const StoredGraph>(std::move(whole));
}

/// The file of each network, which may be left out where it is declared equal to another.
std::vector<std::size_t> files_of(const std::vector<DeclaredNetwork>& networks, std::size_t given) {
  const std::size_t distinct =
      std::ranges::count(networks, std::optional<std::size_t>(), &DeclaredNetwork::equal_to);
  if (given != distinct && given != networks.size()) {
    throw InputError(fmt::format("it is about {}, and {} {} given",
                                 counted(std::max<std::size_t>(distinct, 1), "network"), given,
                                 is_or_are(given)));
  }
  std::vector<std::size_t> files;
  for (std::size_t next = 0; const DeclaredNetwork& own : networks) {
    files.push_back(own.equal_to && given == distinct ? files[*own.equal_to] : next++);
  }
  return files;
}

/// Each as its declaration reads its file.
std::vector<JoinedPart> declared_parts(const std::vector<DeclaredNetwork>& networks,
                                       SharedNetwork first, const PropertyReading& reading) {
  std::vector<SharedNetwork> given = reading.others;
  given.insert(given.begin(), std::move(first));
  const std::vector<std::size_t> files = files_of(networks, given.size());
  std::vector<JoinedPart> parts;
  for (const auto& [name, tensors, equal_to, reads] : networks) {
    const std::size_t file = files[equal_to.value_or(parts.size())];
    if (given[file]->graph() != given[files[parts.size()]]->graph())
      throw InputError(fmt::format(
          "it declares {} equal to another network, and their files differ", shown(name)));
    SideSizes sizes = {reads.size(), 0};
    for (const DeclaredTensor& own : tensors.outputs) sizes[1] += own.size();
    SharedNetwork own = declared_network(given[file], sizes, tensors, reading.scores);
    if (sizes_of(*own) != sizes) {
      throw InputError(fmt::format("it declares {} with {} and {}, and its file has {} and {}",
                                   shown(name), counted(sizes[0], "input"),
                                   counted(sizes[1], "output"), sizes_of(*own)[0],
                                   sizes_of(*own)[1]));
    }
    if (own->tensors) require_declared(tensors, *own->tensors, reading.scores, reading.real);
    parts.push_back({std::move(own), reads, file});
  }
  return parts;
}

PosedProperty posed_property(Property stated, SharedNetwork model, const PropertyReading& reading) {
  std::vector<JoinedPart> parts;
  if (!stated.networks.empty() || !reading.others.empty())
    parts = declared_parts(stated.networks, model, reading);
  const std::optional<Declaration>& declared = stated.declared;
  if (declared && model->tensors && parts.empty())
    require_declared(*declared, *model->tensors, reading.scores, reading.real);
  const std::optional<Precision> typed =
      declared && !reading.real ? declared_precision(*declared) : std::nullopt;
  const bool is_typed = typed && typed == reading.precision.value_or(*typed);
  if (is_typed) round_thresholds(stated, *typed);
  PosedProperty question{
      std::move(stated), {}, reading.precision ? reading.precision : typed, is_typed};
  const bool for_runs = question.precision || reading.for_runs;
  const auto spelled = [&](SharedNetwork own) {
    return for_runs ? network_for_runs(std::move(own), reading.scores, reading.ulps) : own;
  };
  for (JoinedPart& part : parts)
    part.network = whole_network(spelled(std::move(part.network)), reading.scores);
  question.model = parts.empty() ? spelled(std::move(model))
                                 : joined(std::move(parts),
                                          question.stated.queries.at(0).box.least.size(), for_runs);
  restate_all(question, reading.scores);
  return question;
}

/// An error that does not name the file yet gets its name.
template <class Step>
auto naming(const InputFile& file, const Step& step) try {
  return step();
} catch (const InputError& error) {
  file.fail(error.what());
}

}  // namespace

SharedNetwork network_for_runs(SharedNetwork stored, bool scores, std::optional<std::size_t> ulps) {
  std::optional<StoredGraph> spelled = spelled_for_runs(*stored, scores, ulps);
  return spelled ? std::make_shared<const StoredGraph>(std::move(*spelled)) : std::move(stored);
}

PosedProperty posed(const PropertySource& source, SharedNetwork stored,
                    const PropertyReading& reading) {
  if (const auto* given = std::get_if<Property>(&source)) {
    if (!given->networks.empty()) throw InputError("a query about several networks must be a file");
    SideSizes sizes = sizes_of(*stored);
    if (!given->queries.empty()) sizes[0] = given->queries[0].box.least.size();
    if (stored->gives == FileOutput::label && !reading.scores) sizes[1] = 1;
    stored = declared_network(stored, sizes, given->declared, reading.scores);
    require_fit(*given, stored->inputs(), sizes_of(*stored)[1]);
    return posed_property(*given, std::move(stored), reading);
  }
  InputFile file(std::get<std::string>(source));
  Property stated = read_vnnlib(file, [&](const VnnlibVariables& variables) {
    if (!variables.networks().empty()) return variables.sizes();
    stored = naming(file, [&] {
      return declared_network(stored, variables.sizes(), variables.declaration(), reading.scores);
    });
    return sizes_of(*stored);
  });
  return naming(file, [&] { return posed_property(std::move(stated), stored, reading); });
}

}  // namespace hullproof
