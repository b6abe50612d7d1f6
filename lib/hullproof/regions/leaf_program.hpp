// The linear program of a part of the region: each unit that may have either sign is a variable in
// its triangle. With no such unit, the program is the network itself.
#pragma once

#include "hullproof/regions/float_problem.hpp"
#include "hullproof/regions/simplex.hpp"

namespace hullproof {

/// Bounds that certainly contain the checker's, as lists of all values.
struct SafeBounds {
  Vector lower, upper;
  /// How far a float run may move each value; empty in real arithmetic.
  Vector errors;
};

/// In doubles or in fractions.
template <class T>
class LeafProgram {
 public:
  /// Each cut w stands for w · o ≤ radius · |w|, on the offset o from a Euclidean region's hull.
  LeafProgram(const FloatProblem& problem, const SafeBounds& bounds, std::size_t of_case,
              const std::vector<Vector>& cuts);

  enum class Result { closed, open, near_zero };
  /// `near_zero` says that doubles cannot tell.
  Result solve(const Budget& budget);

  /// If closed: the token that proves it.
  std::string leaf() const;
  /// Otherwise: the program's input, and the unit that is furthest from being rectified there.
  std::vector<T> input() const;
  std::vector<T> hull_weights() const;
  std::vector<T> offset() const;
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
  void add_inputs(const std::vector<Vector>& cuts);
  void add_rectifier(std::size_t v);
  void add_affine(std::size_t v);
  void add_case();
  void keep_within(const Form& form, std::size_t k, Place place);
  T value_of(const Form& form) const;
  T multiplier(const Row& row) const;
  bool is_certainly_closed() const;

  const FloatProblem& problem_;
  const SafeBounds& bounds_;
  std::size_t case_;
  std::size_t width_ = 0;
  std::vector<std::pair<T, T>> variables_;
  std::vector<std::vector<Form>> forms_;
  std::vector<Row> rows_;
  std::vector<Kink> kinks_;
  Simplex<T> simplex_;
  bool has_point_ = false;
};

}  // namespace hullproof
