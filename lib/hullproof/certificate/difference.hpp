// The first difference between a certificate and a file, in words.
#pragma once

#include <optional>
#include <string>

#include "hullproof/exact/number.hpp"

namespace hullproof {

/// Nothing if there is none.
using Difference = std::optional<std::string>;

Difference differs(const std::string& what, const std::string& in_certificate,
                   const std::string& in_file);
Difference count_differs(const std::string& what, std::size_t in_certificate, std::size_t in_file);
/// The rows are equally long.
Difference row_differs(const std::string& what, const Vector& in_certificate,
                       const Vector& in_file);

}  // namespace hullproof
