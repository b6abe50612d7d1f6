#include "hullproof/model/points.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

auto name_order(const std::string& name) {
  const bool whole = !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
  return std::tuple(!whole, whole ? name.size() : 0, std::string_view(name));
}

Points from_text_labels(const std::vector<Vector>& rows, const std::vector<std::string>& texts) {
  std::map<std::string_view, std::uint32_t> known;
  std::vector<std::string> names;
  std::vector<std::uint32_t> labels;
  for (const std::string& text : texts) {
    const auto [entry, is_new] = known.emplace(text, names.size());
    if (is_new) names.push_back(text);
    labels.push_back(entry->second);
  }
  return {Coordinates(rows), std::move(labels), names};
}

}  // namespace

Points::Points(Coordinates coordinates, std::vector<std::uint32_t> labels,
               const std::vector<std::string>& names, std::vector<std::uint32_t> lines)
    : coordinates_(std::move(coordinates)), labels_(std::move(labels)), lines_(std::move(lines)) {
  if (labels_.size() != size()) {
    throw InputError(fmt::format("there are {} points but {} labels", size(), labels_.size()));
  }
  if (labels_.empty()) throw InputError("there are no points");
  std::vector<Rows> members(names.size());
  for (std::uint32_t row = 0; row < size(); ++row) members.at(labels_[row]).push_back(row);
  std::vector<std::size_t> used;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (!members[k].empty()) used.push_back(k);
  }
  std::ranges::sort(used, {}, [&](std::size_t k) { return name_order(names[k]); });
  for (const std::size_t k : used) {
    for (const std::uint32_t row : members[k]) labels_[row] = names_.size();
    names_.push_back(names[k]);
    members_.push_back(std::move(members[k]));
  }
}

Points::Points(const std::vector<Vector>& rows, const std::vector<std::string>& labels)
    : Points(from_text_labels(rows, labels)) {}

std::string Heading::name_of(std::size_t coordinate) const {
  if (variables.empty()) return fmt::format("x{}", coordinate + first_index);
  const Feature& variable = variables[coordinate];
  return variable.level ? variable.name + '=' + *variable.level : variable.name;
}

void Points::set_heading(Heading heading) {
  if (!heading.variables.empty() && heading.variables.size() != dimensions()) {
    throw InputError(fmt::format("there are {} names for {} coordinates", heading.variables.size(),
                                 dimensions()));
  }
  heading_ = std::move(heading);
}

std::size_t Points::class_index(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  if (found != names_.end()) return found - names_.begin();
  const std::size_t shown = std::min<std::size_t>(classes(), 30);
  throw InputError(fmt::format("there is no class '{}'; the classes are {}{}", name,
                               fmt::join(names_.begin(), names_.begin() + shown, ", "),
                               shown < classes() ? ", ..." : ""));
}

Rows Points::rows_outside(std::size_t label) const {
  Rows rows;
  for (std::uint32_t row = 0; row < size(); ++row) {
    if (labels_[row] != label) rows.push_back(row);
  }
  return rows;
}

Points Points::only(const std::vector<std::string>& names) const {
  std::vector<bool> kept(classes());
  for (const std::string& name : names) kept[class_index(name)] = true;
  Rows rows;
  std::vector<std::uint32_t> labels;
  std::vector<std::uint32_t> lines;
  for (std::uint32_t row = 0; row < size(); ++row) {
    if (!kept[labels_[row]]) continue;
    rows.push_back(row);
    labels.push_back(labels_[row]);
    lines.push_back(line(row));
  }
  Points result(coordinates_.select(rows), std::move(labels), names_, std::move(lines));
  result.omitted_ = omitted_;
  result.heading_ = heading_;
  for (std::size_t k = 0; k < classes(); ++k) {
    if (!kept[k]) result.omitted_.push_back(names_[k]);
  }
  return result;
}

Points Points::moved_to(Coordinates coordinates) const {
  Points result(std::move(coordinates), labels_, names_, lines_);
  result.omitted_ = omitted_;
  result.heading_.label = heading_.label;
  return result;
}

void Points::require_two_classes() const {
  if (classes() >= 2) return;
  throw InputError(
      fmt::format("every point has the label '{}', and two classes are needed", names_.front()));
}

}  // namespace hullproof
