#pragma once

#include <variant>

#include "affine.hpp"
#include "input.hpp"
#include "largest.hpp"
#include "rectifier.hpp"

namespace hullproof_check {

template <IsOperation... Ops>
using OneOf = std::variant<Ops...>;

using Operation = OneOf<Input, Affine, Rectifier, Largest>;

}  // namespace hullproof_check
