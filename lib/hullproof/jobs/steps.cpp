#include "hullproof/jobs/steps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/networks/file_outputs.hpp"
#include "hullproof/io/networks/float_runs.hpp"
#include "hullproof/io/points/division.hpp"
#include "hullproof/jobs/whole_networks.hpp"
#include "hullproof/model/chain.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {

Steps::Steps(const Control& control) : control_(control) { enter(Stage::all_or_nothing); }

void Steps::enter(Stage stage) {
  stage_ = stage;
  if (control_.on_stage) control_.on_stage(stage);
}

void Steps::warn(const std::string& message) const {
  if (control_.warn) control_.warn(message);
}

ReadOptions Steps::reading(const DataSource& source) {
  ReadOptions options = source.reading;
  if (!options.warn) options.warn = control_.warn;
  if (options.as) record.as = precision_name(*options.as);
  record.divided_by = options.divide;
  options.note = [this](const std::string& notice) { notices.push_back(notice); };
  return options;
}

SharedNetwork Steps::network(const NetworkSource& source,
                             const std::function<SharedNetwork(SharedNetwork)>& adapt) {
  SharedNetwork stored = network_of(source, control_.warn);
  if (adapt) stored = adapt(std::move(stored));
  notices.insert(notices.end(), stored->notices.begin(), stored->notices.end());
  if (ends_in_curve(*stored)) record.before = name_of(stored->last_activation);
  if (stored->gives != FileOutput::scores)
    notices.push_back("the certificate's network ends at " + scores_phrase(*stored));
  if (stored->input_box) record.clipped = false;
  return stored;
}

SharedNetwork Steps::within(SharedNetwork stored, const std::optional<Box>& box) {
  const std::optional<Box>& kept = stored->input_box;
  if (!kept || (box && kept->contains(box->least) && kept->contains(box->most))) return stored;
  record.clipped.reset();
  return std::make_shared<const StoredGraph>(with_clipping(*stored));
}

SharedNetwork Steps::at(SharedNetwork stored, const Points& points) {
  if (!stored->input_box) return stored;
  return within(std::move(stored), region_around(points.coordinates(), 0).box);
}

SharedNetwork Steps::chain(const NetworkSource& source) {
  SharedNetwork stored = network(source);
  const auto* path = std::get_if<std::string>(&source);
  try {
    stored->network();
  } catch (const InputError& error) {
    throw InputError((path != nullptr ? printable(*path) + ": " : "") + error.what());
  }
  return stored;
}

Points Steps::points(const DataSource& source) {
  const auto* path = std::get_if<std::string>(&source.origin);
  Points points = path != nullptr ? read_points(*path, reading(source))
                                  : in_memory(source, reading(source)).points;
  if (points.classes() >= 2) return points;
  throw InputError(fmt::format("{}: every point has the label {}, and two classes are needed{}",
                               source.name(), in_quotes(points.class_names()[0]),
                               path != nullptr && !source.reading.successes
                                   ? "; " + option("label", "COLUMN") + " chooses another column"
                                   : ""));
}

Inputs Steps::inputs(const DataSource& source, const StoredGraph& stored) {
  const std::size_t width = stored.inputs();
  const auto* path = std::get_if<std::string>(&source.origin);
  Inputs inputs = path != nullptr ? read_inputs(*path, width, reading(source))
                                  : in_memory(source, reading(source));
  require_fitting_inputs(stored.graph(), inputs.points.coordinates());
  return inputs;
}

Inputs Steps::clipped(Inputs inputs, const StoredGraph& stored) {
  const Points& points = inputs.points;
  for (std::size_t row = 0; stored.input_box && row < points.size(); ++row) {
    if (stored.input_box->contains(points.coordinates().point(row))) continue;
    warn(notices.emplace_back(fmt::format(
        "the points are clipped to the network's input ranges, first the one on line {}",
        points.line(row))));
    record.clipped = true;
    return {points.moved_to(stored.input_box->clip(points.coordinates())), inputs.labelled};
  }
  return inputs;
}

ClassOutputs Steps::match(const StoredGraph& stored, const std::vector<std::string>& names,
                          const Points& points, const std::string& source) try {
  return outputs_of_classes(points.class_names(), names.empty() ? stored.class_names : names,
                            stored.outputs());
} catch (const InputError& error) {
  throw InputError(source + ": " + error.what());
}

std::optional<ClassOutputs> Steps::match_if_possible(const StoredGraph& stored,
                                                     const std::vector<std::string>& names,
                                                     const Inputs& inputs,
                                                     const std::string& source) try {
  if (!names.empty()) require_labels(inputs, source);
  if (names.empty() && (!inputs.labelled || stored.outputs() < 2)) return std::nullopt;
  return match(stored, names, inputs.points, source);
} catch (const InputError& error) {
  if (!names.empty()) throw;
  notices.push_back(fmt::format("no points are counted as right or wrong: {}", error.what()));
  return std::nullopt;
}

Rational Steps::note_drift(Certificate& certificate, const Graph& graph, const Rational& size) {
  // Enclosures hold for all weights within the doubts.
  if (!graph.has_doubts() || graph.is_enclosed()) return 0;
  Rational drift = add_drift(certificate, graph, size);
  notices.push_back(fmt::format(
      "some weights are irrational: figures are worked out with rounded ones, which move no value "
      "by more than {}, and verdicts allow for that",
      bound_text(Towards::above, drift)));
  return drift;
}

ChosenClasses Steps::choose(Points points, const std::vector<std::string>& names, bool keep_all) {
  const Counts counts(points);
  std::vector<std::string> own = classes_named(points, names);
  if (!names.empty() && !keep_all) {
    points = points.only(own);
    if (points.classes() < 2)
      throw InputError("name two different classes or more, as in " + option("classes", "A,B"));
    if (!points.omitted().empty()) notices.push_back(omission_notice(points.omitted()));
  }
  return {counts, std::move(points), std::move(own)};
}

Budget Steps::search(double seconds_to_finish) {
  enter(Stage::searching);
  // The checker in Lean comes after the other, and is slower.
  if (control_.lean) seconds_to_finish *= 10;
  const Budget& whole = control_.budget;
  if (!whole.deadline) return whole;
  const double left = whole.seconds_left();
  return left > 0 ? whole.share(std::max(0.5, 1 - seconds_to_finish / left)) : whole;
}

Certified Steps::certified(Certificate certificate, std::vector<Expectation> expectations,
                           const std::optional<LeanProperty>& property) {
  certificate.set_reading(record);
  const auto covers_runs = [](const nlohmann::json& claim) {
    return claim.contains("precision") && !claim.contains("input") && !claim.contains("inputs");
  };
  if (std::ranges::any_of(certificate.document().at("claims"), covers_runs))
    notices.emplace_back(runs_left_out);
  Certified result{std::move(certificate), {}, std::move(notices), std::move(expectations)};
  if (!result.certificate.has_claims()) return result;
  if (stage_ == Stage::all_or_nothing) {
    control_.budget.poll();
    control_.budget.progress("checking the certificate");
  } else {
    enter(Stage::checking);
  }
  result.statements = result.certificate.check_and_lengthen();
  if (auto proved = proved_in_lean(result.certificate, {property}))
    result.statements = std::move(*proved);
  result.checker = control_.checker();
  return result;
}

std::optional<std::vector<std::string>> Steps::proved_in_lean(const Certificate& certificate,
                                                              const LeanRequest& request) const {
  if (!control_.lean) return std::nullopt;
  return control_.lean->check(certificate, request, [&] {
    if (stage_ != Stage::checking) control_.budget.poll();
    // A caller that wants no result any more throws from here.
    if (stage_ == Stage::checking && control_.on_stage) control_.on_stage(stage_);
  });
}

Inputs in_memory(const DataSource& source, ReadOptions options) {
  const Inputs& given = std::get<Inputs>(source.origin);
  if (!options.divide) return given;
  options.as.reset();
  Points points = given.points.moved_to(divided(given.points.coordinates(), options));
  points.set_heading(given.points.heading());
  return {std::move(points), given.labelled};
}

void require_labels(const Inputs& inputs, const std::string& name) {
  if (inputs.labelled) return;
  throw InputError(name + ": has no labels; add a column of them, or give " +
                   option("labels", "FILE"));
}

bool is_one_largest(const IntegerVector& values, std::size_t own) {
  return std::ranges::count_if(values, [&](const Integer& v) { return v >= values[own]; }) == 1;
}

Certificate certificate_about(const StoredGraph& stored, const Points& points) {
  Certificate certificate(points);
  certificate.set_function(stored.folded().graph);
  return certificate;
}

Certificate certificate_about_runs(const StoredGraph& stored, const Points& points) {
  Certificate certificate(points);
  const Graph& graph = stored.graph();
  runs_as_chain(graph) && graph == stored.folded().graph ? certificate.set_function(graph)
                                                         : certificate.set_graph(graph);
  return certificate;
}

double seconds_to_finish(const Points& points, double hyperplanes) {
  // Measured on two cores of 2.6 GHz: a number's text, a hyperplane's value at a point, and each
  // product within that.
  const Coordinates::Pattern* pattern = points.coordinates().pattern();
  // A stored number comes with its column.
  const double n =
      pattern != nullptr ? 2.0 * pattern->columns.size() / points.size() : points.dimensions();
  return points.size() * (5e-8 * n + hyperplanes * (8e-8 + 2.5e-10 * n));
}

double seconds_to_evaluate(const Points& points, std::size_t products) {
  // Numbers grow past a machine word within a few layers.
  return seconds_to_finish(points, 0) + 2e-9 * points.size() * products;
}

double seconds_to_finish_parts(const Points& points, bool with_cascade) {
  // Real data splits into a few parts a class. A point meets the hyperplanes of its own part, and
  // in a cascade those of every pair of parts.
  const double parts = 3.0 * points.classes();
  return seconds_to_finish(points, with_cascade ? parts * parts / 2 : parts);
}

double seconds_to_finish_orthogonal(const Points& points) {
  // A completed layer has about three units an input, whose Gram matrix the checker forms.
  const double n = points.dimensions();
  return seconds_to_finish(points, 3 * n) + 3e-9 * n * n * n;
}

std::string omission_notice(const std::vector<std::string>& classes) {
  std::vector<std::string> names(classes.size());
  std::ranges::transform(classes, names.begin(), in_quotes);
  return fmt::format("the class{} {} {} left out", classes.size() == 1 ? "" : "es",
                     fmt::join(names, ", "), is_or_are(classes.size()));
}

std::vector<std::string> classes_named(const Points& points, std::vector<std::string> names) {
  const std::vector<std::string>& known = points.class_names();
  for (std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    const auto same = std::ranges::find(known, composed(name), composed);
    if (same == known.end()) {
      std::vector<std::string> listed = printable(known);
      const bool many = listed.size() > 30;
      if (many) listed.resize(30);
      throw InputError(fmt::format("there is no class '{}'; the classes are {}{}", inert(name),
                                   fmt::join(listed, ", "), many ? ", ..." : ""));
    }
    name = *same;
  }
  return names;
}

Expectation completion(const std::string& job, bool complete) {
  return {job, complete ? Outcome::met : Outcome::undecided, complete ? "" : stopped_early};
}

Expectation completion_of_pairs(const std::string& job, bool complete, bool is_enclosed,
                                const Budget& budget) {
  Expectation whole = completion(job, complete);
  if (!complete && is_enclosed && !budget.exhausted())
    whole.detail =
        "some classes seem to overlap after a curve, and a proof of that needs exact values";
  return whole;
}

bool has_exact_margin(const Finding& finding) {
  return !finding.separable() || (finding.margin && finding.margin->lower == finding.margin->upper);
}

bool all_decided(const std::vector<Finding>& findings) {
  return std::ranges::all_of(findings, [](const Finding& finding) {
    return finding.separable() || finding.overlapping();
  });
}

}  // namespace hullproof
