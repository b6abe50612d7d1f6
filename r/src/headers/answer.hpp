// An answer as R's lists. An exact number becomes text, since R has no type that holds it.
#pragma once

#include <cpp11/sexp.hpp>

#include "hullproof/answers/document.hpp"

namespace hullproof::r {

cpp11::sexp to_r(const Document& document);

}  // namespace hullproof::r
