#include "hullproof/engine/sweep.hpp"

#include <bit>
#include <cmath>

#include "hullproof/engine/lanes.hpp"

namespace hullproof {
namespace {

/// A node's own steps on one row take about as long as so many products.
constexpr std::size_t row_work = 16;

/// The largest power of two that is at most the number.
double binade(double number) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(number) & (std::uint64_t{0x7FF} << 52));
}

}  // namespace

template <class T>
std::size_t lowest_points(const FloatProblem& problem, const Batch<T>& forms,
                          std::vector<std::size_t>& points, T* levels) {
  Batch<T> all(problem.hull_points(), forms.lanes());
  const std::size_t work = problem.hull().add_product(forms, {}, all);
  points.assign(forms.lanes(), 0);
  for (std::size_t l = 0; l < forms.lanes(); ++l) {
    for (std::size_t row = 1; row < all.width(); ++row)
      points[l] = all[row][l] < all[points[l]][l] ? row : points[l];
    levels[l] = all[points[l]][l];
  }
  return work;
}

template <class T>
Sweep<T>::Sweep(const FloatProblem& problem)
    : coefficients(problem.size()),
      values(problem.size()),
      problem_(problem),
      lines_(problem.size()) {}

template <class T>
Batch<T>& Sweep<T>::start(std::size_t node, std::size_t lanes) {
  top_ = node;
  for (std::size_t v = 0; v <= node; ++v) coefficients[v].reset(problem_[v].width, lanes);
  sums_.reset(sums, lanes);
  return coefficients[node];
}

template <class T>
void Sweep<T>::charge_roundings(const Bounds& bounds, std::size_t v) {
  sums_.fill(norm, 0);
  coefficients[v].add_magnitudes(nullptr, 1, sums_.row(norm));
  const double shares = v < top_ ? problem_.rounded_shares(v) : 0;
  double reach = bounds.reach[v];
  const Nonlinear* own = problem_[v].nonlinear;
  // The share of each member is rounded, and so is its slope.
  if (own != nullptr && own->mixes_members()) {
    reach += 2 * bounds.reach[own->source] *
             std::ceil(1.0 * own->windows.members() / problem_[own->source].width);
  }
  const double rounded = own != nullptr && own->mixes_members() ? std::max(shares, 1.0) : shares;
  const double slack = v > 0 && problem_[v].maximum == nullptr ? bounds.slack(v) : 0;
  for (std::size_t l = 0; l < sums_.lanes(); ++l) {
    const double size = sums_.row(norm)[l];
    sums_.row(charge)[l] += binade(size * rounded) * (0x1p-30 * rounded * reach) +
                            4 * problem_.grid_step + size * slack;
  }
}

template <class T>
void Sweep<T>::pull_affine(const Bounds& bounds, std::size_t v) {
  const FloatNode& node = problem_[v];
  const Batch<T>& c = coefficients[v];
  c.add_least(node.bias.data(), node.bias.data(), sums_.row(total));
  if (bounds.errors() != nullptr)
    c.add_magnitudes(bounds.errors() + problem_.offset(v), -1, sums_.row(total));
  for (const FloatOperand& operand : node.operands) {
    work += operand.add_transposed(c, {&bounds.live[problem_.offset(operand.node)]},
                                   coefficients[operand.node]);
  }
}

template <class T>
void Sweep<T>::pull_nonlinear(const Bounds& bounds, std::size_t v) {
  const Nonlinear& own = *problem_[v].nonlinear;
  Lines<T>* lines = std::is_same_v<T, float> && listing_ != nullptr ? &lines_[v] : nullptr;
  if (lines != nullptr) {
    lines->slopes.reset(own.windows.members(), sums_.lanes());
    lines->intercepts.reset(own.windows.size(), sums_.lanes());
    lines->passes.assign(own.windows.members(), 0);
    for (Batch<T>* rows : {&lines->rates, &lines->pivots})
      rows->reset(problem_[v].enclosed != nullptr ? own.windows.members() : 0, sums_.lanes());
  }
  std::span<const Narrowing> narrowings;
  if (choices_ != nullptr && v < choices_->narrowings.size()) narrowings = choices_->narrowings[v];
  // A line or a plane takes about as long as so many products.
  if (problem_[v].enclosed != nullptr)
    work += (listing_ != nullptr ? 24 : 8) * own.windows.members();
  own.pull_back(PullBack<T>{
      bounds.read_by(v), coefficients[v], coefficients[own.source], sums_.row(total),
      listing_ != nullptr ? listing_->of(problem_, v) : nullptr, choices_, lines, narrowings});
}

template <class T>
void Sweep<T>::pull_shape() {
  const std::size_t n = problem_.inputs();
  const std::size_t lanes = sums_.lanes();
  for (Batch<T>* rows : {&lines_[0].slopes, &lines_[0].intercepts, &input_gain})
    rows->reset(n, lanes);
  for (std::size_t j = 0; j < n; ++j) {
    const std::int32_t k = listing_ != nullptr ? listing_->of(problem_, 0)[j] : -1;
    lines_[0].slopes.fill(j, 1);
    if (k >= 0 && static_cast<std::size_t>(k) < choices_->size())
      std::copy_n(choices_->slope[k], lanes, lines_[0].slopes.row(j));
  }
  auto c = matrix_of(coefficients[0]).array();
  auto point = matrix_of(lines_[0].intercepts).array();
  matrix_of(input_gain) = c;
  point = c * matrix_of(lines_[0].slopes).array();
  c -= point;
  std::vector<std::size_t> nearest;
  work += lowest_points(problem_, lines_[0].intercepts, nearest, sums_.row(norm));
  const bool euclidean = problem_.region.norm == Norm::euclidean;
  Eigen::Array<T, 1, Eigen::Dynamic> length = Eigen::Array<T, 1, Eigen::Dynamic>::Zero(lanes);
  for (std::size_t j = 0; j < n; ++j) {
    point.row(j) *= static_cast<T>(problem_.scales[j]);
    euclidean ? length += point.row(j).square() : length += point.row(j).abs();
  }
  if (euclidean) length = length.sqrt();
  const T radius = static_cast<T>(problem_.radius);
  for (std::size_t l = 0; l < lanes; ++l)
    sums_.row(total)[l] += sums_.row(norm)[l] - length[l] * radius;
  if (std::is_same_v<T, double> || listing_ == nullptr) return;
  length = (length > 0).select(radius / length, 0);
  for (std::size_t j = 0; j < n; ++j) {
    T* const x = lines_[0].intercepts.row(j);
    for (std::size_t l = 0; l < lanes; ++l) {
      x[l] = static_cast<T>(problem_.hull_point(nearest[l], j)) -
             static_cast<T>(problem_.scales[j]) *
                 (euclidean ? x[l] * length[l] : std::copysign(radius, input_gain.row(j)[l]));
    }
  }
}

template <class T>
const T* Sweep<T>::pull_back(const Bounds& bounds, const Listing* listing,
                             const Choices<T>* choices) {
  listing_ = listing;
  choices_ = choices;
  for (const Sum sum : {total, charge}) sums_.fill(sum, 0);
  for (const Cut& cut : choices != nullptr ? std::span(choices->cuts) : std::span<const Cut>()) {
    const double amount = cut.multiplier * cut.side;
    coefficients[cut.node].edit(cut.value)[cut.lane] -= static_cast<T>(amount);
    sums_.row(total)[cut.lane] += static_cast<T>(amount * cut.at);
  }
  for (const std::uint32_t k :
       choices != nullptr ? choices->side.rows() : std::span<const std::uint32_t>())
    coefficients[(*listing)[k].node].edit((*listing)[k].value);
  for (std::size_t v = top_ + 1; v-- > 0;) {
    work += row_work * coefficients[v].rows().size();
    if constexpr (std::is_same_v<T, double>) charge_roundings(bounds, v);
    if (v > 0)
      problem_[v].nonlinear != nullptr ? pull_nonlinear(bounds, v) : pull_affine(bounds, v);
  }
  if (problem_.region.has_shape()) pull_shape();
  T* const least = sums_.row(total);
  coefficients[0].add_least(bounds.lower.data(), bounds.upper.data(), least);
  for (std::size_t l = 0; l < sums_.lanes(); ++l)
    least[l] -= charges()[l] * static_cast<T>(problem_.caution);
  return least;
}

template <>
void Sweep<float>::push_input(const Bounds& bounds) {
  const bool shaped = problem_.region.has_shape();
  for (const std::uint32_t j : coefficients[0].rows()) {
    const float* const c = shaped ? input_gain[j] : coefficients[0][j];
    float* const x = values[0].row(j);
    const auto lower = static_cast<float>(bounds.lower[j]);
    const auto upper = static_cast<float>(bounds.upper[j]);
#pragma omp simd
    for (std::size_t l = 0; l < Batch<float>::group; ++l) x[l] = c[l] < 0 ? upper : lower;
    if (!shaped) continue;
    const Lanes move = lanes_of(lines_[0].intercepts.row(j)) - lanes_of(x);
    lanes_of(input_gain.row(j)) *= move;
    lanes_of(x) += lanes_of(lines_[0].slopes.row(j)) * move;
  }
}

template <>
void Sweep<float>::push_lines(std::size_t v) {
  const Nonlinear& own = *problem_[v].nonlinear;
  const Lines<float>& lines = lines_[v];
  for (const std::uint32_t i : coefficients[v].rows()) {
    Lanes z = lanes_of(lines.intercepts[i]);
    for (std::size_t m = own.windows.first(i); m < own.windows.first(i + 1); ++m) {
      const auto t = lanes_of(values[own.source][own.windows[m]]);
      if (lines.passes[m] != 0) z += t;
      if (lines.slopes.is_on(m)) z += t * lanes_of(lines.slopes[m]);
    }
    lanes_of(values[v].row(i)) = z;
  }
}

template <>
void Sweep<float>::push_forward(const Bounds& bounds) {
  for (std::size_t v = 0; v <= top_; ++v) {
    const FloatNode& node = problem_[v];
    Batch<float>& z = values[v];
    z.reset(node.width, Batch<float>::group);
    work += row_work * coefficients[v].rows().size();
    if (v == 0) push_input(bounds);
    if (node.nonlinear != nullptr) push_lines(v);
    if (node.bias.empty()) continue;
    for (const std::uint32_t i : coefficients[v].rows())
      z.fill(i, static_cast<float>(node.bias[i]));
    for (const FloatOperand& operand : node.operands)
      work += operand.add_product(values[operand.node], {.only_on = true}, z);
  }
}

template std::size_t lowest_points(const FloatProblem&, const Batch<float>&,
                                   std::vector<std::size_t>&, float*);
template class Sweep<float>;
template class Sweep<double>;

}  // namespace hullproof
