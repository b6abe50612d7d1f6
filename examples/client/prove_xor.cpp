// Proves that one rectifier layer separates XOR, and writes xor.json.
#include <hullproof/hullproof.hpp>
#include <iostream>

int main() try {
  const hullproof::Points points({{0, 0}, {1, 1}, {0, 1}, {1, 0}}, {"even", "even", "odd", "odd"});
  const hullproof::Certificate certificate = hullproof::certify(points, hullproof::prove(points));
  for (const std::string& statement : certificate.check()) std::cout << statement << '\n';
  certificate.save("xor.json");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
