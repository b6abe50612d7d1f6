#include "hullproof/regression/design.hpp"

#include <utility>

namespace hullproof {

Design::Design(const Points& points, Rows terms, std::uint32_t baseline)
    : points_(points),
      terms_(std::move(terms)),
      blocks_(points.classes() - 1),
      baseline_(baseline) {}

Design::Design(const Points& points, Rows terms)
    : points_(points), terms_(std::move(terms)), blocks_(1) {}

std::pair<std::size_t, std::size_t> Design::blocks_of(std::uint32_t comparison) const {
  if (!baseline_) return {0, 1};
  const auto block = [&, baseline = *baseline_](std::size_t label) {
    return label == baseline ? blocks_ : label < baseline ? label : label - 1;
  };
  const std::size_t own = points_.labels()[comparison / blocks_];
  const std::size_t other = comparison % blocks_;
  return {block(own), block(other < own ? other : other + 1)};
}

IntegerVector Design::row(std::uint32_t comparison) const {
  const Coordinates& coordinates = points_.coordinates();
  const auto [own, other] = blocks_of(comparison);
  IntegerVector result(width());
  for (std::size_t t = 0; t < terms_.size(); ++t) {
    const Integer value = terms_[t] == 0
                              ? coordinates.denominator()
                              : coordinates.numerator(comparison / blocks_, terms_[t] - 1);
    if (own < blocks_) result[own * terms_.size() + t] = value;
    if (other < blocks_) result[other * terms_.size() + t] = -value;
  }
  return result;
}

Design::Form::Form(const Design& design, const IntegerVector& coefficients)
    : design_(&design), scores_(design.blocks_ + 1) {
  const Coordinates& coordinates = design.points_.coordinates();
  // Twice the sum of the magnitudes, times a cell below 2^63, must stay below 2^127.
  Integer total = 0;
  for (std::size_t k = 0; k < coefficients.size(); ++k) {
    if (coefficients[k] == 0) continue;
    Score& score = scores_[k / design.terms_.size()];
    const std::uint32_t term = design.terms_[k % design.terms_.size()];
    total += abs(coefficients[k]);
    if (term == 0) {
      score.constant = coefficients[k] * coordinates.denominator();
      score.narrow_constant = coefficients[k].get_si();
    } else {
      score.columns.push_back(term - 1);
      score.weights.push_back(coefficients[k]);
      score.narrow_weights.push_back(coefficients[k].get_si());
    }
  }
  const Coordinates::Cells& cells = coordinates.cells();
  narrow_ = bit_length(total) < 63 && coordinates.denominator().fits_slong_p() &&
            (std::holds_alternative<std::vector<std::int16_t>>(cells) ||
             std::holds_alternative<std::vector<std::int64_t>>(cells));
}

Int128 Design::Form::narrow_at(std::uint32_t comparison) const {
  const Coordinates& coordinates = design_->points_.coordinates();
  const std::size_t start = comparison / design_->blocks_ * coordinates.dimensions();
  const auto [own, other] = design_->blocks_of(comparison);
  const auto lead = [&, own = own, other = other](const auto& cells) {
    const auto value = [&](const Score& score) {
      Int128 sum = Int128{score.narrow_constant} * coordinates.denominator().get_si();
      for (std::size_t k = 0; k < score.columns.size(); ++k) {
        sum += Int128{score.narrow_weights[k]} * cells[start + score.columns[k]];
      }
      return sum;
    };
    return value(scores_[own]) - value(scores_[other]);
  };
  const auto* small = std::get_if<std::vector<std::int16_t>>(&coordinates.cells());
  return small != nullptr ? lead(*small)
                          : lead(std::get<std::vector<std::int64_t>>(coordinates.cells()));
}

Integer Design::Form::at(std::uint32_t comparison) const {
  if (narrow_) return to_integer(narrow_at(comparison));
  const auto value = [&](const Score& score) {
    Integer sum = score.constant;
    for (std::size_t k = 0; k < score.columns.size(); ++k) {
      const Integer cell =
          design_->points_.coordinates().numerator(comparison / design_->blocks_, score.columns[k]);
      mpz_addmul(sum.get_mpz_t(), score.weights[k].get_mpz_t(), cell.get_mpz_t());
    }
    return sum;
  };
  const auto [own, other] = design_->blocks_of(comparison);
  return value(scores_[own]) - value(scores_[other]);
}

int Design::Form::sign_at(std::uint32_t comparison) const {
  if (!narrow_) return sgn(at(comparison));
  const Int128 value = narrow_at(comparison);
  return value > 0 ? 1 : value < 0 ? -1 : 0;
}

}  // namespace hullproof
