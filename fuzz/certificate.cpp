// The checker meets any file with a verdict, and what it verifies can be decoded.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <hullproof_check/check.hpp>

#include "hullproof/certificate/decoding.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("certificate", 0);
  static const std::string path = "/proc/self/fd/" + std::to_string(file);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) < 0) std::abort();
  const hullproof_check::Verdict verdict = hullproof_check::check_file(path, 1);
  if (verdict.rejection) return 0;
  if (verdict.statements.empty()) std::abort();
  const hullproof::Certificate certificate = hullproof::load_certificate(path);
  if (has_points(certificate)) decode_points(certificate);
  if (has_network(certificate)) decode_network(certificate);
  return 0;
}
