// Any bytes are a solver's or a verifier's answers, or an InputError.
#include <cstdint>

#include "hullproof/run/input_error.hpp"
#include "hullproof/testing/solvers/answer_text.hpp"
#include "hullproof/testing/solvers/assignment.hpp"
#include "hullproof/testing/solvers/competition_files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hullproof;
  InputFile file("input", {reinterpret_cast<const char*>(data), size});
  try {
    read_answers(file, size % 2 == 0 ? Precision::float32 : Precision::float64);
  } catch (const InputError&) {
  }
  try {
    read_verdicts(file, read_instance_list(file));
  } catch (const InputError&) {
  }
  try {
    const Declaration declared{{{"X", "real", {1, 2}}}, {{"Y", "real", {}}}};
    assigned_input(parse_result(file.bytes()).assignment,
                   size % 2 == 0 ? std::optional(declared) : std::nullopt);
  } catch (const InputError&) {
  }
  return 0;
}
