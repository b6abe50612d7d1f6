#include "hullproof/io/properties/vnnlib.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <variant>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/properties/vnnlib_formula.hpp"
#include "hullproof/io/text.hpp"

namespace hullproof {
namespace {

constexpr std::array<std::string_view, 8> silent_commands = {
    "vnnlib-version", "set-logic", "set-info",  "set-option",
    "check-sat",      "get-model", "get-value", "exit"};

bool is_about_inputs(const Atom* atom) { return atom->inequality.outputs.empty(); }

struct Emptiness {
  std::size_t line = 0;
  std::string reason;
};

/// The box that some conditions on the inputs imply.
class InputBounds {
 public:
  InputBounds(std::size_t inputs, std::initializer_list<const Disjunct*> parts) : ends_(inputs) {
    std::vector<const Atom*> joint;
    for (const Disjunct* part : parts) {
      for (const Atom* atom : *part) {
        if (!is_about_inputs(atom)) continue;
        atom->inequality.inputs.size() > 1 ? joint.push_back(atom) : void(apply(*atom, true));
      }
    }
    // Conditions on several inputs only give the ends that are missing, as in a simplex.
    for (bool found = true; found;) {
      found = false;
      for (const Atom* atom : joint) found = apply(*atom, false) || found;
    }
  }

  std::optional<Emptiness> emptiness(const VnnlibVariables& variables) const {
    if (false_line_) return Emptiness{*false_line_, "this comparison of numbers is false"};
    for (std::size_t j = 0; j < ends_.size(); ++j) {
      const auto& [lower, upper] = ends_[j];
      if (!lower || !upper || lower->value < upper->value ||
          (lower->value == upper->value && !lower->strict && !upper->strict))
        continue;
      return Emptiness{
          std::max(lower->line, upper->line),
          fmt::format("{} must be {} {} (line {}) and {} {} (line {})", variables.name_of_input(j),
                      lower->strict ? "above" : "at least", decimal_or_fraction(lower->value),
                      lower->line, upper->strict ? "below" : "at most",
                      decimal_or_fraction(upper->value), upper->line)};
    }
    return std::nullopt;
  }

  Box box(const InputFile& file, const VnnlibVariables& variables, std::size_t line) const {
    Box result;
    for (std::size_t j = 0; j < ends_.size(); ++j) {
      const auto& [lower, upper] = ends_[j];
      if (!lower || !upper) {
        file.fail(lower   ? lower->line
                  : upper ? upper->line
                          : line,
                  fmt::format("the input {} is unbounded: it has no {} bound",
                              variables.name_of_input(j), lower ? "upper" : "lower"));
      }
      result.least.push_back(lower->value);
      result.most.push_back(upper->value);
    }
    return result;
  }

 private:
  struct End {
    Rational value;
    bool strict;
    std::size_t line;
  };

  /// Returns whether an input has gained an end.
  bool apply(const Atom& atom, bool replaces) {
    const Inequality& own = atom.inequality;
    if (own.inputs.empty() && !own.holds_at({}, {})) false_line_ = atom.line;
    // The least value of the left side, over the terms that have one.
    Rational least = own.bias;
    std::vector<const Term*> unbounded;
    for (const Term& term : own.inputs) {
      const std::optional<End>& end = ends_[term.input][term.weight > 0 ? 0 : 1];
      end && !replaces ? void(least += term.weight * end->value) : unbounded.push_back(&term);
    }
    bool gained = false;
    for (const Term& term : own.inputs) {
      if (unbounded.size() > 1 || (unbounded.size() == 1 && unbounded[0] != &term)) continue;
      std::optional<End>& end = ends_[term.input][term.weight > 0 ? 1 : 0];
      const std::optional<End>& other = ends_[term.input][term.weight > 0 ? 0 : 1];
      const End found = {(unbounded.empty() && other ? other->value : 0) - least / term.weight,
                         own.strict, atom.line};
      const int order = end ? cmp(end->value, found.value) * sgn(term.weight) : 1;
      if (end && !(replaces && (order > 0 || (order == 0 && own.strict)))) continue;
      gained = gained || !end;
      end = found;
    }
    return gained;
  }

  std::vector<std::array<std::optional<End>, 2>> ends_;
  std::optional<std::size_t> false_line_;
};

}  // namespace

Property read_vnnlib(InputFile& file, std::size_t inputs, std::size_t outputs) {
  return read_vnnlib(file, [&](const VnnlibVariables&) { return SideSizes{inputs, outputs}; });
}

Property read_vnnlib(InputFile& file,
                     const std::function<SideSizes(const VnnlibVariables&)>& network_for) {
  const std::vector<Expression> commands = read_expressions(file);
  VnnlibVariables variables(file);
  std::vector<const Expression*> assertions;
  std::optional<std::size_t> first_assertion;
  for (const Expression& command : commands) {
    const std::string_view head = command.head();
    if (head == "assert") {
      if (command.items.size() != 2) file.fail(command.line, "assert takes one condition");
      first_assertion = first_assertion.value_or(command.line);
      assertions.push_back(&command.items[1]);
    } else if (head == "declare-const" || head == "declare-fun" || head == "declare-network") {
      variables.declare(command);
    } else if (std::ranges::count(silent_commands, head) == 0) {
      file.fail(command.line, fmt::format("{} is no command of VNN-LIB",
                                          shown(command.is_list() ? head : command.word)));
    }
  }
  if (!first_assertion) file.fail("asserts nothing");
  variables.require_sizes(network_for(variables), *first_assertion);
  variables.merge_equal_inputs(assertions);
  const std::size_t inputs = variables.sizes()[0];
  const VnnlibFormula formula(file, variables, assertions);

  Property property{.queries = {},
                    .declared = variables.declaration(),
                    .choices = formula.choices(),
                    .networks = variables.networks()};
  // Inputs that have become one leave 0 ≤ 0 behind.
  const auto is_left_over = [&](const Atom& atom) {
    return !property.networks.empty() && atom.inequality == Inequality();
  };
  std::map<std::pair<Vector, Vector>, std::size_t> by_box;
  std::optional<Emptiness> emptiness;
  std::size_t empty = 0;
  // Disjuncts mostly share the conditions on the input, so their box is made once.
  std::map<std::vector<const Atom*>, std::variant<std::size_t, Emptiness>> by_conditions;
  for (const Disjunct& disjunct : formula.disjuncts()) {
    std::vector<const Atom*> own;
    std::ranges::copy_if(disjunct, std::back_inserter(own), is_about_inputs);
    const auto [known, is_new] = by_conditions.try_emplace(own);
    if (is_new) {
      if ((by_conditions.size() + 1) * inputs > max_property_numbers) {
        file.fail(fmt::format("its boxes are past the limit of {} numbers", max_property_numbers));
      }
      InputBounds bounds(inputs, {&formula.shared(), &own});
      if (const std::optional<Emptiness> why = bounds.emptiness(variables)) {
        known->second = *why;
      } else {
        Box box = bounds.box(file, variables, own.empty() ? *first_assertion : own[0]->line);
        const auto [place, added] =
            by_box.try_emplace({box.least, box.most}, property.queries.size());
        if (added) property.queries.push_back({std::move(box), {}});
        known->second = place->second;
      }
    }
    if (const auto* why = std::get_if<Emptiness>(&known->second)) {
      emptiness = emptiness.value_or(*why);
      ++empty;
      continue;
    }
    Case& conditions = property.queries[std::get<std::size_t>(known->second)].cases.emplace_back();
    for (const Disjunct* part : {&formula.shared(), &disjunct}) {
      for (const Atom* atom : *part) {
        if (!atom->is_in_box() && !is_left_over(*atom)) conditions.push_back(atom->inequality);
      }
    }
    // With no condition left, every input of the box is a counterexample: 0 ≤ 0.
    if (conditions.empty()) conditions.emplace_back();
  }
  if (!emptiness) return property;
  if (property.queries.empty())
    file.fail(emptiness->line,
              "the region is empty, so there is nothing to verify: " + emptiness->reason);
  property.notices.push_back(
      fmt::format("{}, line {}: the region of {} of the disjuncts is empty: {}", file.name(),
                  emptiness->line, empty, emptiness->reason));
  return property;
}

}  // namespace hullproof
