#include "hullproof/run/spool.hpp"

#include <catch2/catch.hpp>
#include <vector>

namespace hullproof {
namespace {

TEST_CASE("spooled bytes come back as they were, also after their neighbours are freed") {
  const auto bytes_of = [](std::size_t k) {
    std::string bytes(k * 1'024 + k % 3, static_cast<char>(k));
    return k % 2 == 0 ? bytes : bytes + "end";
  };
  std::vector<Spooled> all;
  all.reserve(24);
  for (std::size_t k = 0; k < 24; ++k) all.emplace_back(bytes_of(k));
  for (std::size_t k = 0; k < all.size(); k += 3) all[k] = all[1];
  for (std::size_t k = 0; k < all.size(); ++k) CHECK(all[k].read() == bytes_of(k % 3 == 0 ? 1 : k));
}

}  // namespace
}  // namespace hullproof
