// Any bytes are points or an InputError. The options come from the length, so any file is a seed.
#include <cstdint>

#include "hullproof/io/points/points_file.hpp"
#include "hullproof/run/input_error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hullproof;
  ReadOptions options;
  options.drop_incomplete = size % 2 == 0;
  if (size % 3 == 0) options.as = size % 9 == 0 ? Precision::float32 : Precision::float64;
  if (size % 5 == 0) options.label = "1";
  if (size % 7 == 0) options.ignore = {"2"};
  if (size % 11 == 0) options.header = size % 2 == 0;
  InputFile file("input", {reinterpret_cast<const char*>(data), size});
  try {
    read_inputs(file, size % 13 == 0 ? std::optional<std::size_t>(2) : std::nullopt, options);
  } catch (const InputError&) {
  }
  return 0;
}
