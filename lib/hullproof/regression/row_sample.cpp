#include "hullproof/regression/row_sample.hpp"

#include <algorithm>
#include <utility>

#include "hullproof/hulls/separation.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {

RowSample::RowSample(const Design& design, const Subspace& space)
    : design_(design), space_(space), open_(run_of_rows(design.size())) {}

Rows RowSample::rows_at(Rows positions) const {
  for (std::uint32_t& position : positions) position = rows_[position];
  return positions;
}

void RowSample::add(Rows comparisons) {
  std::vector<SparseVector> projected = space_.projected(comparisons);
  const bool is_first = rows_.empty();
  for (std::size_t k = 0; k < comparisons.size(); ++k) {
    if (!projected[k].empty()) rows_.push_back(comparisons[k]);
  }
  std::erase_if(projected, [](const SparseVector& row) { return row.empty(); });
  if (is_first) {
    floats_ = FloatRows(projected, space_.dimension());
  } else {
    floats_.append(projected);
  }
}

void RowSample::take_up(const Rows& comparisons) {
  // Random labels stop being separable at two rows a dimension. The sample at most doubles.
  add(evenly_spaced(comparisons, std::max(rows_.size(), 4 * space_.dimension() + 100)));
}

Rows RowSample::take_up_spanning(const Budget& budget) {
  Subspace rest = space_;
  Rows spanning = rest.restrict_to_all(rows_, budget);
  const Rows more = rest.restrict_to_all(open_, budget);
  spanning.insert(spanning.end(), more.begin(), more.end());
  add(more);
  return spanning;
}

void RowSample::follow_subspace() { add(std::exchange(rows_, {})); }

bool RowSample::is_positive_on(const IntegerVector& direction) const {
  const Design::Form form(design_, direction);
  return std::ranges::all_of(rows_, [&](std::uint32_t row) { return form.sign_at(row) > 0; });
}

Rows RowSample::contradicting(const IntegerVector& direction) {
  const Design::Form form(design_, direction);
  std::vector<signed char> signs(open_.size());
  parallel_blocks(open_.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) signs[k] = form.sign_at(open_[k]);
  });
  Rows level;
  for (std::size_t k = 0; k < open_.size(); ++k) {
    if (signs[k] == 0) level.push_back(open_[k]);
  }
  space_.drop_vanishing(level);
  Rows wrong;
  std::size_t count = 0;
  for (std::size_t k = 0, next = 0; k < open_.size(); ++k) {
    if (signs[k] == 0) {
      if (next == level.size() || level[next] != open_[k]) continue;
      ++next;
    }
    if (signs[k] <= 0) wrong.push_back(open_[k]);
    open_[count++] = open_[k];
  }
  open_.resize(count);
  return wrong;
}

std::variant<IntegerVector, WeightedComparisons> RowSample::normal_or_balance(
    const SparseVector& more, const Budget& budget) const {
  const std::size_t length = space_.dimension();
  std::vector<SparseVector> vectors = space_.projected(rows_);
  if (!more.empty()) {
    // In the units of the rows, so that it is neither lost among them nor dwarfs them.
    Integer scale = 1;
    for (const SparseEntry& entry : design_.row(rows_.front()))
      scale = std::max<Integer>(scale, abs(entry.value));
    for (SparseEntry& entry : vectors.emplace_back(more)) entry.value *= scale;
  }
  // The last point is the origin.
  IntegerVector cells((vectors.size() + 1) * length);
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    for (auto& [j, value] : vectors[i]) cells[i * length + j].swap(value);
  }
  const Separation answer =
      separate(Coordinates(length, narrowest_cells(std::move(cells))), run_of_rows(vectors.size()),
               run_of_rows(1, vectors.size()), budget);
  if (const auto* plane = std::get_if<Hyperplane>(&answer)) return space_.combined(plane->weights);
  if (!std::holds_alternative<Overlap>(answer)) throw OutOfTime();
  const Combination& mean = std::get<Overlap>(answer).first;
  WeightedComparisons sum;
  for (std::size_t k = 0; k < mean.rows.size(); ++k) {
    if (mean.rows[k] == rows_.size()) continue;
    sum.comparisons.push_back(rows_[mean.rows[k]]);
    sum.weights.numerators.push_back(mean.weights.numerators[k]);
  }
  make_primitive(sum.weights.numerators);
  return sum;
}

}  // namespace hullproof
