// The rows are folded, a block at a time, into the triangle of a QR factorisation, whose columns
// have the lengths and angles of the model matrix's. Most tables are cleared by their first block.
#include "hullproof/regression/near_aliases.hpp"

#include <Eigen/QR>
#include <cmath>

#include "hullproof/regression/design.hpp"

namespace hullproof {
namespace {

/// Either may be past the range of a double.
double quotient_in_doubles(const Integer& numerator, const Integer& denominator) {
  long above = 0;
  long below = 0;
  const double ratio = mpz_get_d_2exp(&above, numerator.get_mpz_t()) /
                       mpz_get_d_2exp(&below, denominator.get_mpz_t());
  return std::ldexp(ratio, static_cast<int>(above - below));
}

/// By Gram and Schmidt's method, in the order of the terms.
std::vector<NearAlias> dependent_columns(const Eigen::MatrixXd& columns, const Rows& terms) {
  constexpr double tolerance = 1e-11;
  constexpr double least_share = 1e-7;
  const Eigen::Index width = columns.cols();
  Eigen::MatrixXd basis(columns.rows(), width);
  Eigen::MatrixXd triangle = Eigen::MatrixXd::Zero(width, width);
  Rows kept;
  std::vector<NearAlias> found;
  for (Eigen::Index j = 0; j < width; ++j) {
    if (!std::isnormal(columns.col(j).norm())) continue;
    const auto rank = static_cast<Eigen::Index>(kept.size());
    Eigen::VectorXd rest = columns.col(j).normalized();
    Eigen::VectorXd shares = Eigen::VectorXd::Zero(rank);
    // The second pass removes what the rounding of the first has left.
    for (int pass = 0; pass < 2 && rank > 0; ++pass) {
      const Eigen::VectorXd along = basis.leftCols(rank).transpose() * rest;
      rest -= basis.leftCols(rank) * along;
      shares += along;
    }
    if (rest.norm() >= tolerance) {
      basis.col(rank) = rest.normalized();
      triangle.col(rank).head(rank + 1) << shares, rest.norm();
      kept.push_back(terms[j]);
      continue;
    }
    shares = triangle.topLeftCorner(rank, rank).triangularView<Eigen::Upper>().solve(shares);
    NearAlias& alias = found.emplace_back(NearAlias{terms[j], {}});
    for (Eigen::Index k = 0; k < rank; ++k) {
      if (std::abs(shares[k]) > least_share) alias.of.push_back(kept[k]);
    }
  }
  return found;
}

}  // namespace

std::vector<NearAlias> find_near_aliases(const Points& points, const Rows& terms,
                                         const Budget& budget) {
  const Design design(points, terms);
  const auto width = static_cast<Eigen::Index>(terms.size());
  const std::size_t blocks = 1 + points.size() / (1000 + 2 * terms.size());
  Eigen::MatrixXd folded = Eigen::MatrixXd::Zero(width, width);
  std::vector<NearAlias> found;
  for (std::size_t block = 0; block < blocks; ++block) {
    if (budget.exhausted()) return {};
    const auto count = static_cast<Eigen::Index>((points.size() - block + blocks - 1) / blocks);
    Eigen::MatrixXd rows(width + count, width);
    rows.topRows(width) = folded;
    for (Eigen::Index i = 0; i < count; ++i) {
      const IntegerVector row = design.row(block + i * blocks);
      for (Eigen::Index j = 0; j < width; ++j)
        rows(width + i, j) = quotient_in_doubles(row[j], points.coordinates().denominator());
    }
    folded = rows.householderQr().matrixQR().topRows(width).triangularView<Eigen::Upper>();
    found = dependent_columns(folded, terms);
    if (found.empty()) break;
  }
  return found;
}

}  // namespace hullproof
