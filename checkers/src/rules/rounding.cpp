// At some points, every float run stays within listed bounds of the exact outputs. So outputs that
// another program gave are within those bounds, or come from no such run.

#include "core/resources.hpp"
#include "core/run_errors.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

std::vector<Tightening> read_tightenings(const Graph& graph, const Object& run) {
  std::vector<Tightening> all;
  for (const Object& fields : run.objects("tightened", {"node", "from", "units"})) {
    const std::size_t node =
        fields.count("node", all.empty() ? 1 : all.back().node + 1, graph.size() - 1);
    all.push_back({node, fields.count("from", 0, node - 1),
                   fields.distinct_list("units", graph[node].width)});
  }
  return all;
}

/// Whether the run has given outputs, and one of them is outside its bound.
bool check_run(const Graph& graph, const RunErrors& model, const std::vector<Matrix>& values,
               const Object& run) {
  const auto errors = model.at(values, read_tightenings(graph, run));
  if (!errors) reject("a run may overflow");
  const Matrix listed = run.row("errors", graph.back().width);
  const Matrix given = run.has("given") ? run.row("given", graph.back().width) : values.back();
  bool outside = false;
  for (std::size_t k = 0; k < errors->size(); ++k) {
    require_that((*errors)[k], Is::at_most, listed.at(0, k), "the error of output ", k);
    outside = outside || abs(given.at(0, k) - values.back().at(0, k)) > listed.at(0, k);
  }
  return outside;
}

}  // namespace

std::string check_rounding(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "precision", "rows", "runs", "outside"});
  const Graph& graph = facts.graph();
  const Points& points = facts.points();
  require(!facts.network().is_enclosed(), "the network has an enclosed node");
  const Floats floats = read_floats(claim, graph);
  const Indices rows = claim.distinct_list("rows", points.size());
  const std::vector<Object> runs = claim.objects("runs", {"errors", "tightened", "given"});
  require(runs.size() == rows.size(), "there are ", runs.size(), " runs for ", rows.size(),
          " rows");
  const RunErrors model(graph, floats);
  std::vector<char> outside(rows.size());
  for_blocks(rows.size(), 1, [&](std::size_t k, std::size_t) {
    within(words("row ", rows[k]), [&] {
      require(runs[k].has("given") == claim.has("outside"), "`given` goes with `outside`");
      outside[k] =
          check_run(graph, model, evaluate_nodes(graph, points.coordinates, rows[k]), runs[k]);
    });
  });
  std::string statement =
      words("At ",
            rows.size() == points.size() ? "all " + counted(rows.size(), "point") : name_rows(rows),
            ", every ", floats.name, " run stays within the listed bounds of the exact outputs.");
  if (!claim.has("outside")) return statement + name_model(graph);
  Indices found;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (outside[k] != 0) found.push_back(rows[k]);
  }
  require(found == claim.list("outside", points.size()),
          "the given outputs are outside their bounds at ",
          found.empty() ? "no row" : name_rows(found));
  return statement +
         (found.empty() ? " The given outputs are within those bounds."
                        : " No such run gives the given outputs at " + name_rows(found) + ".") +
         name_model(graph);
}

}  // namespace hullproof_check
