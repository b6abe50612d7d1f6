#include "hullproof/certificate/difference.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hullproof {

Difference differs(const std::string& what, const std::string& in_certificate,
                   const std::string& in_file) {
  if (in_certificate == in_file) return std::nullopt;
  return fmt::format("{} is {:.80} in the certificate and {:.80} in the file", what, in_certificate,
                     in_file);
}

Difference count_differs(const std::string& what, std::size_t in_certificate, std::size_t in_file) {
  return differs("the number of " + what, std::to_string(in_certificate), std::to_string(in_file));
}

Difference row_differs(const std::string& what, const Vector& in_certificate,
                       const Vector& in_file) {
  const std::size_t j = std::ranges::mismatch(in_certificate, in_file).in1 - in_certificate.begin();
  if (j == in_certificate.size()) return std::nullopt;
  return differs(fmt::format("{} {}", what, j + 1), to_string(in_certificate[j]),
                 to_string(in_file[j]));
}

}  // namespace hullproof
