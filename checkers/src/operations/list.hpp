#pragma once

#include <variant>

#include "affine.hpp"
#include "curve.hpp"
#include "difference.hpp"
#include "input.hpp"
#include "largest.hpp"
#include "product.hpp"
#include "rectifier.hpp"
#include "staircase.hpp"

namespace hullproof_check {

template <IsOperation... Ops>
using OneOf = std::variant<Ops...>;

using Operation = OneOf<Input, Affine, Rectifier, Largest, Curve, Staircase, Product, Difference>;

}  // namespace hullproof_check
