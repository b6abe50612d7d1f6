// Fractions that are copied far more often than changed, such as the biases of a wide node.
#pragma once

#include <memory>

#include "hullproof/exact/number.hpp"

namespace hullproof {

/// Copies share the numbers until one of them is edited.
class SharedVector {
 public:
  SharedVector(Vector values = {}) : values_(std::make_shared<Vector>(std::move(values))) {}
  SharedVector(std::initializer_list<Rational> values) : SharedVector(Vector(values)) {}

  operator const Vector&() const { return *values_; }
  std::size_t size() const { return values_->size(); }
  const Rational& operator[](std::size_t k) const { return (*values_)[k]; }
  Vector::const_iterator begin() const { return values_->begin(); }
  Vector::const_iterator end() const { return values_->end(); }

  /// The reference is good until this is copied.
  Vector& edit() {
    if (values_.use_count() > 1) values_ = std::make_shared<Vector>(*values_);
    return *values_;
  }

  bool operator==(const SharedVector& other) const {
    return values_ == other.values_ || *values_ == *other.values_;
  }

 private:
  std::shared_ptr<Vector> values_;
};

}  // namespace hullproof
