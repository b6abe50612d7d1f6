#include "hullproof/regions/sweep.hpp"

#include <cmath>

#include "hullproof/exact/json_values.hpp"

namespace hullproof {
namespace {

bool cuts_shape(const FloatProblem& problem, std::size_t input) {
  for (std::size_t k = input; k < problem.hull.size(); k += problem.inputs()) {
    const double inside = problem.radius * (1 - 1e-6);
    if (problem.hull[k] - inside < problem.least[input] ||
        problem.hull[k] + inside > problem.most[input])
      return true;
  }
  return false;
}

}  // namespace

Listing::Listing(const FloatProblem& problem, const Json& bytes) : Listing(problem) {
  from_bytes(bytes, places);
  for (std::size_t k = 0; k < places.size(); ++k)
    index.at(problem.offset(places[k].node) + places[k].unit) = static_cast<std::int32_t>(k);
}

void Listing::add(const FloatProblem& problem, const Bounds& bounds, std::size_t node,
                  ProofSteps& steps) {
  std::vector<std::uint32_t> units;
  for (std::uint32_t i = 0; i < problem[node].width; ++i) {
    // Where the box is that of the shape, the shape alone is the better bound.
    const bool has_choice = node == 0
                                ? problem.region.has_shape() && cuts_shape(problem, i)
                                : problem[node].is_rectifier() &&
                                      bounds.is_unstable(problem.offset(problem[node].source) + i);
    if (!has_choice) continue;
    index[problem.offset(node) + i] = static_cast<std::int32_t>(places.size());
    places.push_back({static_cast<std::uint32_t>(node), i});
    units.push_back(i);
  }
  steps.list(node, units);
}

template <class T>
Sweep<T>::Sweep(const FloatProblem& problem)
    : problem_(problem), slopes_(problem.size()), intercepts_(problem.size()) {
  for (std::size_t v = 0; v < problem.size(); ++v) coefficients.emplace_back(problem[v].width);
}

template <class T>
Packs<T>& Sweep<T>::start(std::size_t node) {
  top_ = node;
  for (std::size_t v = 0; v <= node; ++v) coefficients[v].clear();
  return coefficients[node];
}

template <class T>
void Sweep<T>::pull_affine(const Bounds& bounds, std::size_t v, const Pack<T>& norm) {
  const FloatNode& node = problem_[v];
  const Packs<T>& c = coefficients[v];
  Pack<T> sum;
  for (std::size_t i = 0; i < node.width; ++i) {
    if (c.on[i] != 0) sum += c.values[i] * static_cast<T>(node.bias[i]);
  }
  for (std::size_t i = 0; bounds.errors() != nullptr && i < node.width; ++i) {
    sum -= magnitude(c.at(i)) * static_cast<T>(bounds.errors()[problem_.offset(v) + i]);
  }
  constant_ += sum;
  charge += norm * static_cast<T>(bounds.slack(v));
  for (const FloatOperand& operand : node.operands) {
    work += operand.backward.add_product(c, &bounds.live[problem_.offset(operand.node)],
                                         coefficients[operand.node]);
  }
}

template <class T>
void Sweep<T>::pull_rectifier(const Bounds& bounds, std::size_t v) {
  const FloatNode& node = problem_[v];
  const Packs<T>& c = coefficients[v];
  Packs<T>& d = coefficients[node.source];
  const double* lower = &bounds.lower[problem_.offset(node.source)];
  const double* upper = &bounds.upper[problem_.offset(node.source)];

  const bool keeps_lines = listing_ != nullptr;
  if (keeps_lines && slopes_[v].empty()) slopes_[v] = intercepts_[v] = c.values;
  Pack<T> sum;
  for (std::size_t i = 0; i < node.width; ++i) {
    if (upper[i] <= 0) continue;
    if (lower[i] >= 0) {
      if (c.on[i] != 0) d.add(i, c.values[i]);
      continue;
    }
    const std::int32_t k = choice_at(problem_.offset(v) + i);
    const bool is_split = k >= 0 && choices_->is_split[k] != 0;
    if (c.on[i] == 0 && !is_split) continue;
    const Pack<T> own = c.at(i);
    const double chord = upper[i] / (upper[i] - lower[i]);
    const Pack<T> below = k >= 0 ? choices_->slope[k] : static_cast<T>(default_slope(chord));
    Pack<T> slope = if_less(own, 0, static_cast<T>(chord), below);
    Pack<T> intercept = if_less(own, 0, static_cast<T>(-chord * lower[i]), 0);
    Pack<T> added;
    if (is_split) {
      const Pack<T>& side = choices_->side[k];
      slope = if_less(side, 0, 0, if_less(0, side, 1, slope));
      intercept = if_less(0, side * side, 0, intercept);
      added = -side * choices_->multiplier[k];
    }
    sum += own * intercept;
    d.add(i, own * slope + added);
    if (!keeps_lines) continue;
    slopes_[v][i] = slope;
    intercepts_[v][i] = intercept;
  }
  constant_ += sum;
}

template <class T>
void Sweep<T>::pull_shape() {
  Packs<T>& c = coefficients[0];
  const std::size_t n = problem_.inputs();
  std::vector<Pack<T>>& shares = slopes_[0];
  std::vector<Pack<T>>& point = intercepts_[0];
  shares.resize(n);
  point.resize(n);
  input_gain.resize(n);
  const bool euclidean = problem_.region.norm == Norm::euclidean;
  Pack<T> length;
  for (std::size_t j = 0; j < n; ++j) {
    const std::int32_t k = choice_at(j);
    shares[j] = k >= 0 ? choices_->slope[k] : 1;
    input_gain[j] = c.at(j);
    point[j] = input_gain[j] * shares[j];
    c.values[j] = input_gain[j] - point[j];
    length += euclidean ? point[j] * point[j] : magnitude(point[j]);
  }
  Pack<T> least = INFINITY;
  Pack<T> nearest;
  for (std::size_t row = 0; row * n < problem_.hull.size(); ++row) {
    Pack<T> level;
    for (std::size_t j = 0; j < n; ++j)
      level += point[j] * static_cast<T>(problem_.hull[row * n + j]);
    nearest = if_less(level, least, static_cast<T>(row), nearest);
    least = smaller(level, least);
  }
  work += problem_.hull.size();
  for (std::size_t l = 0; euclidean && l < Pack<T>::lanes; ++l) length.set(l, std::sqrt(length[l]));
  const T radius = static_cast<T>(problem_.radius);
  constant_ += least - length * radius;
  if (listing_ == nullptr) return;
  const Pack<T> scale = if_less(0, length, Pack<T>(radius) / length, 0);
  for (std::size_t j = 0; j < n; ++j) {
    Pack<T> centre = static_cast<T>(problem_.hull[j]);
    for (std::size_t l = 0; problem_.hull.size() > n && l < Pack<T>::lanes; ++l) {
      centre.set(l, static_cast<T>(problem_.hull[static_cast<std::size_t>(nearest[l]) * n + j]));
    }
    point[j] = centre - (euclidean ? point[j] * scale : if_less(input_gain[j], 0, -radius, radius));
  }
}

template <class T>
void Sweep<T>::pull_input(const Bounds& bounds) {
  if (problem_.region.has_shape()) pull_shape();
  const Packs<T>& c = coefficients[0];
  Pack<T> sum;
  for (std::size_t j = 0; j < c.on.size(); ++j) {
    if (c.on[j] == 0) continue;
    sum += c.values[j] * if_less(c.values[j], 0, static_cast<T>(bounds.upper[j]),
                                 static_cast<T>(bounds.lower[j]));
  }
  constant_ += sum;
}

template <class T>
Pack<T> Sweep<T>::pull_back(const Bounds& bounds, const Listing* listing,
                            const Choices<T>* choices) {
  return on_packs([&] {
    listing_ = listing;
    choices_ = choices;
    constant_ = charge = 0;
    for (std::size_t v = top_ + 1; v-- > 0;) {
      const Packs<T>& c = coefficients[v];
      work += 8 * c.on.size();
      Pack<T> norm;
      if constexpr (std::is_same_v<T, double>) {
        for (std::size_t i = 0; i < c.on.size(); ++i) norm += magnitude(c.at(i));
        const double shares = v < top_ ? problem_.rounded_shares(v) : 0;
        charge +=
            binade(norm * shares) * (0x1p-30 * shares * bounds.reach[v]) + 4 * problem_.grid_step;
      }
      if (v == 0) {
        pull_input(bounds);
      } else if (problem_[v].is_rectifier()) {
        pull_rectifier(bounds, v);
      } else {
        pull_affine(bounds, v, norm);
      }
    }
    return constant_ - charge * static_cast<T>(problem_.caution);
  });
}

template <class T>
void Sweep<T>::push_forward(const Bounds& bounds) {
  on_packs([&] {
    while (values.size() <= top_) values.emplace_back(problem_[values.size()].width);
    values[0].on = coefficients[0].on;
    for (std::size_t j = 0; j < problem_.inputs(); ++j) {
      const bool shaped = problem_.region.has_shape();
      const Pack<T> c = shaped ? input_gain[j] : coefficients[0].at(j);
      Pack<T> x = if_less(c, 0, static_cast<T>(bounds.upper[j]), static_cast<T>(bounds.lower[j]));
      if (shaped) {
        input_gain[j] = c * (intercepts_[0][j] - x);
        x += slopes_[0][j] * (intercepts_[0][j] - x);
      }
      values[0].values[j] = x;
    }
    for (std::size_t v = 1; v <= top_; ++v) {
      const FloatNode& node = problem_[v];
      Packs<T>& z = values[v];
      z.on = coefficients[v].on;
      work += 8 * node.width;
      if (node.is_rectifier()) {
        const Packs<T>& t = values[node.source];
        for (std::size_t i = 0, k = problem_.offset(node.source); i < node.width; ++i, ++k) {
          if (z.on[i] == 0) continue;
          z.values[i] =
              bounds.lower[k] >= 0 ? t.at(i) : t.at(i) * slopes_[v][i] + intercepts_[v][i];
        }
        continue;
      }
      for (std::size_t i = 0; i < node.width; ++i) {
        if (z.on[i] != 0) z.values[i] = static_cast<T>(node.bias[i]);
      }
      for (const FloatOperand& operand : node.operands) {
        work += operand.forward.add_product(values[operand.node], coefficients[v].on.data(), z);
      }
    }
  });
}

template class Sweep<float>;
template class Sweep<double>;

}  // namespace hullproof
