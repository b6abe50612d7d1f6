// The table of class pairs. Where a certificate leaves pairs open and the data is small, the report
// settles them itself, and has the checker verify that too.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/report/contents.hpp"
#include "hullproof/report/markup.hpp"

namespace hullproof {
namespace {

struct PairEntry {
  bool separable = false;
  /// Of the squared distance.
  std::optional<std::pair<Rational, Rational>> bounds = {};
  bool added = false;

  std::string margin() const {
    if (!bounds) return "";
    const auto& [lower, upper] = *bounds;
    const auto root = [](Towards side, const Rational& square) {
      return approximate(
          decimal_towards(side, root_towards(side, std::max<Rational>(square, 0), 3), 3));
    };
    return root(Towards::below, lower) +
           (lower == upper ? "" : " to " + root(Towards::above, upper));
  }
  std::string exact_square() const {
    if (!bounds) return "";
    const auto& [lower, upper] = *bounds;
    if (lower != upper)
      return bound_words(Towards::below, lower) + " to " + bound_words(Towards::above, upper);
    return to_string(lower).size() <= 20 ? describe(lower) : "about " + approximate(lower);
  }
  const char* verdict() const { return separable ? "separable" : "overlapping"; }
};

/// A depth and two sets of classes, the shorter or lower one first.
using PairKey = std::tuple<std::size_t, Rows, Rows>;
using PairEntries = std::map<PairKey, PairEntry>;

PairKey pair_key(std::size_t depth, Rows first, Rows second) {
  if (std::pair(second.size(), second) < std::pair(first.size(), first)) std::swap(first, second);
  return {depth, first, second};
}

PairEntries claimed_pairs(const Contents& contents) {
  PairEntries entries;
  for (const char* kind : {"overlap", "separation", "margin"}) {
    for (const nlohmann::json* claim : contents.claims(kind)) {
      const nlohmann::json& first = claim->at("first");
      const nlohmann::json& second = claim->at("second");
      if (!first.contains("classes") || !second.contains("classes")) continue;
      PairEntry& entry =
          entries[pair_key(claim->value("depth", 0U), decode_list(text_at(first, "classes")),
                           decode_list(text_at(second, "classes")))];
      entry.separable = claim->at("kind") != "overlap";
      if (claim->contains("lower"))
        entry.bounds = {decode_number(text_at(*claim, "lower")),
                        decode_number(text_at(*claim, "upper"))};
    }
  }
  return entries;
}

void add_open_pairs(const Contents& contents, PairEntries& entries, const Budget& budget) {
  const Points& points = contents.points.value();
  if (points.dimensions() > 100 || points.classes() > 30 ||
      points.size() * points.dimensions() * points.classes() > 10'000'000)
    return;
  const auto key_of = [&](const Question& question) {
    const auto label = [&](std::uint32_t own) {
      return Rows{contents.labels[points.rows_of(own)[0]]};
    };
    return pair_key(0, label(question.first), label(question.second.value()));
  };
  std::vector<Question> open = every_pair(points);
  std::erase_if(open, [&](const Question& question) {
    const auto known = entries.find(key_of(question));
    return known != entries.end() && (!known->second.separable || known->second.bounds);
  });
  if (open.empty()) return;
  const std::vector<Finding> findings = separate_classes(points, open, true, budget);
  if (const Certificate extra = certify(points, findings); extra.has_claims()) extra.check();
  for (const Finding& finding : findings) {
    if (!finding.separable() && !finding.overlapping()) continue;
    PairEntry& entry =
        entries[key_of(finding.question)] = {finding.separable(), std::nullopt, true};
    if (finding.margin) entry.bounds = {finding.margin->lower, finding.margin->upper};
  }
}

std::string class_heading(const Contents& contents, const Rows& classes) {
  if (classes.size() > 1)
    return classes.size() + 1 == contents.names.size() ? "the rest"
                                                       : fmt::format("{} classes", classes.size());
  return fmt::format(R"(<i style="background:{}"></i><bdi>{}</bdi>)", class_colour(classes[0]),
                     escaped(shortened(contents.names[classes[0]], 60)));
}

std::string depth_name(const Contents& contents, std::size_t depth) {
  return depth == 0       ? "input"
         : contents.graph ? fmt::format("node {}", depth)
                          : fmt::format("after layer {}", depth - 1);
}

std::string pair_cell(const PairEntries::node_type& found) {
  if (!found) return "<td></td>";
  const PairEntry& entry = found.mapped();
  return fmt::format(R"(<td class="{}" title="{}">{}{}</td>)", entry.verdict(),
                     entry.bounds ? "squared: " + entry.exact_square() : "",
                     entry.bounds      ? entry.margin()
                     : entry.separable ? "apart"
                                       : "overlap",
                     entry.added ? "*" : "");
}

/// If pairs of single classes are decided at several depths, takes them out of `entries`.
std::string pairs_by_depth(const Contents& contents, PairEntries& entries) {
  std::set<std::size_t> depths;
  std::set<std::pair<Rows, Rows>> pairs;
  for (const auto& [key, entry] : entries) {
    const auto& [depth, first, second] = key;
    if (second.size() > 1) continue;
    if (!entry.added) depths.insert(depth);
    pairs.emplace(first, second);
  }
  if (depths.size() < 2) return "";
  depths.insert(0);
  std::string html = "<div class=\"scroll\"><table><tr><th>Class</th><th>Against</th>";
  for (const std::size_t depth : depths) html += "<th>" + depth_name(contents, depth) + "</th>";
  for (const auto& [first, second] : pairs) {
    html += fmt::format("</tr>\n<tr><td>{}</td><td>{}</td>", class_heading(contents, first),
                        class_heading(contents, second));
    for (const std::size_t depth : depths)
      html += pair_cell(entries.extract({depth, first, second}));
  }
  return html + "</tr></table></div>\n";
}

/// Takes the pairs of single classes out of `entries`.
std::string pair_matrix(const Contents& contents, PairEntries& entries) {
  const std::uint32_t classes = contents.names.size();
  std::string html = "<div class=\"scroll\"><table class=\"matrix\"><tr><th></th>";
  for (std::uint32_t i = 0; i + 1 < classes; ++i)
    html += "<th>" + class_heading(contents, {i}) + "</th>";
  for (std::uint32_t j = 1; j < classes; ++j) {
    html += "</tr>\n<tr><th>" + class_heading(contents, {j}) + "</th>";
    for (std::uint32_t i = 0; i < j; ++i) html += pair_cell(entries.extract(pair_key(0, {i}, {j})));
  }
  return html + "</tr></table></div>\n";
}

std::string pair_list(const Contents& contents, const PairEntries& entries) {
  if (entries.empty()) return "";
  std::string html =
      "<div class=\"scroll\"><table><tr><th>Class</th><th>Against</th><th>Where</th>"
      "<th>Hulls</th><th>Margin</th><th>Margin squared</th></tr>\n";
  for (const auto& [key, entry] : entries) {
    const auto& [depth, first, second] = key;
    html += fmt::format(
        "<tr><td>{0}</td><td>{1}</td><td>{2}</td><td "
        "class=\"{3}\">{3}{4}</td><td>{5}</td><td>{6}</td></tr>\n",
        class_heading(contents, first), class_heading(contents, second),
        depth_name(contents, depth), entry.verdict(), entry.added ? "*" : "", entry.margin(),
        entry.exact_square());
  }
  return html + "</table></div>\n";
}

}  // namespace

std::string pair_table(const Contents& contents, const Budget& budget) {
  if (contents.names.size() < 2) return "";
  PairEntries entries = claimed_pairs(contents);
  add_open_pairs(contents, entries, budget);
  if (entries.empty()) return "";
  const bool added =
      std::ranges::any_of(entries, [](const auto& entry) { return entry.second.added; });
  const auto single = [](const auto& entry) {
    return std::get<0>(entry.first) == 0 && std::get<2>(entry.first).size() == 1;
  };
  std::string html =
      "<p>The margin is the distance between two hulls: the width of the widest empty band between "
      "them.</p>\n";
  html += pairs_by_depth(contents, entries);
  if (std::ranges::count_if(entries, single) > 6 && contents.names.size() <= 100)
    html += pair_matrix(contents, entries);
  html += pair_list(contents, entries);
  if (added)
    html +=
        "<p class=\"note\">* Not in the certificate: found for this page, and verified by the same "
        "checker.</p>\n";
  return html;
}

}  // namespace hullproof
