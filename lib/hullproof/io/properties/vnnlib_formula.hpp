// The conditions of a VNN-LIB file, multiplied out into a disjunction of conjunctions. Where an
// `and` has many `or`s, each becomes one inequality on a Choice instead.
#pragma once

#include <deque>

#include "hullproof/io/properties/vnnlib_variables.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

struct Atom {
  Inequality inequality;
  std::size_t line;

  /// Whether it is a side of the box.
  bool is_in_box() const {
    return inequality.outputs.empty() && inequality.inputs.size() == 1 && !inequality.strict;
  }
};
using Disjunct = std::vector<const Atom*>;

class VnnlibFormula {
 public:
  /// Throws InputError.
  VnnlibFormula(const InputFile& file, const VnnlibVariables& variables,
                const std::vector<const Expression*>& assertions);

  /// All assertions hold where `shared` and one of the disjuncts do.
  const Disjunct& shared() const { return shared_; }
  const std::vector<Disjunct>& disjuncts() const { return disjuncts_; }
  const std::vector<Choice>& choices() const { return choices_; }

 private:
  using Disjunction = std::vector<Disjunct>;
  /// By variable; the constant is under `constant`.
  using Linear = std::map<std::size_t, Rational>;
  static constexpr std::size_t constant = -1;

  /// A part of an `and`, with its line.
  using Part = std::pair<Disjunction, std::size_t>;

  Disjunction conjunction(std::vector<Part> parts);
  const Atom* add_choice(const Disjunction& disjuncts, std::size_t line);
  Disjunction read_condition(const Expression& condition, bool negated);
  Disjunction read_comparison(const Expression& comparison, bool negated);
  /// sign · difference ≤ 0, or < 0.
  const Atom* add_atom(const Linear& difference, int sign, bool strict, std::size_t line);
  void conjoin(Disjunction& left, const Disjunction& right, std::size_t line) const;
  void require_room(double disjuncts, double atoms, std::size_t line) const;
  Linear read_term(const Expression& term) const;
  Linear read_product(const Expression& term) const;

  const InputFile& file_;
  const VnnlibVariables& variables_;
  std::size_t inputs_;
  std::deque<Atom> atoms_;
  Disjunct shared_;
  Disjunction disjuncts_;
  std::vector<Choice> choices_;
};

}  // namespace hullproof
