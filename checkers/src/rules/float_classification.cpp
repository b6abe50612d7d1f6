// In every float run, the output of a point's class is the one largest.
#include <algorithm>
#include <map>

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

/// The points of `rows` at which the bound for all points does not suffice. They are listed by the
/// units of the last hidden layer that some run may leave above 0, or by none if that is not known.
std::map<Indices, Indices> rows_to_bound(const Graph& graph, const Floats& floats,
                                         const Points& points, const Indices& rows,
                                         const Matrix& magnitudes, const Errors& common) {
  const std::size_t last = graph.size() - 1;
  Errors hidden;
  if (common && ends_in_hidden_layer(graph))
    hidden = RunErrors(Graph(graph.begin(), graph.end() - 2), floats).within(magnitudes);
  const std::size_t middle = hidden ? last - 2 : last;
  const std::size_t block = 32 + (1 << 21) / graph[middle].width;
  std::map<Indices, Indices> groups;
  for (std::size_t begin = 0; begin < rows.size(); begin += block) {
    const Indices some(rows.begin() + begin, rows.begin() + std::min(rows.size(), begin + block));
    const Matrix sums = evaluate({graph, 0, middle}, points.coordinates, some);
    const Matrix outputs = evaluate({graph, middle, last}, sums);
    // A sum that is at most its limit stays at or below 0 in every run.
    std::vector<Integer> limits;
    for (std::size_t i = 0; hidden && i < hidden->size(); ++i) {
      const Rational error = times((*hidden)[i], sums.denominator());
      limits.emplace_back(-ceiling_of(error));
    }
    spend(dot_steps(32.0 * some.size() * limits.size(), sums.bits(), 1));
    for (std::size_t k = 0; k < some.size(); ++k) {
      if (leads_safely(outputs, k, points.labels[some[k]], common)) continue;
      Indices live;
      for (std::uint32_t i = 0; i < limits.size(); ++i) {
        if (sums.numerator(k, i) > limits[i]) live.push_back(i);
      }
      if (hidden && live.empty()) live = {0};
      groups[std::move(live)].push_back(some[k]);
    }
  }
  return groups;
}

void require_lead(const Graph& graph, const RunErrors& model, const Points& points,
                  std::uint32_t row) {
  const std::size_t label = points.labels[row];
  const std::vector<Matrix> values = evaluate_nodes(graph, points.coordinates, row);
  const Tightening each_output = {graph.size() - 1, 0, first_indices(graph.back().width)};
  // Tightening only lowers the bounds, so it is spared where they suffice without.
  require(leads_safely(values.back(), 0, label, model.at(values, {})) ||
              leads_safely(values.back(), 0, label, model.at(values, {each_output})),
          "at row ", row, ", rounding may close the lead of output ", label);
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
  const Matrix magnitudes = largest_magnitudes(points.coordinates);
  const Errors common = RunErrors(graph, floats).within(magnitudes);
  // An unread unit matters only if it overflows, as infinity times zero is NaN.
  const Graph needed = common ? without_unread_units(graph) : graph;
  Indices rows = first_indices(points.size());
  std::erase_if(rows, [&](std::uint32_t row) { return std::ranges::binary_search(except, row); });
  // The same goes for a unit that is 0 in every run, and for all that only such units read.
  const auto by_units = rows_to_bound(needed, floats, points, rows, magnitudes, common);
  const std::vector<std::pair<Indices, Indices>> groups(by_units.begin(), by_units.end());
  std::vector<char> is_done(groups.size());
  for_blocks(groups.size(), 1, [&](std::size_t k, std::size_t) {
    const auto& [live, members] = groups[k];
    const std::optional<Graph> part = live.empty() ? std::nullopt : with_live_units(needed, live);
    if (!part) return;
    const RunErrors model(*part, floats);
    for (const std::uint32_t row : members) require_lead(*part, model, points, row);
    is_done[k] = 1;
  });
  rows.clear();
  for (std::size_t k = 0; k < groups.size(); ++k) {
    if (is_done[k] == 0) rows.insert(rows.end(), groups[k].second.begin(), groups[k].second.end());
  }
  std::ranges::sort(rows);
  const RunErrors model(needed, floats);
  for_blocks(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) require_lead(needed, model, points, rows[k]);
  });
  return words("In every ", floats.name,
               " run, the output of its class is the one largest at each of the ",
               counted(points.size(), "point"), except.empty() ? "" : " but " + name_rows(except),
               ".", name_model(graph));
}

}  // namespace hullproof_check
