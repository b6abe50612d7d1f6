#include "evidence_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/model/sparse_points.hpp"

namespace hullproof::cli {
namespace {

constexpr std::size_t longest_shown = 60;

/// Weights are integers over their sum: lowest terms for each would cost more than the search.
nlohmann::json combination_fields(const Points& points, const Combination& combination) {
  nlohmann::json weights;
  for (const Integer& weight : combination.weights.numerators) weights.push_back(weight.get_str());
  return {{"lines", lines_of(points, combination.rows)},
          {"weights", weights},
          {"total", combination.weights.denominator.get_str()}};
}

/// The point itself where it is short, and else the lines that it combines.
std::string point_text(const Points& points, const Combination& combination) {
  if (points.dimensions() <= 8) {
    std::vector<std::string> entries;
    for (const Rational& entry : point_of(points.coordinates(), combination)) {
      entries.push_back(to_string(entry));
    }
    std::string text = fmt::format("({})", fmt::join(entries, ", "));
    if (text.size() <= longest_shown) return text;
  }
  return (combination.rows.size() == 1 ? "" : "a mix of ") + lines_text(points, combination.rows);
}

/// In quotes if it could be read as a part of the inequality, and an indicator in brackets.
std::string coordinate_name(const Heading& heading, std::size_t coordinate) {
  if (heading.variables.empty()) return heading.name_of(coordinate);
  const Feature& variable = heading.variables[coordinate];
  const std::string& name = variable.name;
  const bool plain = !is_numeral(name) && name.find_first_of(" +-<>=[]") == std::string::npos;
  const std::string text = plain ? printable(name) : in_quotes(name);
  return variable.level ? fmt::format("[{} = {}]", text, printable(*variable.level)) : text;
}

nlohmann::json hyperplane_fields(const Hyperplane& hyperplane) {
  nlohmann::json fields = {{"weights", nlohmann::json::array()},
                           {"bias", hyperplane.bias.get_str()}};
  nlohmann::json& weights = fields["weights"];
  for (const Integer& weight : hyperplane.weights) weights.push_back(weight.get_str());
  return fields;
}

/// With a weight for each dimension, unless the points themselves are too large to write out.
nlohmann::json placed_fields(const Points& points, const Hyperplane& hyperplane,
                             const std::optional<Rows>& columns) {
  nlohmann::json fields = hyperplane_fields(hyperplane);
  if (!columns) return fields;
  if (!fits_in_full(points.coordinates())) {
    fields["columns"] = *columns;
    return fields;
  }
  nlohmann::json::array_t all(points.dimensions(), "0");
  for (std::size_t k = 0; k < columns->size(); ++k) all[(*columns)[k]] = fields["weights"][k];
  fields["weights"] = std::move(all);
  return fields;
}

}  // namespace

std::string lines_text(const Points& points, const Rows& rows) {
  if (rows.size() > 8) return counted(rows.size(), "point");
  std::vector<std::size_t> lines = lines_of(points, rows);
  std::ranges::sort(lines);
  return fmt::format("line{} {}", rows.size() == 1 ? "" : "s", fmt::join(lines, ", "));
}

nlohmann::json lines_of(const Points& points, const Rows& rows) {
  nlohmann::json lines = nlohmann::json::array();
  for (const std::uint32_t row : rows) lines.push_back(points.line(row));
  return lines;
}

nlohmann::json exact_list(const Vector& values) {
  nlohmann::json entries = nlohmann::json::array();
  for (const Rational& value : values) entries.push_back(decimal_or_fraction(value));
  return entries;
}

std::string exact_text(const Vector& values, const char* separator) {
  return fmt::format("{}",
                     fmt::join(exact_list(values).get<std::vector<std::string>>(), separator));
}

std::string values_text(const Vector& values, std::size_t most) {
  std::vector<std::string> words;
  for (std::size_t k = 0; k < std::min(values.size(), most); ++k) {
    const std::string exact = decimal_or_fraction(values[k]);
    words.push_back(exact.size() <= 16 ? exact : "~" + approximate(values[k]));
  }
  if (values.size() > most) words.push_back(fmt::format("and {} more", values.size() - most));
  return fmt::to_string(fmt::join(words, ", "));
}

std::string hyperplane_text(const Hyperplane& hyperplane, const Heading& heading,
                            const std::optional<Rows>& columns) {
  Rows used;
  std::size_t bits = 0;
  for (std::uint32_t j = 0; j < hyperplane.weights.size(); ++j) {
    bits = std::max(bits, bit_length(hyperplane.weights[j]));
    if (hyperplane.weights[j] != 0) used.push_back(j);
  }
  if (used.empty()) return hyperplane.bias > 0 ? "always the first" : "always the second";
  std::string text;
  // Long names do not count towards the length, so that a header hides no inequality.
  std::size_t in_names = 0;
  const auto add_name = [&](std::size_t j) {
    const std::string name = coordinate_name(heading, columns ? (*columns)[j] : j);
    in_names += name.size() - std::min<std::size_t>(name.size(), 2);
    text += name;
  };
  if (used.size() == 1) {
    const Integer& weight = hyperplane.weights[used[0]];
    add_name(used[0]);
    text += (weight > 0 ? " > " : " < ") + decimal_or_fraction(fraction(-hyperplane.bias, weight));
  } else {
    for (const std::uint32_t j : used) {
      const Integer& weight = hyperplane.weights[j];
      if (text.size() > longest_shown + in_names) break;
      text += text.empty() ? (weight < 0 ? "-" : "") : (weight < 0 ? " - " : " + ");
      if (abs(weight) != 1) text += Integer(abs(weight)).get_str() + ' ';
      add_name(j);
    }
    text += " > " + Integer(-hyperplane.bias).get_str();
  }
  if (text.size() <= longest_shown + in_names) return text;
  return fmt::format("a hyperplane with {}-bit weights", bits);
}

std::string errors_text(const Points& points, const Question& question, const ErrorBounds& bounds) {
  const std::size_t count = question.second ? points.rows_of(question.first).size() +
                                                  points.rows_of(*question.second).size()
                                            : points.size();
  return fmt::format("the best hyperplane gets {} of {} points wrong; {} {} for {}",
                     errors_range(bounds), count, lines_text(points, bounds.wrong),
                     bounds.wrong.size() == 1 ? "is wrong" : "are wrong",
                     hyperplane_text(bounds.hyperplane, points.heading(), bounds.columns));
}

std::string errors_range(const ErrorBounds& bounds) {
  return bounds.lower() == bounds.upper() ? std::to_string(bounds.upper())
                                          : fmt::format("{} to {}", bounds.lower(), bounds.upper());
}

void add_errors_fields(const Points& points, const Finding& finding,
                       const std::optional<ErrorBounds>& bounds, nlohmann::json& fields) {
  if (finding.separable()) fields["errors"] = {{"lower", 0}, {"upper", 0}};
  if (!bounds) return;
  fields["errors"] = {{"lower", bounds->lower()},
                      {"upper", bounds->upper()},
                      {"hyperplane", placed_fields(points, bounds->hyperplane, bounds->columns)},
                      {"wrong", lines_of(points, bounds->wrong)}};
}

std::string overlap_text(const Points& points, const Overlap& overlap) {
  const std::string first = lines_text(points, overlap.first.rows);
  const std::string second = lines_text(points, overlap.second.rows);
  if (overlap.first.rows.size() + overlap.second.rows.size() == 2) {
    return fmt::format("{} and {} hold the same point", first, second);
  }
  if (overlap.first.rows.size() == 1)
    return fmt::format("{} lies in the hull of {}", first, second);
  if (overlap.second.rows.size() == 1)
    return fmt::format("{} lies in the hull of {}", second, first);
  return fmt::format("the hull of {} meets that of {}", first, second);
}

nlohmann::json overlap_fields(const Points& points, const Overlap& overlap) {
  return {{"first", combination_fields(points, overlap.first)},
          {"second", combination_fields(points, overlap.second)}};
}

std::string margin_text(const Points& points, const Margin& margin) {
  if (margin.lower != margin.upper) {
    return fmt::format("squared distance between {} and {}",
                       bound_words(Towards::below, margin.lower),
                       bound_words(Towards::above, margin.upper));
  }
  return fmt::format("squared distance {}, from {} to {}", describe(margin.lower),
                     point_text(points, margin.first), point_text(points, margin.second));
}

std::string finding_text(const Points& points, const Finding& finding,
                         const std::optional<Rows>& columns) {
  const std::string verdict = finding.verdict();
  if (const auto* hyperplane = std::get_if<Hyperplane>(&finding.separation)) {
    return verdict + " by " + hyperplane_text(*hyperplane, points.heading(), columns);
  }
  const auto* overlap = std::get_if<Overlap>(&finding.separation);
  return overlap != nullptr ? verdict + "; " + overlap_text(points, *overlap) : verdict;
}

nlohmann::json finding_fields(const Points& points, const Finding& finding,
                              const std::optional<Rows>& columns) {
  const auto& [first, second] = finding.question;
  const std::vector<std::string>& names = points.class_names();
  nlohmann::json fields = {{"first", names[first]},
                           {"second", second ? nlohmann::json(names[*second]) : nullptr},
                           {"verdict", finding.verdict()}};
  if (const auto* hyperplane = std::get_if<Hyperplane>(&finding.separation)) {
    fields["hyperplane"] = placed_fields(points, *hyperplane, columns);
  } else if (const auto* overlap = std::get_if<Overlap>(&finding.separation)) {
    fields["common_point"] = overlap_fields(points, *overlap);
  }
  if (const std::optional<Margin>& margin = finding.margin) {
    fields["margin_squared"] = {{"lower", to_string(margin->lower)},
                                {"upper", to_string(margin->upper)}};
    fields["nearest_points"] = overlap_fields(points, {margin->first, margin->second});
  }
  return fields;
}

}  // namespace hullproof::cli
