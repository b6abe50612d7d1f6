#include <hullproof_check/check.hpp>
#include <new>
#include <nlohmann/json.hpp>

#include "claims.hpp"
#include "resources.hpp"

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
      points.omitted.empty() ? "" : words(" (other classes left out: ", points.omitted.size(), ")"),
      ".");
}

std::string describe_network(const std::vector<Layer>& layers) {
  std::string text = words("Given: a network of widths ", layers[0].inputs());
  for (const Layer& layer : layers) text += words(" -> ", layer.outputs());
  return text + ".";
}

std::string check_claim(Facts& facts, const Json& claim, std::size_t index) {
  static const std::map<std::string, std::string (*)(Facts&, const Json&)> kinds = {
      {"separation", check_separation},
      {"overlap", check_overlap},
      {"margin", check_margin},
      {"decomposition", check_decomposition},
      {"lower_bound", check_lower_bound},
      {"classification", check_classification},
      {"values", check_values},
      {"ratio", check_ratio},
      {"distortion", check_distortion},
      {"ray", check_ray},
      {"radius", check_radius},
      {"theorem", check_theorem},
      {"gram", check_gram},
      {"spectrum", check_spectrum},
      {"distance", check_distance},
      {"lipschitz", check_lipschitz}};
  require(claim.contains("kind") && claim["kind"].is_string(), "claim ", index, " has no kind");
  const auto& kind = claim["kind"].get_ref<const std::string&>();
  if (!kinds.contains(kind)) reject("claim ", index, " has the unknown kind ", quote(kind));
  return within(words("claim ", index, " (", kind, ")"),
                [&] { return kinds.at(kind)(facts, claim); });
}

std::vector<std::string> proved_statements(const Json& document, unsigned threads) {
  const Resources of_this_check(size_of(document), threads);
  require(document.contains("format") && document["format"] == "hullproof-certificate",
          "this is not a hullproof certificate");
  require(document.contains("version") && document["version"].is_number_integer() &&
              document["version"] == 1,
          "the certificate is not of version 1, the only one that this checker knows");
  const Object fields(document, {"format", "version", "points", "network", "claims"});
  const Json& claims = fields.at("claims");
  require(claims.is_array() && !claims.empty(), "there are no claims");

  Facts facts;
  std::vector<std::string> statements;
  if (fields.has("points")) {
    facts.given_points = within("points", [&] { return read_points(fields.at("points")); });
    statements.push_back(describe_points(facts.points()));
  }
  if (fields.has("network")) {
    facts.given_layers = within("network", [&] { return read_network(fields.at("network")); });
    statements.push_back(describe_network(facts.given_layers));
    require(
        !facts.given_points || facts.layers()[0].inputs() == facts.points().coordinates.columns(),
        "the network's inputs are not the points' dimensions");
  }
  for (std::size_t k = 0; k < claims.size(); ++k) {
    statements.push_back(check_claim(facts, claims[k], k));
  }
  return statements;
}

template <class Prove>
Verdict verdict_of(const Prove& prove) {
  try {
    return {prove(), std::nullopt};
  } catch (const std::bad_alloc&) {
    return {{}, "the certificate needs more memory than there is"};
  } catch (const std::exception& error) {
    return {{}, error.what()};
  }
}

}  // namespace

Verdict check(const Json& document, unsigned threads) {
  return verdict_of([&] { return proved_statements(document, threads); });
}

Verdict check_file(const std::string& path, unsigned threads) {
  return verdict_of([&] { return proved_statements(read_document(path), threads); });
}

}  // namespace hullproof_check
