// Exact sums and products of linear maps. None of them unrolls a convolution.
#pragma once

#include "hullproof/model/linear_map.hpp"

namespace hullproof {

/// Row i takes `factor` times value sources[i] of `width` values, or nothing where that is past the
/// end.
LinearMap taking(const std::vector<std::size_t>& sources, std::size_t width, int factor = 1);
/// Row first + stride · j of `rows` takes `factor` times value j, and the others take nothing.
LinearMap placing(std::size_t width, std::size_t rows, std::size_t first, int factor = 1,
                  std::size_t stride = 1);

bool is_identity(const LinearMap& map);
/// A convolution with one output position reads each weight once, and is a plain matrix as well.
LinearMap as_matrix_if_small(const LinearMap& map);
/// For two maps of one size, neither a convolution.
LinearMap sum_of(const LinearMap& left, const LinearMap& right);
/// outer · inner. Nothing if that may have more than `most_products`, if it takes too long or its
/// weights grow too long, or if one is a convolution and the other no scaling of its channels.
std::optional<LinearMap> product_of(const LinearMap& outer, const LinearMap& inner,
                                    std::size_t most_products);
/// Adds map · values to `sums`.
void add_image(const LinearMap& map, const Vector& values, Vector& sums);

}  // namespace hullproof
