// Checks a certificate with the kernel alone.
#include <hullproof_check/check.hpp>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const hullproof_check::Verdict verdict = hullproof_check::check_file(argv[1]);
  std::cout << verdict.rejection.value_or("VERIFIED") << '\n';
  return verdict.rejection ? 1 : 0;
}
