#include <hullproof_check/check.hpp>
#include <new>
#include <nlohmann/json.hpp>

#include "core/reading.hpp"
#include "core/resources.hpp"
#include "rules/rules.hpp"

namespace hullproof_check {
namespace {

/// About the length of the document's text.
std::size_t size_of(const Json& document) {
  std::size_t bytes = 0;
  for (std::vector<const Json*> pending = {&document}; !pending.empty();) {
    const Json& value = *pending.back();
    pending.pop_back();
    if (!value.is_structured()) continue;
    for (const Json& item : value) {
      bytes += 4 + (item.is_string() ? item.get_ref<const std::string&>().size() : 0);
      if (item.is_structured()) pending.push_back(&item);
    }
  }
  return bytes;
}

std::string describe_points(const Points& points) {
  return words(
      "Given: ", counted(points.size(), "point"), " in ",
      counted(points.coordinates.columns(), "dimension"), ", of ",
      points.name_classes(first_indices(points.names.size())),
      points.omitted.empty() ? "" : words(" (other classes left out: ", points.name_omitted(), ")"),
      ".");
}

std::string describe_network(const std::vector<Layer>& layers) {
  std::string text = words("Given: a network of widths ", layers[0].inputs());
  for (const Layer& layer : layers) text += words(" -> ", layer.outputs());
  return text + ".";
}

std::string describe_graph(const Graph& graph) {
  std::map<std::string, std::size_t> counts = {{Rectifier::noun, 0}};
  for (const Node& node : graph) {
    if (const char* noun = node.visit([](const auto& op) { return op.noun; }))
      counts[noun] += node.width;
  }
  std::string values;
  for (const auto& [noun, count] : counts)
    values += (values.empty() ? " with " : " and ") + counted(count, noun.c_str());
  return words("Given: a network from ", counted(graph[0].width, "input"), " to ",
               counted(graph.back().width, "output"), ", as a graph of ",
               counted(graph.size() - 1, "node"), values, ".");
}

std::string check_claim(Facts& facts, const Json& claim, std::size_t index) {
  struct Rule {
    std::string (*check)(Facts&, const Json&);
    std::size_t since_version;
  };
  static const std::map<std::string, Rule> kinds = {
      {"separation", {check_separation, 1}},
      {"overlap", {check_overlap, 1}},
      {"margin", {check_margin, 1}},
      {"decomposition", {check_decomposition, 1}},
      {"lower_bound", {check_lower_bound, 1}},
      {"classification", {check_classification, 1}},
      {"values", {check_values, 1}},
      {"ratio", {check_ratio, 1}},
      {"distortion", {check_distortion, 1}},
      {"ray", {check_ray, 1}},
      {"radius", {check_radius, 1}},
      {"theorem", {check_theorem, 1}},
      {"gram", {check_gram, 1}},
      {"spectrum", {check_spectrum, 1}},
      {"distance", {check_distance, 1}},
      {"lipschitz", {check_lipschitz, 1}},
      {"errors", {check_errors, 2}},
      {"logistic", {check_logistic, 2}},
      {"norm", {check_norm, 2}},
      {"stretch", {check_stretch, 2}},
      {"class_distance", {check_class_distance, 2}},
      {"change", {check_change, 2}},
      {"region", {check_region, 2}},
      {"counterexample", {check_counterexample, 2}},
      {"robust", {check_robust, 2}},
      {"broken", {check_broken, 2}},
      {"rounding", {check_rounding, 2}},
      {"float_classification", {check_float_classification, 2}},
      {"drift", {check_drift, 3}},
      {"all_pairs", {check_all_pairs, 3}},
      {"one_pair", {check_one_pair, 3}},
  };
  require(claim.contains("kind") && claim["kind"].is_string(), "claim ", index, " has no kind");
  const auto& kind = claim["kind"].get_ref<const std::string&>();
  if (!kinds.contains(kind)) reject("claim ", index, " has the unknown kind ", quote(kind));
  const Rule& rule = kinds.at(kind);
  require(rule.since_version <= facts.version, "claim ", index, " is of a later version");
  return within(words("claim ", index, " (", kind, ")"), [&] { return rule.check(facts, claim); });
}

/// In order. These kinds use no facts of earlier claims, so those in a row run side by side.
std::vector<std::string> check_claims(Facts& facts, const Json& claims) {
  const auto stands_alone = [&](std::size_t k) {
    if (k >= claims.size() || !claims[k].contains("kind")) return false;
    const Json& kind = claims[k]["kind"];
    return kind == "region" || kind == "all_pairs" || kind == "one_pair";
  };
  std::vector<std::string> statements(claims.size());
  for (std::size_t first = 0, end = 0; first < claims.size(); first = end) {
    for (end = first + 1; stands_alone(first) && stands_alone(end);) ++end;
    for_blocks(end - first, 1, [&](std::size_t k, std::size_t /*end*/) {
      statements[first + k] = check_claim(facts, claims[first + k], first + k);
    });
  }
  return statements;
}

/// Only so that the normals at one depth can share a pass through the network.
void note_normal(Facts& facts, const Json& claim) {
  if (!claim.contains("depth") || !claim["depth"].is_number_unsigned()) return;
  if (!claim.contains("weights") || !claim["weights"].is_string()) return;
  facts.normals[claim["depth"]].texts.insert(claim["weights"].get_ref<const std::string&>());
}

std::vector<std::string> proved_statements(const Json& document) {
  require(document.contains("format") && document["format"] == "hullproof-certificate",
          "this is not a hullproof certificate");
  require(document.contains("version") && document["version"].is_number_integer() &&
              document["version"] >= 1 && document["version"] <= 3,
          "the certificate is not of version 1, 2 or 3, which are those that this checker knows");
  Facts facts;
  facts.version = document["version"];
  const Object fields = facts.version == 1
                            ? Object(document, {"format", "version", "points", "network", "claims"})
                            : Object(document, {"format", "version", "points", "network", "graph",
                                                "reading", "claims", "unfinished"});
  // Only a search reads these, and they prove nothing.
  const bool is_unfinished = fields.has("unfinished");
  require(!is_unfinished || (facts.version >= 3 && fields.at("unfinished").is_array()),
          "unfinished is not an array of version 3");
  const Json& claims = fields.at("claims");
  require(claims.is_array() && !claims.empty(), "there are no claims",
          is_unfinished ? ", only an unfinished proof" : "");

  std::vector<std::string> statements;
  if (fields.has("points")) {
    facts.given_points =
        within("points", [&] { return read_points(fields.at("points"), facts.version > 1); });
    statements.push_back(describe_points(facts.points()));
  }
  require(!fields.has("network") || !fields.has("graph"), "there is both a network and a graph");
  if (fields.has("network")) {
    facts.given_layers = within("network", [&] {
      return read_layers(fields.at("network"), facts.given_graph, facts.version);
    });
    statements.push_back(describe_network(facts.given_layers));
  }
  if (fields.has("graph")) {
    facts.given_graph =
        within("graph", [&] { return read_graph(fields.at("graph"), facts.version); });
    statements.push_back(describe_graph(facts.given_graph));
  }
  if (has_doubts(facts.given_graph)) {
    statements.back() +=
        " Some weights are known only within a doubt. Statements about regions and "
        "counterexamples hold for all such weights, and the others for those listed.";
  }
  require(!facts.given_points || facts.given_graph.empty() ||
              facts.graph()[0].width == facts.points().coordinates.columns(),
          "the network's inputs are not the points' dimensions");
  if (fields.has("reading")) {
    statements.push_back(
        within("reading", [&] { return describe_reading(fields.at("reading"), facts.version); }));
  }
  for (const Json& claim : claims) note_normal(facts, claim);
  std::ranges::move(check_claims(facts, claims), std::back_inserter(statements));
  require(!facts.covers_runs || !facts.rounds_an_input,
          "a counterexample's run rounds its input, so it is none of those that a region claim "
          "of this certificate covers");
  return statements;
}

template <class Judge>
Verdict verdict_of(const Judge& judge) {
  try {
    return judge();
  } catch (const std::bad_alloc&) {
    return {{}, "the certificate needs more memory than there is", Verdict::Shortage::memory};
  } catch (const std::exception& error) {
    return {{}, error.what()};
  }
}

}  // namespace

Verdict check(const Json& document, unsigned threads) {
  return verdict_of([&] {
    const Resources resources(size_of(document), threads);
    Verdict verdict = verdict_of([&] {
      return Verdict{proved_statements(document), std::nullopt};
    });
    if (verdict.rejection && resources.steps_left < 0)
      verdict.shortage = Verdict::Shortage::arithmetic;
    return verdict;
  });
}

Verdict check_file(const std::string& path, unsigned threads) {
  return verdict_of([&] { return check(read_document(path), threads); });
}

}  // namespace hullproof_check
