#include "comparisons.hpp"

#include <limits>

#include "resources.hpp"

namespace hullproof_check {

Comparisons::Comparisons(const Points& points, Indices terms, std::size_t baseline)
    : points_(points),
      terms_(std::move(terms)),
      baseline_(baseline),
      others_(points.names.size() - 1) {
  require(others_ > 0, "there is one class only");
  require(size() < std::numeric_limits<std::uint32_t>::max() && coefficients() <= max_width,
          "the model is too large");
  require_room(size(), 8);
}

std::size_t Comparisons::other_class(std::size_t comparison) const {
  const std::size_t place = comparison % others_;
  return place < points_.labels[comparison / others_] ? place : place + 1;
}

Matrix Comparisons::rows(const Indices& comparisons) const {
  const Matrix& x = points_.coordinates;
  require_room(2.0 * comparisons.size() * terms_.size(), x.bits() + bits_of(x.denominator()));
  spend(
      dot_steps(64.0 * comparisons.size() * terms_.size(), x.bits() + bits_of(x.denominator()), 1));
  std::vector<Entries> result;
  for (const std::uint32_t comparison : comparisons) {
    const std::size_t point = comparison / others_;
    const std::size_t own = points_.labels[point];
    const std::size_t other = other_class(comparison);
    Entries& row = result.emplace_back();
    for (const std::size_t label : {std::min(own, other), std::max(own, other)}) {
      if (label == baseline_) continue;
      const std::size_t start = (label < baseline_ ? label : label - 1) * terms_.size();
      for (std::size_t t = 0; t < terms_.size(); ++t) {
        const Integer value = terms_[t] == 0 ? x.denominator() : x.numerator(point, terms_[t] - 1);
        if (value != 0) row.emplace_back(start + t, label == own ? value : Integer(-value));
      }
    }
  }
  return {result, coefficients(), x.denominator()};
}

std::vector<signed char> Comparisons::signs(const Matrix& vectors, std::size_t row) const {
  const Matrix& x = points_.coordinates;
  std::vector<Entries> by_class(others_ + 1);
  std::vector<Integer> constants(others_ + 1);
  for (const auto& [coefficient, value] : vectors.entries(row)) {
    const std::size_t block = coefficient / terms_.size();
    const std::size_t label = block < baseline_ ? block : block + 1;
    const std::size_t term = terms_[coefficient % terms_.size()];
    if (term == 0) constants[label] = value * x.denominator();
    if (term > 0) by_class[label].emplace_back(term - 1, value);
  }
  const Matrix weights(by_class, x.columns(), 1);
  spend(32.0 * size() + points_.size() * dot_steps(weights.stored() + weights.rows(),
                                                   vectors.bits(),
                                                   x.bits() + bits_of(x.denominator())));
  std::vector<signed char> result(size());
  for_blocks(points_.size(), 4096, [&](std::size_t begin, std::size_t end) {
    std::vector<Integer> scores(others_ + 1);
    for (std::size_t point = begin; point < end; ++point) {
      for (std::size_t label = 0; label <= others_; ++label) {
        dot(scores[label], weights, label, x, point);
        scores[label] += constants[label];
      }
      for (std::size_t c = point * others_; c < (point + 1) * others_; ++c) {
        result[c] = static_cast<signed char>(
            std::clamp(cmp(scores[points_.labels[point]], scores[other_class(c)]), -1, 1));
      }
    }
  });
  return result;
}

std::string Comparisons::name_coefficient(std::size_t coefficient) const {
  const std::size_t block = coefficient / terms_.size();
  return name_term(points_, terms_[coefficient % terms_.size()]) +
         (others_ == 1 ? "" : " for class " + points_.names[block < baseline_ ? block : block + 1]);
}

std::string name_term(const Points& points, std::size_t term) {
  if (term == 0) return "the intercept";
  return points.coordinate_names.empty() ? words("coordinate ", term - 1)
                                         : points.coordinate_names[term - 1];
}

}  // namespace hullproof_check
