// A linear map in floats, for products with a batch.
#pragma once

#include "hullproof/engine/map_layout.hpp"
#include "hullproof/simd/batch.hpp"

namespace hullproof {

/// The rows of a product that are needed. By default all are.
struct Wanted {
  /// By row, 1 or 0.
  const std::uint8_t* marks = nullptr;
  bool only_on = false;
};

class FloatMap {
 public:
  /// The weights are multiplied by 2^exponent.
  explicit FloatMap(LinearMap given, long exponent = 0);

  /// These add the product with `from` to the wanted rows of `to`. They return the work: the
  /// products of a weight with a group of lanes.
  template <class T>
  std::size_t add_product(const Batch<T>& from, Wanted wanted, Batch<T>& to) const {
    return add(forward_, backward_, from, wanted, to);
  }
  template <class T>
  std::size_t add_transposed(const Batch<T>& from, Wanted wanted, Batch<T>& to) const {
    return add(backward_, forward_, from, wanted, to);
  }

  LinearMap exact;
  /// At the places of the exact ones.
  std::vector<double> weights;

 private:
  template <class T>
  static std::size_t add(const MapLayout& layout, const MapLayout& opposite, const Batch<T>& from,
                         Wanted wanted, Batch<T>& to);

  MapLayout forward_, backward_;
};

}  // namespace hullproof
