#include <algorithm>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/jobs/tasks.hpp"

namespace hullproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, least, most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Surroundings, norm, range, scales)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inquiry, kind, radius, seconds)

namespace {

Json task_about(const RegionSearch& search) {
  return {{"graph", encode_graph(search.graph())}, {"precision", search.precision()}};
}

RegionSearch search_of(const Json& task) {
  return RegionSearch(decode_graph(Certificate(Json{{"graph", task.at("graph")}})),
                      task.at("precision").get<std::optional<Precision>>());
}

}  // namespace

void settle_on(const Cluster& cluster, const Neighbourhood::Setting& setting,
               std::vector<Neighbourhood*>& open, const Inquiry& inquiry, const Budget& budget) {
  const std::size_t count = std::min(cluster.tasks, open.size());
  Json shared = task_about(setting.search);
  shared.update({{"how", setting.how}, {"tolerance", setting.tolerance}, {"inquiry", inquiry}});
  std::vector<Json> tasks(count, shared);
  for (std::size_t t = 0; t < count; ++t) {
    Rows rows;
    for (std::size_t k = t; k < open.size(); k += count) {
      const Rows& own = open[k]->rows();
      tasks[t]["open"].push_back({{"rows", run_of_rows(own.size(), rows.size())},
                                  {"winner", open[k]->winner()},
                                  {"state", open[k]->state()}});
      rows.insert(rows.end(), own.begin(), own.end());
    }
    tasks[t]["points"] = encode_points({setting.points.select(rows), Rows(rows.size()), {""}});
  }
  const std::vector<Json> answers =
      dispatch(cluster, TaskKind::neighbourhoods, std::move(tasks), budget);
  for (std::size_t k = 0; k < open.size(); ++k) {
    if (answers[k % count].is_null()) continue;
    const Json& answer = answers[k % count].at(k / count);
    open[k]->restore(answer.at("state"));
    if (answer.at("settled").get<bool>()) open[k] = nullptr;
  }
  std::erase(open, nullptr);
}

Json answer_neighbourhoods(const Json& task, const Budget& budget) {
  const RegionSearch search = search_of(task);
  const Points points = decode_points(Certificate(Json{{"points", task.at("points")}}));
  const Neighbourhood::Setting setting{search, points.coordinates(),
                                       task.at("how").get<Surroundings>(),
                                       task.at("tolerance").get<std::optional<Rational>>()};
  const auto inquiry = task.at("inquiry").get<Inquiry>();
  Json answers;
  for (const Json& given : task.at("open")) {
    Neighbourhood one(setting, given.at("rows").get<Rows>(), given.at("winner"));
    one.restore(given.at("state"));
    const bool settled = one.settle(inquiry, budget);
    answers.push_back({{"settled", settled}, {"state", one.state()}});
  }
  return answers;
}

Elsewhere subtrees_on(const Cluster& cluster, const RegionSearch& search, const Query& query,
                      Caution caution) {
  return {cluster.tasks, [&, caution](std::vector<Json> pieces, const Budget& budget) {
            Json shared = task_about(search);
            shared.update({{"query", region_claim(query, {}, {})}, {"caution", caution}});
            std::vector<Json> tasks(pieces.size(), shared);
            for (std::size_t k = 0; k < tasks.size(); ++k) tasks[k]["piece"] = std::move(pieces[k]);
            return dispatch(cluster, TaskKind::subtrees, std::move(tasks), budget);
          }};
}

Json answer_subtrees(const Json& task, const Budget& budget) {
  const RegionSearch search = search_of(task);
  const Query query =
      decode_query(task.at("query"), search.graph().inputs(), search.graph().outputs());
  return search.grow({query.box}, query.cases, task.at("piece"), budget,
                     task.at("caution").get<Caution>());
}

}  // namespace hullproof
