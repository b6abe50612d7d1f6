#include "hullproof/engine/listing.hpp"

#include "hullproof/exact/json_values.hpp"

namespace hullproof {
namespace {

/// Where the box is that of the shape, the shape alone is the better bound.
bool cuts_shape(const FloatProblem& problem, std::size_t input) {
  const double inside = problem.radius * problem.scales[input] * (1 - 1e-6);
  for (std::size_t row = 0; row < problem.hull_points(); ++row) {
    const double x = problem.hull_point(row, input);
    if (x - inside < problem.least[input] || x + inside > problem.most[input]) return true;
  }
  return false;
}

}  // namespace

Listing::Listing(const FloatProblem& problem, const Json& state) : Listing(problem) {
  from_bytes(state, entries_);
  for (std::size_t k = 0; k < size(); ++k)
    index_.at(problem.place_offset(entries_[k].node) + entries_[k].unit) =
        static_cast<std::int32_t>(k);
}

Json Listing::state() const { return as_bytes(entries_); }

Rows Listing::add(const FloatProblem& problem, const Bounds& bounds, std::size_t node) {
  Rows added;
  const auto append = [&](std::uint32_t place, std::uint32_t source, std::uint32_t read,
                          std::uint32_t value, bool mixes) {
    index_[problem.place_offset(node) + place] = static_cast<std::int32_t>(size());
    entries_.push_back({{static_cast<std::uint32_t>(node), place}, {source, read}, value, mixes});
    added.push_back(place);
  };
  for (std::size_t j = 0; node == 0 && j < problem.inputs(); ++j) {
    if (cuts_shape(problem, j)) append(j, 0, j, j, false);
  }
  const Nonlinear* own = problem[node].nonlinear;
  const std::vector<double> gaps = bounds.gaps(node);
  const EnclosedOperation* enclosed = problem[node].enclosed;
  const std::size_t stride = enclosed != nullptr ? enclosed->members_a_position() : 1;
  for (std::size_t i = 0; own != nullptr && i < own->windows.size(); ++i) {
    const std::size_t first = own->windows.first(i);
    const std::size_t end = own->windows.first(i + 1);
    if (!problem.is_needed(node, i)) continue;
    if (!(*std::max_element(gaps.begin() + first, gaps.begin() + end) > 0)) continue;
    for (std::size_t m = first; m < end; m += stride) {
      if (own->mixes_members() || gaps[m] > 0)
        append(m, own->source, own->windows[m], i, own->mixes_members());
    }
  }
  return added;
}

std::size_t Listing::before(std::size_t node) const {
  return std::ranges::lower_bound(entries_, node, {}, &Entry::node) - entries_.begin();
}

std::vector<double> Listing::default_slopes(const FloatProblem& problem, const Bounds& bounds,
                                            std::size_t count) const {
  std::vector<double> slopes(count, 0.5);
  std::vector<double> of_node;
  for (std::size_t k = before(1); k < count; ++k) {
    if (k == 0 || entries_[k].node != entries_[k - 1].node) {
      const Nonlinear& own = *problem[entries_[k].node].nonlinear;
      of_node.resize(own.windows.members());
      own.default_slopes(bounds.of(own.source), of_node);
    }
    slopes[k] = of_node[entries_[k].unit];
  }
  return slopes;
}

}  // namespace hullproof
