// In every float run, the output of a point's class is the one largest.
#include <algorithm>

#include "core/pruning.hpp"
#include "core/resources.hpp"
#include "core/run_errors.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

using Errors = std::optional<std::vector<Rational>>;

bool leads_safely(const Matrix& outputs, std::size_t row, std::size_t label, const Errors& errors) {
  if (!errors) return false;
  const Rational least = outputs.at(row, label) - (*errors)[label];
  for (std::size_t k = 0; k < outputs.columns(); ++k) {
    if (k != label && outputs.at(row, k) + (*errors)[k] >= least) return false;
  }
  return true;
}

Matrix largest_magnitudes(const Matrix& points) {
  spend(dot_steps(16.0 * points.stored(), points.bits(), 1));
  Entries largest(points.columns());
  for (std::uint32_t j = 0; j < largest.size(); ++j) largest[j].first = j;
  for (std::size_t row = 0; row < points.rows(); ++row) {
    points.for_row(row, [&](std::size_t j, std::size_t place) {
      largest[j].second = std::max<Integer>(largest[j].second, abs(points.cell(place)));
    });
  }
  std::erase_if(largest, [](const auto& entry) { return entry.second == 0; });
  return {{largest}, points.columns(), points.denominator()};
}

}  // namespace

std::string check_float_classification(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "precision", "except"});
  const Graph& graph = facts.graph();
  const Points& points = facts.points();
  const std::size_t classes = points.names.size();
  require(classes >= 2 && graph.back().width == classes,
          "there is not one output for each of two or more classes");
  require(!facts.network().is_enclosed(), "the network has an enclosed node");
  const Floats floats = read_floats(claim, graph);
  const Indices except =
      claim.has("except") ? claim.distinct_list("except", points.size()) : Indices();
  require(except.size() < points.size(), "no point is left");
  // One bound for all points settles most of them.
  const Errors common = RunErrors(graph, floats).within(largest_magnitudes(points.coordinates));
  // An unread unit matters only if it overflows, as infinity times zero is NaN.
  const Graph needed = common ? without_unread_units(graph) : graph;
  const RunErrors model(needed, floats);
  const Matrix outputs = evaluate(facts.network(), points.coordinates);
  const std::vector<Tightening> each_output = {{graph.size() - 1, 0, first_indices(classes)}};
  for_blocks(points.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::uint32_t row = begin; row < end; ++row) {
      const std::size_t label = points.labels[row];
      if (std::ranges::binary_search(except, row) || leads_safely(outputs, row, label, common))
        continue;
      // Tightening only lowers the bounds, so it is spared where they suffice without.
      const std::vector<Matrix> values = evaluate_nodes(needed, points.coordinates, row);
      require(leads_safely(outputs, row, label, model.at(values, {})) ||
                  leads_safely(outputs, row, label, model.at(values, each_output)),
              "at row ", row, ", rounding may close the lead of output ", label);
    }
  });
  return words("In every ", floats.name,
               " run, the output of its class is the one largest at each of the ",
               counted(points.size(), "point"), except.empty() ? "" : " but " + name_rows(except),
               ".", name_model(graph));
}

}  // namespace hullproof_check
