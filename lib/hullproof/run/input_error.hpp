#pragma once

#include <stdexcept>

namespace hullproof {

/// Bad input or usage. The message is for the user: it names the place and the way out.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hullproof
