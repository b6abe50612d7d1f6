#include "hullproof/hulls/dense/nonnegative_fit.hpp"

#include <algorithm>
#include <cmath>

#include "hullproof/hulls/kernels.hpp"

namespace hullproof {
namespace {

double product(const double* left, std::span<const double> right) {
  double result = 0;
  leading_dots(left, 1, right, &result);
  return result;
}

}  // namespace

void NonnegativeFit::reset(std::size_t length) {
  length_ = length;
  residual_.assign(length, 0);
  residual_.back() = 1;
  scratch_.resize(length);
  ids_.clear();
  weights_.clear();
}

double NonnegativeFit::squared_residual() const { return product(residual_.data(), residual_); }

void NonnegativeFit::project_out(std::span<double> x, std::size_t count, double* coefficients) {
  leading_dots(q_.data(), count, x, coefficients);
  subtract_leading(q_.data(), count, coefficients, x);
}

void NonnegativeFit::clean_residual() { project_out(residual_, ids_.size(), scratch_.data()); }

bool NonnegativeFit::add(std::uint32_t id, const double* column) {
  const std::size_t k = ids_.size();
  if (k == length_) return false;
  q_.resize(std::max(q_.size(), (k + 1) * length_));
  r_.resize(std::max(r_.size(), (k + 1) * (length_ + 1)));
  const std::span<double> fresh(q(k), length_);
  std::copy_n(column, length_, fresh.begin());
  const double before = product(column, fresh);
  project_out(fresh, k, r(k));
  double after = product(q(k), fresh);
  if (after < 1e-3 * before) {
    // Cancellation has cost digits, and a second pass of Gram–Schmidt restores them.
    project_out(fresh, k, scratch_.data());
    for (std::size_t i = 0; i < k; ++i) r(k)[i] += scratch_[i];
    after = product(q(k), fresh);
  }
  // What is left of the column is a few units in the last place, so it depends on the others.
  if (after <= 1e-29 * before) return false;
  r(k)[k] = std::sqrt(after);
  const double scale = 1 / r(k)[k];
  for (double& entry : fresh) entry *= scale;
  const double gain = product(q(k), residual_);
  if (!(gain > 0 && fresh.back() > 0)) return false;
  subtract_leading(q(k), 1, &gain, residual_);
  ids_.push_back(id);
  weights_.push_back(0);
  restore_positive_weights();
  return true;
}

/// Leaves the least-squares weights in scratch_.
void NonnegativeFit::solve_unconstrained() {
  for (std::size_t k = 0; k < ids_.size(); ++k) scratch_[k] = q(k)[length_ - 1];
  for (std::size_t k = ids_.size(); k-- > 0;) {
    const double* column = r(k);
    const double value = scratch_[k] /= column[k];
    // The vector kernel pays only for long columns.
    if (k > 32) {
      subtract_leading(column, 1, &value, {scratch_.data(), k});
    } else {
      for (std::size_t i = 0; i < k; ++i) scratch_[i] -= value * column[i];
    }
  }
}

void NonnegativeFit::restore_positive_weights() {
  while (true) {
    solve_unconstrained();
    double step = 2;
    std::size_t blocking = 0;
    for (std::size_t k = 0; k < ids_.size(); ++k) {
      if (scratch_[k] > 0) continue;
      const double reach = weights_[k] > 0 ? weights_[k] / (weights_[k] - scratch_[k]) : 0;
      if (reach < step) {
        step = reach;
        blocking = k;
      }
    }
    if (step > 1) break;
    for (std::size_t k = 0; k < ids_.size(); ++k) weights_[k] += step * (scratch_[k] - weights_[k]);
    remove(blocking);
  }
  std::copy_n(scratch_.begin(), ids_.size(), weights_.begin());
}

/// Givens rotations make R triangular again; the column of Q left over returns to the residual.
void NonnegativeFit::remove(std::size_t position) {
  ids_.erase(ids_.begin() + position);
  weights_.erase(weights_.begin() + position);
  const std::size_t count = ids_.size();
  for (std::size_t k = position; k < count; ++k) std::copy_n(r(k + 1), k + 2, r(k));
  for (std::size_t k = position; k < count; ++k) {
    const double length = std::sqrt(r(k)[k] * r(k)[k] + r(k)[k + 1] * r(k)[k + 1]);
    const double c = r(k)[k] / length;
    const double s = r(k)[k + 1] / length;
    for (std::size_t j = k; j < count; ++j) {
      double* pair = r(j) + k;
      const double upper = c * pair[0] + s * pair[1];
      pair[1] = c * pair[1] - s * pair[0];
      pair[0] = upper;
    }
    rotate(q(k), q(k + 1), length_, c, s);
  }
  const double returned = -q(count)[length_ - 1];
  subtract_leading(q(count), 1, &returned, residual_);
}

}  // namespace hullproof
