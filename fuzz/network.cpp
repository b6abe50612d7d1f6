// Any bytes are a network or an error, and a network's float program computes the same function.
#include <cstdint>
#include <cstdlib>

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/certificate/network_file.hpp"
#include "hullproof/rounding/error_bound.hpp"
#include "hullproof/run/input_error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hullproof;
  InputFile file("input", {reinterpret_cast<const char*>(data), size});
  StoredNetwork stored;
  try {
    // No folder has this name, so external data is never opened.
    stored = read_network(file, "", Reading::with_program);
  } catch (const InputError&) {
    return 0;
  } catch (const Rejected&) {
    return 0;
  }
  Vector input;
  for (std::size_t j = 0; j < stored.network.inputs(); ++j)
    input.emplace_back(data[j % size] - 100);
  const ErrorBound bound(stored.program.value(), Precision::float32);
  const Vector traced = bound.at(Coordinates(std::vector<Vector>{input}), 0).exact;
  if (traced != evaluate(stored.network, input)) std::abort();
  return 0;
}
