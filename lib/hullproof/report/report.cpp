#include "hullproof/report/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hullproof/exact/wording.hpp"
#include "hullproof/report/claims_on_regions.hpp"
#include "hullproof/report/html_table.hpp"
#include "hullproof/report/markup.hpp"
#include "hullproof/report/pairs.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/topics.hpp"
#include "hullproof/report/typed_names.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// From the claims that are a command's answer to those that only support one.
void add_answer(const Contents& contents, PagePlan& plan) {
  for (const auto tell :
       {tell_logistic,        tell_property,        tell_extremes,        tell_slopes,
        tell_classification,  tell_robustness,      tell_rounding,        tell_lipschitz,
        tell_radii,           tell_values,          tell_shared_points,   tell_pairs_by_layer,
        tell_local_distances, tell_distortion,      tell_parts,           tell_pairs,
        tell_other_sets,      tell_class_distances, tell_input_distances, tell_orthogonality})
    tell(contents, plan);
  if (plan.answer.empty())
    plan.answer.push_back(
        {"The certificate bounds the weights of some layers, as its statements say."});
}

std::vector<std::string> given_of(const Contents& contents,
                                  const std::vector<std::string>& statements,
                                  const std::vector<std::string>& ties) {
  std::vector<std::string> subjects;
  std::vector<std::string> omitted;
  if (contents.points) {
    const std::size_t classes = contents.names.size();
    const bool is_unlabelled = classes == 1 && contents.names[0].empty();
    subjects.push_back(fmt::format(
        "{}{} in {}", counted(contents.all_rows.size(), "point"),
        is_unlabelled ? "" : fmt::format(" of {} class{}", classes, classes == 1 ? "" : "es"),
        counted(contents.points->dimensions(), "dimension")));
    for (const std::string& name : contents.document.at("points").value("omitted", omitted))
      omitted.push_back("“" + isolated(name) + "”");
  }
  if (contents.has_function()) {
    subjects.push_back(fmt::format("a network with {} and {}", counted(contents.inputs(), "input"),
                                   counted(contents.outputs(), "output")));
  }
  std::vector<std::string> given = {
      fmt::format("The certificate holds {}.", fmt::join(subjects, ", and "))};
  if (!omitted.empty())
    given[0] += " Classes of the file that are left out, and whose rows are not counted: " +
                list_phrase(omitted) + ".";
  // The checker words the points, the network and the reading, and then each claim.
  if (contents.document.contains("reading")) given.push_back(statements.at(subjects.size()));
  for (const std::string& tie : ties) given.push_back(tie.ends_with('.') ? tie : tie + '.');
  if (ties.empty() && !contents.points &&
      (contents.has("region") || contents.has("counterexample"))) {
    given.emplace_back(
        "A certificate names no file. With --network and --property, “hullproof report” tests that "
        "it is about your files, and names them here.");
  }
  return given;
}

/// The names of the figures that best show what add_answer puts first.
std::vector<std::string> telling_figures(const Contents& contents) {
  const bool flat = contents.points && contents.points->dimensions() <= 2;
  if (contents.has("classification")) {
    if (flat) return {"regions", "hulls"};
    return {"read-out-0", "separator-0", "hulls"};
  }
  std::vector<std::string> names = {
      "direction", "robustness",       "rounding",   "stretch-by-layer",
      "radii",     "counterexample-0", "split-tree", "separability-by-layer"};
  if (contents.has("distortion")) names.emplace_back("distances");
  if (contents.has("ray") || (contents.has("values") && flat && contents.inputs() == 2))
    names.emplace_back("regions");
  if (contents.names.size() == 2 && parts_shown(contents).size() == 2)
    names.emplace_back("separator-0");
  return names;
}

void add_point_sections(const Contents& contents, const Budget& budget, PagePlan& plan) {
  plan.sections.push_back({"Pairs of classes", pair_table(contents)});
  if (!contents.can_draw_points()) {
    plan.sections.push_back(
        {"The points", html_note("The sparse points have too many dimensions to draw.")});
    return;
  }
  PageSection section{"The points", "", {hull_figure(contents)}};
  budget.poll();
  for (Figure& figure : separator_figures(contents)) section.figures.push_back(std::move(figure));
  plan.sections.push_back(std::move(section));
}

void add_network_sections(const Contents& contents, const Rows& slice, const Budget& budget,
                          PagePlan& plan) {
  PageSection section{"The network", network_table(contents)};
  if (contents.graph && contents.graph->is_enclosed()) {
    section.html +=
        html_note("Linear regions are not drawn for a network with curves, jumps or products.");
  } else if (std::optional<Figure> regions = region_figure(contents, slice, budget)) {
    section.figures.push_back(std::move(*regions));
  } else {
    section.html +=
        html_note("The linear regions are not drawn: there are too many, or only one is in view.");
  }
  if (contents.points) {
    for (Figure& figure : layer_figures(contents, budget))
      section.figures.push_back(std::move(figure));
  }
  plan.sections.push_back(std::move(section));
  budget.poll();
  if (!contents.points) return;
  if (const std::optional<Figure> distances = distance_figure(contents))
    plan.sections.push_back({"Distances", "", {*distances}});
}

bool has_telling_figure(const PagePlan& plan) {
  return std::ranges::any_of(plan.sections, [&](const PageSection& section) {
    return std::ranges::any_of(section.figures, [&](const Figure& figure) {
      return std::ranges::count(plan.telling, figure.name) > 0;
    });
  });
}

/// Unless it is to be `whole`, the page ends with the first section that has a telling figure.
Report page_of(const Certificate& certificate, const std::vector<std::string>& statements,
               const ReportOptions& options, const Budget& budget, bool whole = true) {
  Contents contents(certificate, options);
  if (!options.slice.empty() && !contents.has_function())
    throw InputError("a slice needs a network, and the certificate holds none");
  if (!options.slice.empty() && contents.graph && contents.graph->is_enclosed())
    throw InputError("a slice shows linear regions, and the network has curves, jumps or products");
  // A regression's "overlap" is not that of two hulls, so its page decides no pairs.
  if (contents.points && !contents.has("logistic")) add_open_pairs(contents, budget);
  PagePlan plan{{},
                given_of(contents, statements, options.ties),
                {},
                telling_figures(contents),
                contents.names};
  std::ranges::copy(contents.coordinate_names, std::back_inserter(plan.names));
  plan.names.push_back(contents.label_name);
  add_answer(contents, plan);
  plan.sections.push_back(counterexample_section(contents, options.image));
  plan.sections.push_back({"How the proof splits its inputs", "", split_figures(contents)});
  if (contents.points) plan.sections.push_back({"Layer by layer", "", depth_figures(contents)});
  const auto goes_on = [&] { return whole || !has_telling_figure(plan); };
  if (contents.points && goes_on()) add_point_sections(contents, budget, plan);
  if (contents.has_function() && goes_on())
    add_network_sections(contents, options.slice, budget, plan);
  const bool in_lean = options.check_in_lean != nullptr;
  const std::vector<std::string> lines = in_lean ? options.check_in_lean(certificate) : statements;
  const auto is_of_claim = [](const std::string& line) {
    return !line.starts_with("Given: ") && !line.starts_with("Not checked");
  };
  return set_page(
      std::move(plan), options.title, with_typed_names(lines, contents.document),
      in_lean ? std::ranges::count_if(lines, is_of_claim) : contents.document.at("claims").size(),
      in_lean ? Checker::lean : Checker::cpp);
}

}  // namespace

Report report(const Certificate& certificate, const std::vector<std::string>& statements,
              const ReportOptions& options, const Budget& budget) {
  return page_of(certificate, statements, options, budget);
}

std::optional<Figure> first_figure(const Certificate& certificate,
                                   const std::vector<std::string>& statements,
                                   const Budget& budget) {
  const std::vector<Figure> figures = page_of(certificate, statements, {}, budget, false).figures;
  return figures.empty() ? std::nullopt : std::optional(figures[0]);
}

}  // namespace hullproof
