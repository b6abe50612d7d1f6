#include "hullproof/io/networks/float_runs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/io/networks/file_outputs.hpp"
#include "hullproof/io/networks/onnx_reader.hpp"
#include "hullproof/io/networks/tolerance.hpp"
#include "hullproof/model/balancing.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

/// The narrowest of the types that hold fewer numbers than the precision.
std::optional<std::string> type_below(const std::set<std::string>& types, Precision precision) {
  for (const char* type : {"bfloat16", "float16", "float32"}) {
    if (type == std::string_view(precision_name(precision))) break;
    if (types.contains(type)) return type;
  }
  return std::nullopt;
}

/// Exact nodes move and compare values, which a rounding may follow as well as precede. So the
/// first node that rounds can count the rounding of the input among its own.
bool gives_inputs_unrounded(const Graph& program) {
  std::vector<bool> unrounded = {true};
  for (const Node& node : std::span(program.nodes()).subspan(1)) {
    const auto* sum = node.as<Affine>();
    unrounded.push_back(
        (sum == nullptr || sum->roundings == 0U) &&
        std::ranges::any_of(node.sources(), [&](std::size_t u) -> bool { return unrounded[u]; }));
  }
  return unrounded.back();
}

bool is_all_of(const FileTensors& tensors, Precision precision) {
  const auto is_it = [&](const std::string& type) { return type == precision_name(precision); };
  return std::ranges::all_of(tensors.inputs, is_it, &FileTensor::type) &&
         std::ranges::all_of(tensors.types, is_it);
}

}  // namespace

std::optional<StoredGraph> spelled_for_runs(const StoredGraph& stored, bool scores,
                                            std::optional<std::size_t> ulps) {
  if (ulps > max_ulps) throw InputError(fmt::format("{} is at most {}", option("ulps"), max_ulps));
  const bool activates = ends_in_curve(stored) && !scores;
  const bool is_approximate = activates || stored.approximate_step;
  if ((is_approximate ? !ulps : stored.spells_runs) ||
      (stored.tensors && type_below(stored.tensors->types, Precision::float32))) {
    return std::nullopt;
  }
  StoredGraph spelled = stored;
  if (!stored.spells_runs) {
    ModelReading reading = stored.reading;
    reading.for_floats = true;
    reading.ulps = ulps;
    spelled = stored.file ? read_again(stored, reading) : with_tolerances(stored, ulps.value_or(0));
    spelled.notices = stored.notices;
  }
  if (activates) spelled = with_activation(spelled, ulps.value_or(0));
  if (is_approximate) {
    spelled.notices.push_back(fmt::format(
        "a float run is assumed to get each result v of {}, and of the other steps whose error no "
        "standard bounds, within {} u (1 + |v|), where u is the error of one rounding",
        spelled.approximate_step.value_or(""), ulps.value_or(0)));
  }
  return spelled;
}

FloatRuns float_runs(const StoredGraph& stored, std::optional<Precision> asked, bool scores) {
  if (!asked) return {};
  const auto narrower = stored.tensors ? type_below(stored.tensors->types, *asked) : std::nullopt;
  if (narrower && narrower != "float32") {
    return {{}, fmt::format("the file rounds to {}, whose runs no proof here covers", *narrower)};
  }
  if (ends_in_curve(stored) && !scores) {
    return {{},
            fmt::format("no standard bounds the error of a float run's {}, which can saturate; ask "
                        "about the scores before it instead, or state a tolerance with {}",
                        name_of(stored.last_activation), option("ulps", "N"))};
  }
  if (stored.approximate_step && !stored.reading.ulps) {
    return {
        {},
        fmt::format("no standard bounds the error of {} in a float run; state a tolerance with {}",
                    *stored.approximate_step, option("ulps", "N"))};
  }
  if (!stored.spells_runs) return {{}, "the network's nodes do not show how a float run rounds"};
  return {narrower ? Precision::float32 : *asked};
}

std::optional<std::string> narrowing_below(const StoredGraph& stored, Precision precision) {
  return stored.tensors ? type_below(stored.tensors->narrowings, precision) : std::nullopt;
}

Graph float_program(const StoredGraph& stored, Precision precision) {
  Graph whole(stored.graph().inputs());
  // A rounding cannot move past a jump or a curve.
  if (stored.graph().is_enclosed() || stored.approximate_step ||
      gives_inputs_unrounded(stored.graph())) {
    whole.add_affine({{0, LinearMap::scaled_identity(whole.inputs(), 1)}}, Vector(whole.inputs()),
                     1, "input");
  }
  whole = balanced_for_runs(followed_by(std::move(whole), stored.graph()));
  if (!stored.tensors || is_all_of(*stored.tensors, precision)) return whole;
  Graph other(whole.inputs());
  for (Node node : std::span(whole.nodes()).subspan(1)) {
    if (auto* sum = std::get_if<Affine>(&node.operation)) sum->formula = Affine::Formula::unknown;
    other.add(std::move(node));
  }
  return other;
}

}  // namespace hullproof
