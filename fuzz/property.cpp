// Any bytes are a property of a small network, or an InputError. A property that is read has a
// nonempty box and a case in each query, and names only variables that exist.
#include <cstdint>
#include <cstdlib>

#include "hullproof/io/properties/vnnlib.hpp"
#include "hullproof/run/input_error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hullproof;
  constexpr std::size_t width = 2;
  InputFile file("input", {reinterpret_cast<const char*>(data), size});
  Property property;
  try {
    property = read_vnnlib(file, width, width);
  } catch (const InputError&) {
    return 0;
  }
  if (property.queries.empty()) std::abort();
  for (const auto& [box, cases] : property.queries) {
    if (box.least.size() != width || !box.contains(box.least) || cases.empty()) std::abort();
    for (const Case& one : cases) {
      if (one.empty()) std::abort();
      // The sanitizers see an index that is out of range.
      for (const Inequality& inequality : one) inequality.holds_at(box.least, box.most);
    }
  }
  return 0;
}
