#include "hullproof/io/properties/vnnlib_formula.hpp"

#include <fmt/format.h>

#include <span>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/properties/vnnlib.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

double count_atoms(const std::vector<Disjunct>& disjuncts) {
  double count = 0;
  for (const Disjunct& disjunct : disjuncts) count += static_cast<double>(disjunct.size());
  return count;
}

void add_scaled(std::map<std::size_t, Rational>& sum, int sign,
                const std::map<std::size_t, Rational>& term) {
  for (const auto& [index, weight] : term) sum[index] += sign * weight;
}

}  // namespace

void VnnlibFormula::require(const Expression& condition) {
  const Disjunction own = read_condition(condition, false);
  if (own.size() > 1) return conjoin(disjuncts_, own, condition.line);
  shared_.insert(shared_.end(), own[0].begin(), own[0].end());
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
  Disjunction result(all ? 1 : 0);
  double atoms = 0;
  for (const Expression& part : parts) {
    const bool flips = head == "not" || (head == "=>" && &part != &parts.back());
    Disjunction own = read_condition(part, negated != flips);
    if (all) {
      conjoin(result, own, part.line);
      continue;
    }
    require_room(result.size() + own.size(), atoms += count_atoms(own), part.line);
    std::ranges::move(own, std::back_inserter(result));
  }
  return result;
}

VnnlibFormula::Disjunction VnnlibFormula::read_comparison(const Expression& comparison,
                                                          bool negated) {
  const std::string_view head = comparison.head();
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
