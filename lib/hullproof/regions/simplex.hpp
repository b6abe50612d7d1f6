// The dual simplex method on a dense tableau, in doubles or in fractions. It is meant for the small
// programs of a region's leaves, where setting up a library's solver would take longer than this.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Minimises variable 0. The first variables are free within their bounds, and each row adds one
/// that is a linear form in those.
template <class T>
class Simplex {
 public:
  enum class Status { optimal, infeasible, stalled };

  void clear() {
    variables_.clear();
    tableau_.clear();
    basic_.clear();
    columns_.clear();
  }
  /// All of these come before the rows.
  void add_variable(const T& least, const T& most) {
    columns_.push_back(variables_.size());
    variables_.push_back({least, most, least});
  }
  /// Returns the index of the row's variable.
  std::size_t add_row(std::span<const T> weights, std::optional<T> least, std::optional<T> most) {
    basic_.push_back(variables_.size());
    variables_.push_back({std::move(least), std::move(most), 0});
    tableau_.insert(tableau_.end(), weights.begin(), weights.end());
    tableau_.resize(basic_.size() * columns_.size());
    return basic_.back();
  }

  Status solve(const Budget& budget) {
    const std::size_t n = columns_.size();
    costs_.assign(n, 0);
    costs_[0] = 1;
    for (std::size_t r = 0; r < basic_.size(); ++r) {
      for (std::size_t j = 0; j < n; ++j)
        variables_[basic_[r]].value += tableau_[r * n + j] * variables_[j].value;
    }
    // Fractions follow Bland's rule, which cannot cycle. Doubles give up instead.
    for (std::size_t step = 0; exact || step < 20 * variables_.size(); ++step) {
      if (exact || tableau_.size() > 10'000) budget.poll();
      const std::optional<std::size_t> r = leaving_row();
      if (!r) return conclude(costs_.data(), 1, Status::optimal);
      const int direction = violation(variables_[basic_[*r]]) > 0 ? 1 : -1;
      const std::optional<std::size_t> j = entering_column(*r, direction);
      if (!j) {
        const Status status = conclude(&tableau_[*r * n], -direction, Status::infeasible);
        multipliers_[basic_[*r]] = direction;
        return status;
      }
      pivot(*r, *j, direction);
    }
    return Status::stalled;
  }

  const T& value(std::size_t variable) const { return variables_[variable].value; }
  /// The sum of these times the variables is variable 0 if optimal, and 0 if infeasible. One is
  /// positive only at a lower bound and negative only at an upper one.
  const T& multiplier(std::size_t variable) const { return multipliers_[variable]; }

 private:
  static constexpr bool exact = !std::is_floating_point_v<T>;
  /// For rows whose numbers are of the order of 1.
  static constexpr double tolerance = exact ? 0 : 1e-11;

  struct Variable {
    std::optional<T> least, most;
    T value;
  };

  static T size_of(const T& x) { return x < 0 ? T(-x) : x; }

  /// What must be added to bring it within its bounds.
  static T violation(const Variable& x) {
    if (x.least && x.value < *x.least) return *x.least - x.value;
    if (x.most && x.value > *x.most) return *x.most - x.value;
    return 0;
  }

  std::optional<std::size_t> leaving_row() const {
    std::optional<std::size_t> best;
    T worst = tolerance;
    for (std::size_t r = 0; r < basic_.size(); ++r) {
      const T size = size_of(violation(variables_[basic_[r]]));
      if (size <= worst || (exact && best && basic_[*best] < basic_[r])) continue;
      best = r;
      if (!exact) worst = size;
    }
    return best;
  }

  std::optional<std::size_t> entering_column(std::size_t r, int direction) const {
    std::optional<std::size_t> best;
    T least = 0;
    const T* row = &tableau_[r * columns_.size()];
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      const Variable& x = variables_[columns_[j]];
      const std::optional<T>& end = row[j] * direction > 0 ? x.most : x.least;
      if (size_of(row[j]) <= tolerance || (end && *end == x.value)) continue;
      // In doubles, the tolerance breaks ties in favour of the largest pivot.
      const T ratio = (size_of(costs_[j]) + tolerance) / size_of(row[j]);
      if (best && (ratio > least || (ratio == least && columns_[*best] < columns_[j]))) continue;
      best = j;
      least = ratio;
    }
    return best;
  }

  void pivot(std::size_t r, std::size_t j, int direction) {
    const std::size_t n = columns_.size();
    T* const row = &tableau_[r * n];
    Variable& leaving = variables_[basic_[r]];
    const T end = (direction > 0 ? leaving.least : leaving.most).value_or(0);
    const T step = (end - leaving.value) / row[j];
    const T inverse = 1 / row[j];
    row[j] = -1;
    for (std::size_t k = 0; k < n; ++k) row[k] *= -inverse;
    const auto substitute = [&](T* other) {
      const T factor = other[j];
      other[j] = 0;
      if (factor == 0) return;
      if constexpr (exact) {
        for (std::size_t k = 0; k < n; ++k) other[k] += factor * row[k];
      } else {
#pragma omp simd
        for (std::size_t k = 0; k < n; ++k) other[k] += factor * row[k];
      }
    };
    for (std::size_t i = 0; i < basic_.size(); ++i) {
      if (i == r) continue;
      variables_[basic_[i]].value += tableau_[i * n + j] * step;
      substitute(&tableau_[i * n]);
    }
    substitute(costs_.data());
    leaving.value = end;
    variables_[columns_[j]].value += step;
    std::swap(basic_[r], columns_[j]);
  }

  Status conclude(const T* row, int sign, Status status) {
    multipliers_.assign(variables_.size(), 0);
    for (std::size_t j = 0; j < columns_.size(); ++j) multipliers_[columns_[j]] = row[j] * sign;
    return status;
  }

  std::vector<Variable> variables_;
  /// Row r gives variable basic_[r] in the variables columns_.
  std::vector<T> tableau_, costs_, multipliers_;
  std::vector<std::size_t> basic_, columns_;
};

}  // namespace hullproof
