#include <algorithm>

#include "evidence_text.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "region_options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

constexpr const char* injectivity_unknown = "not known to be injective, and no collision was found";

std::string pair_words(const Document& pair) {
  const std::string words =
      fmt::format("({}) and ({})", list_text(pair["first"]), list_text(pair["second"]));
  return words.size() <= 64 ? words : "two inputs in the certificate";
}

void describe_layer(std::size_t number, const Document& layer, Text& text) {
  text.line("layer {}: {}, {} -> {}", number, layer["activation"], layer["inputs"],
            layer["outputs"]);
  const Rational penalty = layer["penalty"].number();
  const char* verdict = layer["orthogonal"] ? "orthogonal"
                        : penalty == 0      ? "not bidirectional"
                                            : "not orthogonal";
  text.line("  {}: |W W^T - I|^2 = {}", verdict, describe(penalty));
  if (const Document rank = layer["projector_rank"])
    text.line("  W W^T is a projector of rank {}", rank);
  if (layer["singular_values"] && layer["distance_squared"]) {
    text.line("  singular values {}; |dz|^2/|dx|^2 {}", range_text(layer["singular_values"]),
              range_text(layer["distance_squared"]));
  }
  if (layer["collision"]) {
    text.line("  not injective{}: {} have one image", number == 1 ? "" : " on all real vectors",
              pair_words(layer["collision"]));
  } else {
    text.line("  {}", layer["injective"] ? "injective" : injectivity_unknown);
  }
}

void describe_chain(const Document& answer, Text& text) {
  const Document layers = answer["layers"];
  for (std::size_t k = 0; k < layers.size(); ++k) describe_layer(k + 1, layers[k], text);
  const std::size_t hidden = answer["hidden_layers"].count();
  if (answer["collision"] && !layers[0]["collision"]) {
    text.line("layers 1 to {}: not injective: {} have one image", hidden,
              pair_words(answer["collision"]));
  }
  const Document distance = answer["distance_squared"];
  if (distance && distance["lower"].number() > 0 && hidden > 1)
    text.line("layers 1 to {}: |dz|^2/|dx|^2 {}", hidden, range_text(distance));
}

void describe_maps(const Document& answer, Text& text) {
  std::vector<TextRow> rows = {{"node", "name", "from", "map", "norm <=", "|dz|/|dx| <="}};
  for (const Document map : answer["layers"]) {
    rows.push_back({map["node"].text(), printable(map["name"].text()), map["from"].text(),
                    map["shape"].text(),
                    bound_words(Towards::above, map["singular_values"]["upper"].number()),
                    map["stretch"] ? bound_words(Towards::above, map["stretch"].number()) : "-"});
  }
  if (rows.size() > 1) text.table(rows);
  if (answer["injective"]) {
    return text.line("injective: |dz|^2/|dx|^2 {} at node {}",
                     range_text(answer["distance_squared"]), answer["hidden_node"]);
  }
  if (!answer["collision"]) return text.add(injectivity_unknown);
  text.line("not injective: {} have one image at node {}", pair_words(answer["collision"]),
            answer["hidden_node"]);
}

void describe_radii(const Document& answer, Text& text) {
  Vector radii;
  for (const Document radius : answer["radii"]) radii.push_back(radius.number());
  const Document line = answer["lines"][std::ranges::min_element(radii) - radii.begin()];
  std::ranges::sort(radii);
  const auto words = [&](std::size_t k) { return bound_text(Towards::below, radii[k]); };
  text.line("radius in which the class stays: least {} (line {}), median {}, largest {}", words(0),
            line, words((radii.size() - 1) / 2), words(radii.size() - 1));
}

void describe_points(const Document& answer, Text& text) {
  text.counts(answer);
  describe_matching(answer, text);
  if (answer["radii"]) describe_radii(answer, text);
  if (!answer["has_classes"])
    text.line("a network with one output has no classes, so there are no radii");
  for (const Document pair : answer["separability"]) {
    std::string layer = "layer " + pair["last_layer"].text();
    if (const Document name = pair["last_name"]) layer += " (" + printable(name.text()) + ")";
    text.line("{} and {}: {} {}", text.name(pair["first"]), text.name(pair["second"]),
              pair["verdict"],
              pair["verdict"] == "overlapping"  ? "through " + layer
              : pair["last_layer"].count() == 0 ? "at the input"
                                                : "after " + layer);
  }
}

void describe_audit(const Document& answer, Text& text) {
  answer["is_chain"] ? describe_chain(answer, text) : describe_maps(answer, text);
  text.line("Lipschitz constant{}, in real arithmetic: {}",
            answer["of_scores"] ? " of " + answer["scores_phrase"].text() : "",
            answer["lipschitz_words"]);
  if (answer["includes_ending"])
    text.uncertified("that includes the last {}, by its known slopes", answer["ending"]);
  if (answer["points"]) describe_points(answer, text);
}

void describe_regions(const Document& answer, const LocalAuditJob& job, Text& text) {
  text.counts(answer);
  add_region_table(
      answer, {"Lipschitz constant", "|dz|^2/|dx|^2"},
      [](const Document& own) {
        return TextRow{own["lipschitz_words"].text(), open_range_text(own["distance_squared"])};
      },
      text);
  std::string layer = "layer " + answer["layer"].text();
  if (const std::string name = answer["layer_name"].text(); name != layer)
    layer += " (" + printable(name) + ")";
  text.line("within {}, in the {} norm, {}in real arithmetic:", regions_words(answer),
            job.measure == Norm::max ? "max" : "Euclidean", scores_prefix(answer, job.scores));
  text.line("  Lipschitz constant{}: {}", job.layer ? " up to " + layer : "",
            answer["lipschitz_words"]);
  if (const Document pair = answer["lipschitz"]["pair"])
    text.line("    the steepest pair found: {}", pair_words(pair));
  text.line("  after {}, |dz|^2/|dx|^2 is {}", layer, open_range_text(answer["distance_squared"]));
  if (const Document pair = answer["collision"])
    return text.line("    not injective: {} have one image", pair_words(pair));
  text.line("    {}", answer["injective"] ? "injective" : injectivity_unknown);
  if (const Document pair = answer["distance_squared"]["flattest"]) {
    text.line("    the flattest pair found has {}: {}",
              bound_text(Towards::above, pair["ratio_squared"].number()), pair_words(pair));
  }
}

struct AuditCommand {
  AuditJob job;
  LocalAuditJob local;
  RegionOptions region;
  std::optional<Norm> measure;
  std::vector<std::string> expect;
  std::optional<Rational> tolerance;
  Run run;

  void declare(Command& command) {
    declare_network(command, job.network);
    region.declare(command,
                   "Points, for certified radii and the layer that separates each pair of classes; "
                   "or with --eps, for the distances near each");
    command.choice("--measure", measure, {{"2", Norm::euclidean}, {"inf", Norm::max}},
                   "On a region: the norm of the distances (default: 2, or without points --norm)");
    command.option("--layer L", local.layer,
                   "On a region: up to this layer, by its number from 1 or its name");
    command.number("--gap G", local.gap,
                   "On a region: search until the bounds on the constant are within this share");
    command.number("--max-lipschitz L", job.max_lipschitz,
                   "Exit with 0 if L is proved to bound the constant, 1 if it is refuted, else 3");
    command.option("--expect orthogonal|injective", expect,
                   "The same for a property of every layer before the read-out");
    command.number("--tolerance T", tolerance,
                   "With --expect orthogonal, allow each layer |W W^T - I|^2 up to T");
    declare_scores(command, job.scores);
    declare_output_classes(command, job.output_classes);
    run.declare_junit(command);
    run.declare(command);
  }

  Exit on_regions() {
    if (job.expect_orthogonal || !job.output_classes.empty())
      throw InputError("--expect orthogonal and --output-classes do not go with a region");
    local.network = job.network;
    local.region = region.source();
    local.measure =
        measure.value_or(job.data ? Norm::euclidean : region.norm.value_or(Norm::euclidean));
    local.max_lipschitz = job.max_lipschitz;
    local.expect_injective = job.expect_injective;
    local.scores = job.scores;
    return run.conclude(local, [&](const Document& answer, Text& text) {
      describe_regions(answer, local, text);
      if (!job.max_lipschitz && expect.empty()) return describe_outcome(false, text);
      text.verdicts(text.expectations);
    });
  }

  Exit operator()() {
    job.data = region.data.source();
    for (const std::string& property : expect) {
      const std::string name = lower_case(property);
      if (name != "orthogonal" && name != "injective") {
        throw InputError("--expect: " + shown(property) + " is not orthogonal or injective");
      }
      (name == "orthogonal" ? job.expect_orthogonal : job.expect_injective) = true;
    }
    if (tolerance && !job.expect_orthogonal)
      throw InputError("--tolerance needs --expect orthogonal");
    if (region.is_given()) return on_regions();
    if (measure || region.norm || local.layer || local.gap)
      throw InputError(
          "--norm, --measure, --layer and --gap need a region: --box FILE, --range LOW,HIGH, or "
          "points with --eps E");
    job.tolerance = tolerance.value_or(0);
    return run.conclude(job, [&](const Document& answer, Text& text) {
      describe_audit(answer, text);
      if (job.max_lipschitz || !expect.empty()) text.verdicts(text.expectations);
    });
  }
};

const Registration audit_command("audit", "Bound what a network's layers do to distances",
                                 declare<AuditCommand>);

}  // namespace
}  // namespace hullproof::cli
