#include "hullproof/regression/float_rows.hpp"

#include <Eigen/Cholesky>
#include <limits>

#include "hullproof/exact/arithmetic.hpp"

namespace hullproof {

FloatRows::FloatRows(const std::vector<SparseVector>& rows, std::size_t columns)
    : exponents_(columns) {
  for (const SparseVector& own : rows) {
    for (const auto& [j, value] : own)
      exponents_[j] = std::max<long>(exponents_[j], bit_length(value));
  }
  // A column that only later rows use is likely to be of the others' size.
  if (columns > 0) std::ranges::replace(exponents_, 0, long{std::ranges::max(exponents_)});
  append(rows);
}

void FloatRows::append(const std::vector<SparseVector>& rows) {
  for (const SparseVector& exact : rows) {
    Row& own = rows_.emplace_back();
    own.exponent = std::numeric_limits<long>::min();
    for (const auto& [j, value] : exact)
      own.exponent = std::max(own.exponent, static_cast<long>(bit_length(value)) - exponents_[j]);
    // From this share on, a matrix product on whole rows is faster than a loop over the entries.
    const bool in_full = 5 * exact.size() > columns();
    own.values.setZero(in_full ? columns() : exact.size());
    for (const auto& [j, value] : exact) {
      own.values[in_full ? j : own.columns.size()] =
          scaled_double(value, exponents_[j] + own.exponent);
      if (!in_full) own.columns.push_back(j);
    }
    own.length = own.values.norm();
    own.values /= own.length;
  }
}

FloatRows FloatRows::alike(const std::vector<SparseVector>& rows) const {
  FloatRows others = select({});
  others.append(rows);
  return others;
}

FloatRows FloatRows::select(const Rows& positions) const {
  FloatRows some;
  some.exponents_ = exponents_;
  for (const std::uint32_t i : positions) some.rows_.push_back(rows_[i]);
  return some;
}

Eigen::VectorXd FloatRows::row(std::size_t i) const {
  const Row& own = rows_[i];
  if (own.columns.empty()) return own.values;
  Eigen::VectorXd values = Eigen::VectorXd::Zero(columns());
  for (std::size_t k = 0; k < own.columns.size(); ++k) values[own.columns[k]] = own.values[k];
  return values;
}

double FloatRows::product(std::size_t i, const Eigen::VectorXd& point) const {
  const Row& own = rows_[i];
  if (own.columns.empty()) return own.values.dot(point);
  double total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t k = 0; k < own.columns.size(); ++k)
    total += own.values[k] * point[own.columns[k]];
  return total;
}

Eigen::VectorXd FloatRows::products(const Eigen::VectorXd& point) const {
  Eigen::VectorXd values(size());
  for (std::size_t i = 0; i < size(); ++i) values[i] = product(i, point);
  return values;
}

Eigen::VectorXd FloatRows::sum(const Eigen::VectorXd& weights) const {
  Eigen::VectorXd total = Eigen::VectorXd::Zero(columns());
  for (std::size_t i = 0; i < size(); ++i) {
    const Row& own = rows_[i];
    if (own.columns.empty()) total += weights[i] * own.values;
    for (std::size_t k = 0; k < own.columns.size(); ++k)
      total[own.columns[k]] += weights[i] * own.values[k];
  }
  return total;
}

/// Its lower triangle.
Eigen::MatrixXd FloatRows::normal_matrix(const Eigen::VectorXd& weights) const {
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(columns(), columns());
  // Enough rows for the matrix product to run at full speed.
  Eigen::MatrixXd block(columns(), 256);
  Eigen::Index held = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    const Row& own = rows_[i];
    if (own.columns.empty()) block.col(held++) = std::sqrt(weights[i]) * own.values;
    for (std::size_t k = 0; k < own.columns.size(); ++k) {
      double* column = &matrix(0, own.columns[k]);
      const double factor = weights[i] * own.values[k];
      for (std::size_t l = k; l < own.columns.size(); ++l)
        column[own.columns[l]] += factor * own.values[l];
    }
    if (held == block.cols() || (held > 0 && i + 1 == size()))
      matrix.selfadjointView<Eigen::Lower>().rankUpdate(block.leftCols(std::exchange(held, 0)));
  }
  return matrix;
}

std::optional<Eigen::VectorXd> FloatRows::solve_normal(const Eigen::VectorXd& weights,
                                                       const Eigen::VectorXd& right) const {
  // The first is a little above the rounding errors of the factorisation.
  for (const double ridge : {1e-13, 1e-10}) {
    Eigen::MatrixXd matrix = normal_matrix(weights);
    for (double& entry : matrix.diagonal()) entry = entry > 0 ? entry * (1 + ridge) : 1;
    const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factor(matrix);
    if (factor.info() != Eigen::Success) continue;
    Eigen::VectorXd solution = factor.solve(right);
    if (solution.allFinite()) return solution;
  }
  return std::nullopt;
}

IntegerVector FloatRows::rounded(const Eigen::VectorXd& point) const {
  const Eigen::ArrayXd margins = products(point);
  long top = std::numeric_limits<int>::min();
  for (std::size_t j = 0; j < columns(); ++j) {
    if (point[j] != 0) top = std::max(top, std::ilogb(point[j]) - exponents_[j]);
  }
  for (long bits = 0;; bits += 1 + bits / 8) {
    Eigen::VectorXd near = point;
    for (std::size_t j = 0; j < columns(); ++j) {
      const long shift = bits - top - exponents_[j];
      const double scaled = std::scalbln(point[j], shift);
      if (std::isfinite(scaled)) near[j] = std::scalbln(std::round(scaled), -shift);
    }
    // The rows that the sample lacks need the margins too, so little of them is given up.
    if (near != point && !(products(near).array() > 0.9 * margins).all()) continue;
    IntegerVector integers;
    for (std::size_t j = 0; j < columns(); ++j)
      integers.emplace_back(near[j] * power_of_two(bits - top - exponents_[j]));
    return integers;
  }
}

Eigen::VectorXd FloatRows::point_of(const Vector& exact) const {
  long top = std::numeric_limits<int>::min();
  for (std::size_t j = 0; j < columns(); ++j) {
    if (exact[j] != 0) top = std::max(top, binary_exponent(exact[j]) + exponents_[j]);
  }
  Eigen::VectorXd point(columns());
  for (std::size_t j = 0; j < columns(); ++j)
    point[j] = Rational(exact[j] * power_of_two(exponents_[j] - top)).get_d();
  return point;
}

Rational FloatRows::exact_weight(std::size_t i, double weight) const {
  return weight / rows_[i].length * power_of_two(-rows_[i].exponent);
}

}  // namespace hullproof
