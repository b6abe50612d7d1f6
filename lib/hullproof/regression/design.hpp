// A logistic regression as linear inequalities. With K classes, each class but the baseline has a
// coefficient for each term, and the baseline's score is 0. A *comparison* is a point and one of
// the K − 1 classes that it is not in. Its row, times the coefficients, is the lead of the point's
// own score over that class's. Comparison c is of point c / (K − 1).
#pragma once

#include <functional>

#include "hullproof/exact/sparse_vector.hpp"
#include "hullproof/model/points.hpp"

namespace hullproof {

class Design {
 public:
  /// Term 0 is the intercept, and term j + 1 is coordinate j. The points must outlive the design.
  Design(const Points& points, Rows terms, std::uint32_t baseline);
  /// The model matrix itself: a row for each point, whatever its class.
  Design(const Points& points, Rows terms);

  std::size_t size() const { return points_.size() * blocks_; }
  std::size_t width() const { return terms_.size() * blocks_; }
  /// In the units of the points' numerators, as all that follows.
  SparseVector row(std::uint32_t comparison) const;

  /// Some of the coefficients, as places in the list of terms: for each block, then the baseline.
  using Columns = std::vector<Rows>;
  Columns columns(const Rows& coefficients) const;
  /// Calls visit(coefficient, value) for the entries of a row in those columns that are not 0.
  void for_entries(std::uint32_t comparison, const Columns& columns,
                   const std::function<void(std::uint32_t, const Integer&)>& visit) const;

  /// A vector of coefficients, prepared for its products with many rows.
  class Form {
   public:
    Form(const Design& design, const IntegerVector& coefficients);
    int sign_at(std::uint32_t comparison) const;

   private:
    /// One class's coefficients that are not 0.
    struct Score {
      Integer constant;
      Rows columns;
      IntegerVector weights;
      /// The same, if the form is narrow.
      std::int64_t narrow_constant = 0;
      std::vector<std::int64_t> narrow_weights;
    };
    template <class Cell>
    int narrow_sign(const Cell* point, const Score& own, const Score& other) const;

    const Design* design_;
    /// One for each block, and then the baseline's.
    std::vector<Score> scores_;
    /// Whether no sum of products with half a cell can overflow 128 bits.
    bool narrow_;
    Int128 narrow_denominator_;
  };

 private:
  /// The blocks of the point's own class and of the other. The baseline's is `blocks_`.
  std::pair<std::size_t, std::size_t> blocks_of(std::uint32_t comparison) const;

  const Points& points_;
  Rows terms_;
  std::size_t blocks_;
  std::optional<std::uint32_t> baseline_;
  Columns all_;
};

}  // namespace hullproof
