// By Gershgorin's theorem, each eigenvalue of G = AᵀA is within the sum of a row's other magnitudes
// of that row's diagonal entry. For an orthogonal convolution those sums are rounding errors,
// except where zero padding cuts off outputs. The columns of that border get a sparse Cholesky
// factor L, and the theorem is applied to G − LᵀL. All is in doubles, with room for their
// roundings.
#include "hullproof/distances/audit/map_product.hpp"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <utility>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/blocks.hpp"

namespace hullproof {
namespace {

using SparseDoubles = Eigen::SparseMatrix<double>;

constexpr std::size_t most_maps_in_product = 8;
/// Some hundred megabytes, and some seconds both here and in the checker.
constexpr std::size_t most_product_entries = 10'000'000;
constexpr double most_gram_work = 4e9;
/// Of the border's Gram matrix, and of L, which takes 15 bytes of the certificate for each.
constexpr Eigen::Index most_border_entries = 2'000'000;
constexpr Eigen::Index most_factor_entries = 500'000;
/// A column is in the border if its row's other magnitudes pass this share of its diagonal entry.
constexpr double most_overlap = 1e-4;

Eigen::VectorXd column_magnitudes(const SparseDoubles& a) {
  return (Eigen::RowVectorXd::Ones(a.rows()) * a.cwiseAbs()).transpose();
}

/// At least each row sum of |A|ᵀ|A|, and of |A||A|ᵀ.
double schur_bound(const SparseDoubles& a) {
  const Eigen::VectorXd rows = a.cwiseAbs() * Eigen::VectorXd::Ones(a.cols());
  return rows.maxCoeff() * column_magnitudes(a).maxCoeff();
}

/// The product is `scale` times `a`.
struct FloatProduct {
  SparseDoubles a;
  Rational scale = 1;
  /// The relative error of any sum here, and the most that a row of the Gram matrix is off in all.
  double roundoff = 0;
  double error = 0;
};

/// Its numerators over 2^bits.
SparseDoubles float_matrix(const LinearMap& map) {
  const Weights& exact = map.weights();
  std::vector<double> weights(exact.size());
  for (std::size_t k = 0; k < weights.size(); ++k)
    weights[k] = scaled_double(exact.numerator(k), static_cast<long>(exact.bits()));
  std::vector<Eigen::Triplet<double>> entries;
  for (std::size_t i = 0; i < map.rows(); ++i) {
    map.for_row(i, [&](std::size_t j, std::size_t k) {
      if (weights[k] != 0) entries.emplace_back(i, j, weights[k]);
    });
  }
  SparseDoubles a(map.rows(), map.columns());
  a.setFromTriplets(entries.begin(), entries.end());
  return a;
}

/// Transposed if `on_rows`. Nothing if its Gram matrix takes too much work.
std::optional<FloatProduct> float_product(const std::vector<LinearMap>& maps, bool on_rows,
                                          double& steps) {
  FloatProduct product;
  double size = 1;
  double entries = maps[0].rows();
  int bits = 0;
  for (const LinearMap& map : maps) {
    entries *= map.longest_row();
    if (entries > most_product_entries) return std::nullopt;
    const SparseDoubles own = float_matrix(map);
    product.a = &map == maps.data() ? own : SparseDoubles(product.a * own);
    product.scale *= power_of_two(map.weights().bits()) / map.weights().denominator();
    product.roundoff += 0x1p-49 * (16.0 + map.rows() + map.columns());
    size *= schur_bound(own);
    bits += static_cast<int>(map.weights().bits());
  }
  // Short integers add up without a rounding.
  product.error = std::ldexp(size, 2 * bits) < 0x1p52 ? 0 : product.roundoff * (size + 0x1p-900);
  if (on_rows) product.a = SparseDoubles(product.a.transpose());
  // The checker goes down a column of the largest map and along its rows, in GMP if they are long.
  const LinearMap& first = maps[0];
  const double line = on_rows ? 1.0 * first.products() / product.a.rows() : first.longest_row();
  const double work = entries * (line + 64) * (bits > 48 ? 24 : 1);
  if (work > std::min(steps, (bits > 48 ? 2 : 1) * most_gram_work)) return std::nullopt;
  steps -= work;
  return product;
}

/// For each row of a symmetric matrix, its diagonal entry and the sum of its other magnitudes.
struct Discs {
  Eigen::VectorXd centres;
  Eigen::VectorXd radii;
};

/// Of AᵀA, one row at a time.
Discs gram_discs(const SparseDoubles& a, const Budget& budget) {
  const SparseDoubles transposed = a.transpose();
  Discs discs{Eigen::VectorXd::Zero(a.cols()), Eigen::VectorXd::Zero(a.cols())};
  Eigen::VectorXd row = Eigen::VectorXd::Zero(a.cols());
  std::vector<Eigen::Index> reached;
  for (Eigen::Index j = 0; j < a.cols(); ++j) {
    if (j % 64 == 0) budget.poll();
    for (SparseDoubles::InnerIterator down(a, j); down; ++down) {
      for (SparseDoubles::InnerIterator along(transposed, down.row()); along; ++along) {
        double& entry = row[along.row()];
        if (entry == 0) reached.push_back(along.row());
        entry += down.value() * along.value();
      }
    }
    discs.centres[j] = std::exchange(row[j], 0);
    for (const Eigen::Index k : reached) discs.radii[j] += std::abs(std::exchange(row[k], 0));
    reached.clear();
  }
  return discs;
}

Eigen::VectorXd radii_of(const SparseDoubles& symmetric) {
  return column_magnitudes(symmetric) - Eigen::VectorXd(symmetric.diagonal()).cwiseAbs();
}

struct ShiftedCholesky : Eigen::SimplicialLLT<SparseDoubles> {
  /// After analyzePattern.
  Eigen::Index entries() const { return m_matrix.nonZeros(); }
  bool succeeds(const SparseDoubles& m, double level) {
    setShift(-level).factorize(m);
    return info() == Eigen::Success;
  }
};

/// F with FFᵀ near M − level · I, for nearly the highest level up to `most` that leaves that
/// definite.
std::optional<SparseDoubles> shifted_factor(const SparseDoubles& m, double most,
                                            const Budget& budget) {
  ShiftedCholesky cholesky;
  cholesky.analyzePattern(m);
  double least = 1e-7 * most;
  if (most <= 0 || cholesky.entries() > most_factor_entries || !cholesky.succeeds(m, least))
    return std::nullopt;
  while (most > (1 + 1e-5) * least) {
    budget.poll();
    const double middle = std::sqrt(least * most);
    (cholesky.succeeds(m, middle) ? least : most) = middle;
  }
  if (!cholesky.succeeds(m, least)) return std::nullopt;
  return cholesky.permutationPinv() * SparseDoubles(cholesky.matrixL());
}

/// The matrix offset · I + sign · AᵀA. With the sign −1, its least eigenvalue bounds ‖A‖.
struct SignedGram {
  double offset;
  double sign;
  /// Of each row, its diagonal entry less the rest.
  Eigen::VectorXd spare;

  SignedGram(const Discs& discs, double shift, double side)
      : offset(shift), sign(side), spare((side * discs.centres - discs.radii).array() + shift) {}
};

/// Raises the spare of the border's rows, unless there are more than `most_rows`. It returns the
/// rows of L.
std::vector<std::vector<Term>> treat_border(const FloatProduct& product, const Discs& discs,
                                            SignedGram& matrix, Eigen::Index most_rows,
                                            const Budget& budget) {
  Eigen::VectorXd& spare = matrix.spare;
  std::vector<Eigen::Index> border;
  double most = (spare + discs.radii).minCoeff();
  for (Eigen::Index j = 0; j < spare.size(); ++j) {
    if (discs.radii[j] > most_overlap * discs.centres[j]) border.push_back(j);
  }
  const auto n = std::ssize(border);
  if (n == 0 || n > most_rows || spare.minCoeff() >= (1 - most_overlap) * most) return {};
  SparseDoubles picks(spare.size(), n);
  for (Eigen::Index k = 0; k < n; ++k) picks.insert(border[k], k) = 1;
  const SparseDoubles columns = product.a * picks;
  if (columns.nonZeros() > most_border_entries) return {};
  SparseDoubles gram = SparseDoubles(columns.transpose()) * columns;
  gram *= matrix.sign;
  // What a row has outside the border comes off its diagonal.
  const Eigen::VectorXd outside = discs.radii(border) - radii_of(gram);
  gram.diagonal() -= (outside.array() - matrix.offset).matrix();
  most = std::min(most, gram.diagonal().minCoeff());
  std::optional<SparseDoubles> found = shifted_factor(gram, most, budget);
  if (!found) return {};
  const double step = std::ldexp(1, std::ilogb(std::sqrt(most)) - 36);
  const SparseDoubles factor =
      found->unaryExpr([&](double entry) { return std::round(entry / step) * step; }).pruned();
  const SparseDoubles rest = gram - SparseDoubles(factor * SparseDoubles(factor.transpose()));
  Eigen::VectorXd raised = spare;
  raised(border) = (Eigen::VectorXd(rest.diagonal()) - radii_of(rest)).array() -
                   product.roundoff * (schur_bound(factor) + column_magnitudes(gram).maxCoeff());
  if (raised.minCoeff() <= spare.minCoeff()) return {};
  spare = raised;
  std::vector<std::vector<Term>> rows(n);
  for (Eigen::Index k = 0; k < n; ++k) {
    for (SparseDoubles::InnerIterator entry(factor, k); entry; ++entry)
      rows[k].push_back(
          {static_cast<std::size_t>(border[entry.row()]), product.scale * entry.value()});
    std::ranges::sort(rows[k], {}, &Term::input);
  }
  return rows;
}

Rational gram_level(Towards side, const FloatProduct& product, double level) {
  const Rational exact = product.scale * product.scale * level;
  return product.error == 0 && bit_length(exact.get_den()) <= 32 ? exact
                                                                 : decimal_towards(side, exact, 10);
}

}  // namespace

MapProduct::MapProduct(const Graph& graph, std::size_t node) : from_(node) {
  do {
    const auto& [source, map] = graph[from_].operands()[0];
    maps_.push_back(map);
    from_ = source;
  } while (maps_.size() < most_maps_in_product && graph[from_].operands().size() == 1 &&
           has_short_rows(graph[from_]) && graph[from_].operands()[0].map.longest_row() <= 1);
}

std::optional<LinearProof> MapProduct::most(double& steps, const Budget& budget) const {
  const std::optional<FloatProduct> product = float_product(maps_, rows() < columns(), steps);
  if (!product) return std::nullopt;
  const Discs discs = gram_discs(product->a, budget);
  const double highest = (discs.centres + discs.radii).maxCoeff();
  SignedGram matrix(discs, 1.01 * highest, -1);
  // Where most rows overlap others, the kernel is not orthogonal, and its own bound is near enough.
  LinearProof proof{from_, 0, treat_border(*product, discs, matrix, product->a.cols() / 2, budget)};
  const double level = proof.rows.empty()
                           ? highest
                           : (1 + product->roundoff) * (matrix.offset - matrix.spare.minCoeff());
  proof.factor = gram_level(Towards::above, *product, level + 4 * product->error);
  return proof;
}

std::optional<LinearProof> MapProduct::least(double& steps, const Budget& budget) const {
  const std::optional<FloatProduct> product = float_product(maps_, false, steps);
  if (!product) return std::nullopt;
  const Discs discs = gram_discs(product->a, budget);
  if (discs.centres.minCoeff() <= 0) return std::nullopt;
  SignedGram matrix(discs, 0, 1);
  LinearProof proof{from_, 0, treat_border(*product, discs, matrix, product->a.cols(), budget)};
  const double level = matrix.spare.minCoeff() - 4 * product->error;
  if (level <= 0) return std::nullopt;
  proof.factor = gram_level(Towards::below, *product, level);
  return proof;
}

}  // namespace hullproof
