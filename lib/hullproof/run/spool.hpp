// Bytes that a long search sets aside, so that they take no memory.
#pragma once

#include <memory>
#include <string>

namespace hullproof {

/// More than a few kilobytes go to a temporary file that has no name, while that has room. Copies
/// share the bytes, and the last one frees them.
class Spooled {
 public:
  explicit Spooled(std::string bytes = {});

  std::size_t size() const;
  /// Throws std::system_error.
  std::string read() const;

 private:
  struct Place;
  std::shared_ptr<const Place> place_;
};

}  // namespace hullproof
