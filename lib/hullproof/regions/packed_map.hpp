// A linear map in floats, laid out for products with a pack of vectors at once.
#pragma once

#include <vector>

#include "hullproof/model/linear_map.hpp"
#include "hullproof/regions/pack.hpp"

namespace hullproof {

/// A node's values in each lane. Those that are not `on` are 0, whatever `values` holds.
template <class T>
struct Packs {
  std::vector<Pack<T>> values;
  std::vector<std::uint8_t> on;

  explicit Packs(std::size_t width) : values(width), on(width) {}
  void clear() { std::fill(on.begin(), on.end(), 0); }
  Pack<T> at(std::size_t k) const { return on[k] != 0 ? values[k] : Pack<T>(); }
  void add(std::size_t k, const Pack<T>& value) {
    values[k] = at(k) + value;
    on[k] = 1;
  }
};

/// The map or its transpose, as blocks of targets that read the same sources: a dense matrix is
/// one block, and a convolution has one for each position, all on the same kernel.
class PackedMap {
 public:
  PackedMap(const LinearMap& map, const std::vector<double>& weights, bool transposed);

  /// Adds the product with `from` to those values of `to` that are wanted. Returns the number of
  /// products in a lane.
  template <class T>
  std::size_t add_product(const Packs<T>& from, const std::uint8_t* wanted, Packs<T>& to) const;

 private:
  /// Target k of a block takes each source times the weight at `weights` + k.
  struct Source {
    std::uint32_t index;
    std::uint32_t weights;
  };
  struct Block {
    std::uint32_t first_target;
    std::uint32_t target_step;
    std::uint32_t targets;
    std::vector<Source> sources;
  };

  void lay_out_convolution(const Convolution& shape, const std::vector<double>& kernel,
                           bool transposed);

  std::vector<Block> blocks_;
  /// A block's source stands for this many, at these steps: the channels of a convolution.
  std::uint32_t repeats_ = 1;
  Source step_ = {0, 0};
  std::vector<double> doubles_;
  std::vector<float> floats_;
};

}  // namespace hullproof
