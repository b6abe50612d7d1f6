// How searches are cut into tasks for a cluster, and put together again.
#pragma once

#include "hullproof/exact/json_values.hpp"
#include "hullproof/hulls/class_evidence.hpp"
#include "hullproof/regions/neighbourhood.hpp"
#include "hullproof/run/cluster.hpp"

namespace hullproof {

enum class TaskKind { pairs, neighbourhoods, subtrees };

/// The answers to some tasks of one kind; null for those that the budget did not reach.
std::vector<Json> dispatch(const Cluster& cluster, TaskKind kind, std::vector<Json> tasks,
                           const Budget& budget);

/// As weigh_classes. A task has a run of the questions, and the points of their classes alone.
ClassEvidence weigh_classes(const Cluster& cluster, const Points& points,
                            std::vector<Question> questions, Measures measures,
                            const Budget& budget);
Json answer_pairs(const Json& task, const Budget& budget);

/// Calls Neighbourhood::settle on each, and removes those that it has settled.
void settle_on(const Cluster& cluster, const Neighbourhood::Setting& setting,
               std::vector<Neighbourhood*>& open, const Inquiry& inquiry, const Budget& budget);
Json answer_neighbourhoods(const Json& task, const Budget& budget);

/// For the search of one query. It refers to the cluster.
Elsewhere subtrees_on(const Cluster& cluster, const RegionSearch& search, const Query& query,
                      Caution caution);
Json answer_subtrees(const Json& task, const Budget& budget);

}  // namespace hullproof
