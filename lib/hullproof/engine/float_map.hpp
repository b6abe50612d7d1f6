// A linear map in floats, for products with a batch.
#pragma once

#include "hullproof/model/linear_map.hpp"
#include "hullproof/simd/batch.hpp"

namespace hullproof {

/// A map or its transpose, as blocks of targets that read the same sources. A dense matrix is one
/// block, and a convolution has one for each position, all on the same kernel.
struct MapLayout {
  /// Target k of a block takes the source times the weight at `weight` + k · `weight_step`.
  struct Source {
    std::uint32_t index;
    std::uint32_t weight;
  };
  struct Block {
    std::uint32_t first_target;
    std::vector<Source> sources;
  };

  std::vector<Block> blocks;
  std::uint32_t targets = 1;
  std::uint32_t target_step = 1;
  std::size_t weight_step = 0;
  /// Each source of a block stands for this many, at these steps, such as a position's channels.
  std::uint32_t repeats = 1;
  Source step = {0, 0};
  /// In one block, without the repeats.
  std::size_t most_sources = 0;
};

class FloatMap {
 public:
  /// The weights are multiplied by 2^exponent.
  explicit FloatMap(LinearMap given, long exponent = 0);

  /// These add the product with `from` to those rows of `to` that are wanted, or to all if that is
  /// null. They return the work: the products of a weight with a group of lanes.
  template <class T>
  std::size_t add_product(const Batch<T>& from, const std::uint8_t* wanted, Batch<T>& to) const {
    return add(forward_, from, wanted, to);
  }
  template <class T>
  std::size_t add_transposed(const Batch<T>& from, const std::uint8_t* wanted, Batch<T>& to) const {
    return add(backward_, from, wanted, to);
  }

  LinearMap exact;
  /// At the places of the exact ones.
  std::vector<double> weights;

 private:
  std::size_t add(const MapLayout& layout, const Batch<float>& from, const std::uint8_t* wanted,
                  Batch<float>& to) const;
  std::size_t add(const MapLayout& layout, const Batch<double>& from, const std::uint8_t* wanted,
                  Batch<double>& to) const;

  std::vector<float> floats_;
  MapLayout forward_, backward_;
};

}  // namespace hullproof
