// The linear program of a part of the region: each unit that may have either sign is a variable in
// its triangle. With no such unit, the program is the network itself.
#pragma once

#include "hullproof/regions/leaf_token.hpp"
#include "hullproof/regions/nearest_offset.hpp"
#include "hullproof/regions/simplex.hpp"

namespace hullproof {

/// In doubles or in fractions.
template <class T>
class LeafProgram {
 public:
  LeafProgram(const FloatProblem& problem, const SafeBounds& bounds, std::size_t of_case);
  /// On the offset from a Euclidean region's hull. It must hold on the whole ball.
  void add_limit(const OffsetLimit& limit);

  /// Whether a point meets the case; in doubles, by more than rounding. An offset, if one is given,
  /// must lie in the ball, and the point then has it.
  bool solve(const Budget& budget, const Vector& fixed_offset = {});
  /// After that, for a given offset which no point of the case or of its border has: a limit that
  /// all of those keep to, and the offset does not.
  std::optional<OffsetLimit> broken_limit() const;

  /// If no point does: the token that proves it. Doubles may fail to find one.
  std::optional<ProofSteps> leaf() const;
  /// Otherwise: the program's input, and the unit that is furthest from being rectified there.
  std::vector<T> input() const;
  std::vector<T> hull_weights() const;
  Vector offset() const;
  std::optional<Place> worst_unit() const;

 private:
  /// Weights of the variables, then the constant.
  using Form = std::vector<T>;
  struct Row {
    Form form;
    std::optional<T> least, most;
    std::size_t variable = 0;
    /// Its multiplier, times `share`, goes to this value's coefficient.
    std::optional<Place> place = {};
    T share = 0;
    /// The solver's row is this one over `scale`.
    T scale = 1;
  };
  struct Kink {
    Place place;
    Form source;
    std::size_t variable;
  };

  std::size_t add_variable(const T& least, const T& most);
  Form variable_form(std::size_t variable) const;
  void add_inputs();
  void add_rectifier(std::size_t v);
  void add_affine(std::size_t v);
  void add_case();
  void keep_within(const Form& form, std::size_t k, Place place);
  T value_of(const Form& form) const;
  T multiplier(const Row& row) const;
  T least_term(const Row& row) const;
  bool has_numbers() const;
  bool has_point() const { return status_ == Simplex<T>::Status::optimal; }

  const FloatProblem& problem_;
  const SafeBounds& bounds_;
  std::size_t case_;
  std::size_t width_ = 0;
  std::vector<std::pair<T, T>> variables_;
  std::vector<std::vector<Form>> forms_;
  std::vector<Row> rows_;
  std::vector<Kink> kinks_;
  Simplex<T> simplex_;
  typename Simplex<T>::Status status_ = Simplex<T>::Status::stalled;
};

}  // namespace hullproof
