#include "hullproof/io/properties/vnnlib_formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/properties/vnnlib.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

constexpr double most_multiplied_cases = 1024;

double count_atoms(const std::vector<Disjunct>& disjuncts) {
  double count = 0;
  for (const Disjunct& disjunct : disjuncts) count += static_cast<double>(disjunct.size());
  return count;
}

void add_scaled(std::map<std::size_t, Rational>& sum, int sign,
                const std::map<std::size_t, Rational>& term) {
  for (const auto& [index, weight] : term) sum[index] += sign * weight;
}

/// A smaller box has better bounds. And a choice that is strict only in part needs a jump, at which
/// a search may not settle a tie.
bool is_better_multiplied(const std::vector<Disjunct>& disjuncts) {
  std::set<bool> strict;
  bool gives_boxes = true;
  for (const Disjunct& own : disjuncts) {
    gives_boxes = gives_boxes && std::ranges::any_of(own, &Atom::is_in_box);
    for (const Atom* atom : own) strict.insert(atom->inequality.strict);
  }
  return gives_boxes || strict.size() > 1;
}

}  // namespace

VnnlibFormula::VnnlibFormula(const InputFile& file, const VnnlibVariables& variables,
                             const std::vector<const Expression*>& assertions)
    : file_(file), variables_(variables), inputs_(variables.sizes()[0]) {
  std::vector<Part> ors;
  for (const Expression* condition : assertions) {
    Disjunction own = read_condition(*condition, false);
    if (own.size() > 1) {
      ors.emplace_back(std::move(own), condition->line);
    } else {
      shared_.insert(shared_.end(), own[0].begin(), own[0].end());
    }
  }
  disjuncts_ = conjunction(std::move(ors));
}

/// A search proves more of single cases than of a choice, so few `or`s are multiplied out.
VnnlibFormula::Disjunction VnnlibFormula::conjunction(std::vector<Part> parts) {
  std::vector<Part*> preferred;
  std::vector<Part*> others;
  for (Part& part : parts) {
    if (part.first.size() > 1)
      (is_better_multiplied(part.first) ? preferred : others).push_back(&part);
  }
  const auto product = [](const std::vector<Part*>& some) {
    double count = 1;
    for (const Part* part : some) count *= static_cast<double>(part->first.size());
    return count;
  };
  const auto choose = [&](std::span<Part*> some) {
    for (Part* part : some) part->first = {{add_choice(part->first, part->second)}};
  };
  if ((others.size() > 1 && product(others) > most_multiplied_cases) ||
      product(others) * product(preferred) > max_disjuncts) {
    choose(others);
  }
  if (product(preferred) > max_disjuncts) {
    // The longest is the likeliest to hold the inputs' only bounds.
    std::ranges::stable_sort(preferred, std::greater(),
                             [](const Part* part) { return count_atoms(part->first); });
    choose(std::span(preferred).subspan(1));
  }
  Disjunction result(1);
  for (const auto& [own, line] : parts) conjoin(result, own, line);
  return result;
}

const Atom* VnnlibFormula::add_choice(const Disjunction& disjuncts, std::size_t line) {
  Choice choice{{}, true};
  for (const Disjunct& disjunct : disjuncts) {
    Case& one = choice.cases.emplace_back();
    for (const Atom* atom : disjunct) {
      one.push_back(atom->inequality);
      choice.strict = choice.strict && atom->inequality.strict;
    }
  }
  const Inequality is_met{{{variables_.sizes()[1] + choices_.size(), 1}}, {}, 0, choice.strict};
  choices_.push_back(std::move(choice));
  return &atoms_.emplace_back(Atom{is_met, line});
}

void VnnlibFormula::require_room(double disjuncts, double atoms, std::size_t line) const {
  if (disjuncts <= max_disjuncts && atoms <= max_property_numbers) return;
  file_.fail(
      line,
      fmt::format(
          "multiplied out, the conditions are past the limit of {} disjuncts or {} comparisons",
          max_disjuncts, max_property_numbers));
}

void VnnlibFormula::conjoin(Disjunction& left, const Disjunction& right, std::size_t line) const {
  require_room(1.0 * left.size() * right.size(),
               count_atoms(left) * right.size() + count_atoms(right) * left.size(), line);
  Disjunction both;
  for (Disjunct& first : left) {
    for (const Disjunct& second : right) {
      Disjunct& joined = both.emplace_back();
      if (&second == &right.back()) {
        joined.swap(first);
      } else {
        joined = first;
      }
      joined.insert(joined.end(), second.begin(), second.end());
    }
  }
  left = std::move(both);
}

VnnlibFormula::Disjunction VnnlibFormula::read_condition(const Expression& condition,
                                                         bool negated) {
  if (condition.word == "true" || condition.word == "false") {
    return {{add_atom({}, 1, (condition.word == "true") == negated, condition.line)}};
  }
  const std::string_view head = condition.head();
  if (head != "and" && head != "or" && head != "not" && head != "=>")
    return read_comparison(condition, negated);
  const auto parts = std::span(condition.items).subspan(1);
  if (parts.empty() || (head == "not" && parts.size() > 1)) {
    file_.fail(condition.line, fmt::format("{} has {} conditions", shown(head), parts.size()));
  }
  const bool all = (head == "and") != negated;
  std::vector<Part> factors;
  Disjunction result;
  double atoms = 0;
  for (const Expression& part : parts) {
    const bool flips = head == "not" || (head == "=>" && &part != &parts.back());
    Disjunction own = read_condition(part, negated != flips);
    if (all) {
      factors.emplace_back(std::move(own), part.line);
      continue;
    }
    require_room(result.size() + own.size(), atoms += count_atoms(own), part.line);
    std::ranges::move(own, std::back_inserter(result));
  }
  if (all) return conjunction(std::move(factors));
  return result;
}

VnnlibFormula::Disjunction VnnlibFormula::read_comparison(const Expression& comparison,
                                                          bool negated) {
  const std::string_view head = comparison.head();
  if (comparison.is_list() && head.empty()) {
    file_.fail(comparison.line, comparison.items.empty()
                                    ? "these brackets hold no condition"
                                    : "this condition has a pair of brackets too many");
  }
  const bool equal = head == "=" || head == "==";
  const bool unequal = head == "!=" || head == "distinct";
  if (!equal && !unequal && head != "<=" && head != ">=" && head != "<" && head != ">") {
    file_.fail(comparison.line,
               fmt::format("{} is no condition: those are and, or, not, <=, >=, <, >, = and !=",
                           shown(comparison.is_list() ? head : comparison.word)));
  }
  const std::size_t sides = comparison.items.size() - 1;
  if (sides < 2 || (sides > 2 && (negated || unequal)))
    file_.fail(comparison.line, fmt::format("{} compares two terms, not {}", shown(head), sides));
  Disjunct all;
  for (std::size_t k = 1; k < sides; ++k) {
    Linear difference = read_term(comparison.items[k]);
    add_scaled(difference, -1, read_term(comparison.items[k + 1]));
    const auto atom = [&](int sign, bool strict) {
      return add_atom(difference, sign, strict, comparison.line);
    };
    if (!equal && !unequal) {
      all.push_back(atom((head[0] == '<') != negated ? 1 : -1, (head.size() == 1) != negated));
    } else if (equal != negated) {
      all.insert(all.end(), {atom(1, false), atom(-1, false)});
    } else {
      return {{atom(1, true)}, {atom(-1, true)}};
    }
  }
  return {all};
}

const Atom* VnnlibFormula::add_atom(const Linear& difference, int sign, bool strict,
                                    std::size_t line) {
  Inequality inequality{.strict = strict};
  for (const auto& [index, weight] : difference) {
    if (index == constant) {
      inequality.bias = sign * weight;
    } else if (weight != 0) {
      (index < inputs_ ? inequality.inputs : inequality.outputs)
          .push_back({index < inputs_ ? index : index - inputs_, sign * weight});
    }
  }
  return &atoms_.emplace_back(Atom{std::move(inequality), line});
}

VnnlibFormula::Linear VnnlibFormula::read_term(const Expression& term) const {
  if (!term.is_list()) {
    std::optional<Rational> number;
    try {
      number = parse_number(term.word);
    } catch (const InputError& error) {
      file_.fail(term.line, error.what());
    }
    return {{number ? constant : variables_.index_of(term), number.value_or(1)}};
  }
  const std::string_view head = term.head();
  if (term.items.size() > 1 && (head == "*" || head == "/")) return read_product(term);
  if (term.items.size() < 2 || (head != "+" && head != "-")) {
    file_.fail(
        term.line,
        fmt::format("{} starts no linear term: those are +, -, * and /, each with its operands",
                    shown(head)));
  }
  Linear sum;
  for (std::size_t k = 1; k < term.items.size(); ++k) {
    add_scaled(sum, head == "-" && (k > 1 || term.items.size() == 2) ? -1 : 1,
               read_term(term.items[k]));
  }
  return sum;
}

VnnlibFormula::Linear VnnlibFormula::read_product(const Expression& term) const {
  const auto is_number = [](const Linear& sum) { return sum.size() == sum.count(constant); };
  const bool divides = term.head() == "/";
  Linear product = read_term(term.items[1]);
  for (const Expression& item : std::span(term.items).subspan(2)) {
    Linear factor = read_term(item);
    if (!is_number(factor) && !divides) std::swap(factor, product);
    if (!is_number(factor))
      file_.fail(term.line, divides ? "a division by a variable is nonlinear"
                                    : "a product of two variables is nonlinear");
    const Rational& value = factor[constant];
    if (divides && value == 0) file_.fail(term.line, "this divides by 0");
    for (auto& [index, weight] : product) {
      weight *= divides ? Rational(1 / value) : value;
      if (bit_length(weight.get_num()) + bit_length(weight.get_den()) > 100'000)
        file_.fail(term.line, "a product is past the limit of 100000 bits");
    }
  }
  return product;
}

}  // namespace hullproof
