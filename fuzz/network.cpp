// Any bytes are a network or an error. Unless it has an enclosed node, its steps, folded graph and
// chain are one function, and the checker accepts the rounding bounds that are proposed for it.
#include <cstdint>
#include <cstdlib>

#include "hullproof/certificate/float_claims.hpp"
#include "hullproof/certificate/network_file.hpp"
#include "hullproof/model/chain.hpp"
#include "hullproof/run/input_error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hullproof;
  InputFile file("input", {reinterpret_cast<const char*>(data), size});
  std::optional<StoredGraph> stored;
  try {
    // No folder has this name, so external data is never opened.
    stored = read_graph(file, "");
  } catch (const InputError&) {
    return 0;
  } catch (const Rejected&) {
    return 0;
  }
  Vector input;
  for (std::size_t j = 0; j < stored->inputs(); ++j) input.emplace_back(data[j % size] - 100);
  const Graph& folded = stored->folded().graph;
  // The two graphs have enclosures of their own, and the input may leave a curve's domain.
  if (stored->graph().is_enclosed()) return 0;
  const Vector outputs = evaluate(folded, input);
  if (outputs != evaluate(stored->graph(), input)) std::abort();
  if (const auto chain = chain_of(folded); chain && folded != graph_of(*chain)) std::abort();
  if (!stored->graph().describes_floats()) return 0;
  const Points points({input}, {"only"});
  Certificate certificate(points);
  certificate.set_graph(stored->graph());
  add_rounding(certificate,
               bounded_outputs(stored->graph(), points.coordinates(), Precision::float32),
               Precision::float32);
  try {
    if (certificate.has_claims()) certificate.check();
  } catch (const Rejected& error) {
    if (std::string_view(error.what()).find("(rounding): row") != std::string_view::npos)
      std::abort();
  }
  return 0;
}
