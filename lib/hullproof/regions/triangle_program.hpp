// The linear program of a part of the region. Each value that is not linear there is a variable
// within its envelope, which for a rectifier is a triangle. With no such value, the program is the
// network itself.
#pragma once

#include "hullproof/model/operations/arguments.hpp"
#include "hullproof/regions/leaf_token.hpp"
#include "hullproof/regions/nearest_offset.hpp"
#include "hullproof/regions/simplex.hpp"

namespace hullproof {

/// Whether the program also says why a value is linear, such as t ≥ 0. Without that its solution
/// needs only slopes to become a proof's form, and with it changes.
enum class Conditions { left_out, kept };

/// In doubles or in fractions.
template <class T>
class TriangleProgram {
 public:
  explicit TriangleProgram(const FloatProblem& problem);

  /// The bounds and the errors, if there are any, are lists of all values; the sides of all places.
  void set_up(const Ranges<T>& bounds, const T* errors, Conditions conditions,
              const Budget& budget = {});
  /// Chooses the case. `scale` is about the size of its bound.
  void aim_at(std::size_t of_case, const T& scale = 1);
  /// On the offset from a Euclidean region's hull. It must hold on the whole ball.
  void add_limit(const OffsetLimit& limit);

  /// Whether a point meets the case; in doubles, by more than rounding. An offset, if one is given,
  /// must lie in the ball, and the point then has it.
  bool solve(const Budget& budget, const Vector& fixed_offset = {});
  bool has_point() const { return status_ == Simplex<T>::Status::optimal; }
  /// After that, for a given offset which no point of the case or of its border has: a limit that
  /// all of those keep to, and the offset does not.
  std::optional<OffsetLimit> broken_limit() const;

  /// The multipliers of the case's inequalities, and the slopes that the others stand for.
  std::vector<T> case_weights() const;
  std::vector<std::pair<Place, T>> slopes() const;
  /// If no point meets the case: the choices that prove it. Doubles may fail to find any.
  std::optional<LeafChoices> leaf() const;

  /// Of the point: its input, and the member to split at, whose node is furthest off there.
  std::vector<T> input() const;
  std::vector<T> hull_weights() const;
  Vector offset() const;
  std::optional<Place> worst_member() const;

  std::size_t work = 0;

 private:
  /// A row for each value of a node, with a column for each variable and then the constant.
  class ExactForms {
   public:
    void reset(std::size_t width, std::size_t columns) {
      rows_.assign(width + 1, {});
      rows_.back().resize(columns);
    }
    const T* operator[](std::size_t k) const {
      return (rows_[k].empty() ? rows_.back() : rows_[k]).data();
    }
    T* edit(std::size_t k) {
      rows_[k].resize(rows_.back().size());
      return rows_[k].data();
    }

   private:
    std::vector<std::vector<T>> rows_;
  };
  using Forms = std::conditional_t<std::is_same_v<T, double>, Batch<double>, ExactForms>;

  struct Row {
    std::vector<T> form;
    std::optional<T> least, most;
    /// Its multiplier, times the weight, comes off the coefficient at each of these places.
    std::uint32_t node = 0;
    std::vector<std::pair<std::size_t, T>> terms = {};
    /// The solver's row is this one over `scale`.
    T scale = 1;
  };
  /// A value that is a variable, with its rows.
  struct Kink {
    Place value;
    std::size_t variable;
    std::size_t first_row;
    std::size_t end_row;
  };

  std::size_t add_variable(const T& least, const T& most);
  void add_inputs();
  void add_affine(std::size_t v, const T* errors, const Budget& budget);
  void add_value(std::size_t v, std::size_t i, Envelope<T> envelope);
  void add_unless_implied(Row row);
  T value(std::size_t variable) const;
  T value_of(const T* form) const;
  T variable_multiplier(std::size_t variable) const;
  T multiplier(std::size_t row) const;
  T least_term(std::size_t row) const;
  bool has_numbers() const;

  const FloatProblem& problem_;
  Ranges<T> bounds_ = {};
  Conditions conditions_ = Conditions::kept;
  std::size_t case_ = 0;
  /// The number of variables. Variable 0 bounds the case's inequalities.
  std::size_t width_ = 0;
  std::vector<std::pair<T, T>> variables_;
  /// Variable j is origin + unit times the solver's.
  std::vector<std::pair<T, T>> frames_;
  std::vector<Forms> forms_;
  /// Those of the network, then those of the case, then the limits.
  std::vector<Row> rows_;
  std::size_t network_rows_ = 0;
  std::vector<Kink> kinks_;
  std::vector<std::uint8_t> wanted_;
  Simplex<T> simplex_;
  typename Simplex<T>::Status status_ = Simplex<T>::Status::stalled;
};

}  // namespace hullproof
