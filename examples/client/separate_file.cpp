// What `hullproof separate FILE` does, as one call.
#include <hullproof/jobs.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  const hullproof::SeparateResult result = run_job(hullproof::SeparateJob{{argv[1]}});
  for (const std::string& statement : result.statements) std::cout << statement << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
