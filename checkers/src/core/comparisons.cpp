#include "comparisons.hpp"

#include <limits>
#include <set>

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

std::size_t Comparisons::class_of(std::size_t coefficient) const {
  const std::size_t block = coefficient / terms_.size();
  return block < baseline_ ? block : block + 1;
}

Integer Comparisons::term_at(std::size_t point, std::size_t t) const {
  const Matrix& x = points_.coordinates;
  return terms_[t] == 0 ? x.denominator() : x.numerator(point, terms_[t] - 1);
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
        const Integer value = term_at(point, t);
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
    const std::size_t label = class_of(coefficient);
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

void Comparisons::require_same_zeros(const Matrix& vectors,
                                     const std::vector<signed char>& signs) const {
  const Matrix& x = points_.coordinates;
  // For each class: the terms that its coefficients have in some vector, and those coefficients.
  std::vector<std::vector<std::pair<std::size_t, Entries>>> by_class(others_ + 1);
  std::vector<double> steps(others_ + 1);
  std::set<std::size_t> used;
  const Matrix by_coefficient = vectors.transposed();
  for (std::size_t j = 0; j < coefficients(); ++j) {
    Entries own = by_coefficient.entries(j);
    if (own.empty()) continue;
    steps[class_of(j)] +=
        dot_steps(own.size(), vectors.bits(), x.bits() + bits_of(x.denominator())) + own.size();
    used.insert(j % terms_.size());
    by_class[class_of(j)].emplace_back(j % terms_.size(), std::move(own));
  }
  for_blocks(used.empty() ? 0 : points_.size(), 4096, [&](std::size_t begin, std::size_t end) {
    spend(16.0 * (terms_.size() + vectors.rows()));
    std::vector<Integer> values(terms_.size());
    // They are all 0 again after each comparison that passes.
    std::vector<Integer> leads(vectors.rows());
    Indices touched;
    const auto add_score = [&](std::size_t label, auto add_product) {
      spend(steps[label]);
      for (const auto& [t, own] : by_class[label]) {
        for (std::size_t k = 0; k < own.size() && values[t] != 0; ++k) {
          touched.push_back(own[k].first);
          add_product(leads[own[k].first].get_mpz_t(), own[k].second.get_mpz_t(),
                      values[t].get_mpz_t());
        }
      }
    };
    for (std::size_t c = begin * others_, loaded = end; c < end * others_; ++c) {
      if (signs[c] != 0) continue;
      const std::size_t point = c / others_;
      if (std::exchange(loaded, point) != point) {
        spend(dot_steps(16.0 * used.size(), x.bits() + bits_of(x.denominator()), 1));
        for (const std::size_t t : used) values[t] = term_at(point, t);
      }
      add_score(points_.labels[point], mpz_addmul);
      add_score(other_class(c), mpz_submul);
      for (const std::uint32_t k : touched)
        require(leads[k] == 0, "free vector ", k, " is not 0 on comparison ", c);
      touched.clear();
    }
  });
}

std::string Comparisons::name_coefficient(std::size_t coefficient) const {
  return name_term(points_, terms_[coefficient % terms_.size()]) +
         (others_ == 1 ? "" : " for class " + points_.names[class_of(coefficient)]);
}

std::string name_term(const Points& points, std::size_t term) {
  if (term == 0) return "the intercept";
  return points.coordinate_names.empty() ? words("coordinate ", term - 1)
                                         : points.coordinate_names[term - 1];
}

}  // namespace hullproof_check
