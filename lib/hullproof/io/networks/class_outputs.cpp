#include "hullproof/io/networks/class_outputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

using Indices = std::vector<std::size_t>;

std::string way_out() {
  return option("output-classes", "A,B,...") + " names the class of each output, in order";
}

/// Numbers come first, by value. In other labels each run of digits compares as a number.
auto natural_key(const std::string& label) {
  const std::optional<Rational> number = parse_number(label);
  std::vector<std::pair<std::string, Integer>> runs;
  for (std::size_t at = 0; !number && at < label.size();) {
    const std::size_t digits = std::min(label.find_first_of("0123456789", at), label.size());
    const std::size_t end = std::min(label.find_first_not_of("0123456789", digits), label.size());
    runs.emplace_back(
        label.substr(at, digits - at),
        digits == end ? Integer(-1) : Integer(label.substr(digits, end - digits), 10));
    at = end;
  }
  return std::tuple(!number, number.value_or(0), std::move(runs));
}

/// The place of each label. Labels with one key get one place.
Indices natural_places(const std::vector<std::string>& labels) {
  std::map<decltype(natural_key("")), std::size_t> places;
  for (const std::string& label : labels) places[natural_key(label)];
  std::size_t next = 0;
  for (auto& entry : places) entry.second = next++;
  Indices result(labels.size());
  std::ranges::transform(labels, result.begin(),
                         [&](const std::string& label) { return places[natural_key(label)]; });
  return result;
}

std::optional<std::size_t> output_named(const std::string& label,
                                        const std::vector<std::string>& names) {
  auto found = std::ranges::find(names, composed(label), composed);
  if (const std::optional<Rational> number = parse_number(label); number && found == names.end())
    found = std::ranges::find(names, number, parse_number);
  if (found == names.end() && std::ranges::count(names, case_folded(label), case_folded) == 1)
    found = std::ranges::find(names, case_folded(label), case_folded);
  return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

std::string listed(const std::vector<std::string>& names) {
  std::vector<std::string> shown = printable(names);
  if (shown.size() > 13) {
    shown.resize(13);
    shown.back() = "...";
  }
  return fmt::to_string(fmt::join(shown, ", "));
}

ClassOutputs first_rule(const std::vector<std::string>& classes,
                        const std::vector<std::string>& names, std::size_t outputs) {
  Indices named;
  Indices valued;
  for (const std::string& label : classes) {
    if (const std::optional<std::size_t> output = output_named(label, names))
      named.push_back(*output);
    const std::optional<Rational> number = parse_number(label);
    if (number && number->get_den() == 1 && *number >= 0 && *number < outputs)
      valued.push_back(number->get_num().get_ui());
  }
  if (named.size() == classes.size()) return {named, ClassOutputs::Rule::name};
  if (named.empty() && valued.size() == classes.size()) return {valued, ClassOutputs::Rule::value};
  if (!names.empty()) {
    throw InputError(
        fmt::format("its labels {} do not name the network's outputs, which are {}; {}",
                    listed(classes), listed(names), way_out()));
  }
  const Indices places = natural_places(classes);
  if (std::ranges::max(places) + 1 != outputs) {
    throw InputError(fmt::format(
        "its labels {} do not name the network's {} outputs; use their numbers, from 0, or {}",
        listed(classes), outputs, way_out()));
  }
  std::vector<std::string> folded(classes.size());
  std::ranges::transform(classes, folded.begin(), case_folded);
  if (natural_places(folded) != places) {
    throw InputError(fmt::format("the order of its labels {} depends on their letters' case; {}",
                                 listed(classes), way_out()));
  }
  return {places, ClassOutputs::Rule::order};
}

}  // namespace

const char* ClassOutputs::how() const {
  constexpr std::array words = {"by name", "by value", "in natural order"};
  return words[static_cast<std::size_t>(rule)];
}

ClassOutputs outputs_of_classes(const std::vector<std::string>& classes,
                                const std::vector<std::string>& output_names, std::size_t outputs) {
  if (!output_names.empty() && output_names.size() != outputs) {
    throw InputError(fmt::format("{} classes are named for the network's {} outputs",
                                 output_names.size(), outputs));
  }
  for (const std::string& name : output_names) {
    if (std::ranges::count(output_names, name) > 1)
      throw InputError(fmt::format("two outputs have the name {}; {}", in_quotes(name), way_out()));
  }
  ClassOutputs matching = first_rule(classes, output_names, outputs);
  std::map<std::size_t, const std::string*> owners;
  for (std::size_t k = 0; k < classes.size(); ++k) {
    const auto [owner, is_new] = owners.emplace(matching.outputs[k], &classes[k]);
    if (is_new) continue;
    throw InputError(fmt::format("its labels {} and {} both stand for output {}; spell them alike",
                                 in_quotes(*owner->second), in_quotes(classes[k]), owner->first));
  }
  return matching;
}

std::string matching_text(const std::vector<std::string>& classes, const ClassOutputs& matching) {
  constexpr std::size_t most = 20;
  Indices order(classes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t k) { return matching.outputs[k]; });
  const std::vector<std::string> names = printable(classes);
  std::vector<std::string> parts;
  for (const std::size_t k : order) {
    if (parts.size() == most) {
      parts.push_back(fmt::format("and {} more", classes.size() - most));
      break;
    }
    parts.push_back(fmt::format("{} is output {}", names[k], matching.outputs[k]));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace hullproof
