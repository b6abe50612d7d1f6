// The rows are folded, a block at a time, into the triangle of a QR factorisation, whose columns
// have the lengths and angles of the model matrix's. The products of the columns cost a tenth of
// that, and keep half of the digits. They clear most tables, and mostly by the first block.
#include "hullproof/regression/near_aliases.hpp"

#include <Eigen/Cholesky>
#include <Eigen/QR>
#include <cmath>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/regression/design.hpp"

namespace hullproof {
namespace {

/// Every `stride`-th row of the model matrix, from `first` on.
Eigen::MatrixXd block_of_rows(const Points& points, const Design& design, std::size_t first,
                              std::size_t stride) {
  const std::size_t count = (points.size() - first + stride - 1) / stride;
  Eigen::MatrixXd rows = Eigen::MatrixXd::Zero(count, design.width());
  for (std::size_t i = 0; i < count; ++i) {
    for (const auto& [j, value] : design.row(first + i * stride))
      rows(i, j) = quotient_double(value, points.coordinates().denominator());
  }
  return rows;
}

/// Whether the earlier columns leave so much of each that even their products show it.
bool are_far_from_dependent(Eigen::MatrixXd products) {
  // A column that is 0 so far depends on nothing.
  const Eigen::VectorXd squares = (products.diagonal().array() == 0).select(1, products.diagonal());
  products.diagonal() = squares;
  return Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(products).info() == Eigen::Success &&
         (products.diagonal().array().square() > 1e-8 * squares.array()).all();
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
  Eigen::MatrixXd products = Eigen::MatrixXd::Zero(width, width);
  for (std::size_t block = 0; block < blocks && !budget.exhausted(); ++block) {
    const Eigen::MatrixXd rows = block_of_rows(points, design, block, blocks);
    products.selfadjointView<Eigen::Lower>().rankUpdate(rows.transpose());
    if (are_far_from_dependent(products)) return {};
  }
  Eigen::MatrixXd folded = Eigen::MatrixXd::Zero(width, width);
  std::vector<NearAlias> found;
  for (std::size_t block = 0; block < blocks; ++block) {
    if (budget.exhausted()) return {};
    const Eigen::MatrixXd more = block_of_rows(points, design, block, blocks);
    Eigen::MatrixXd rows(width + more.rows(), width);
    rows << folded, more;
    folded = rows.householderQr().matrixQR().topRows(width).triangularView<Eigen::Upper>();
    found = dependent_columns(folded, terms);
    if (found.empty()) break;
  }
  return found;
}

}  // namespace hullproof
