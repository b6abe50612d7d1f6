// The conditions of a VNN-LIB file, multiplied out into a disjunction of conjunctions.
#pragma once

#include <deque>

#include "hullproof/io/properties/vnnlib_variables.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

struct Atom {
  Inequality inequality;
  std::size_t line;
};
using Disjunct = std::vector<const Atom*>;

class VnnlibFormula {
 public:
  VnnlibFormula(const InputFile& file, const VnnlibVariables& variables, std::size_t inputs)
      : file_(file), variables_(variables), inputs_(inputs) {}

  /// Adds an assertion. Throws InputError.
  void require(const Expression& condition);

  /// All assertions hold where `shared` and one of the disjuncts do.
  const Disjunct& shared() const { return shared_; }
  const std::vector<Disjunct>& disjuncts() const { return disjuncts_; }

 private:
  using Disjunction = std::vector<Disjunct>;
  /// By variable; the constant is under `constant`.
  using Linear = std::map<std::size_t, Rational>;
  static constexpr std::size_t constant = -1;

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
  Disjunction disjuncts_ = {{}};
};

}  // namespace hullproof
