#include "region_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "evidence_text.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/networks/file_outputs.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::cli {

void PrecisionOption::declare(Command& command) {
  command.choice(
      "--precision", name_, {"real", "float32", "float64"},
      "Also cover every run in this precision (default: real, or a property's own type)");
}

std::optional<Precision> PrecisionOption::value() const {
  return name_ && !is_real() ? std::optional(precision_named(*name_)) : std::nullopt;
}

std::string arithmetic_words(const StoredGraph& stored, bool of_scores,
                             std::optional<Precision> precision) {
  return fmt::format(
      "{}in real arithmetic{}",
      of_scores && stored.gives != FileOutput::scores ? "for " + scores_phrase(stored) + ", " : "",
      precision ? fmt::format(" and in every {} run", precision_name(*precision)) : "");
}

ValueRange range_named(const std::string& text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string::npos) throw InputError("--range: give LOW,HIGH, such as 0,1");
  return {require_number(text.substr(0, comma), "--range"),
          require_number(text.substr(comma + 1), "--range")};
}

bool is_float32(const Vector& values) {
  return std::ranges::all_of(
      values, [](const Rational& x) { return is_representable(x, Precision::float32); });
}

nlohmann::json witness_fields(const Witness& witness) {
  nlohmann::json fields = {{"input", exact_list(witness.input)},
                           {"output", exact_list(witness.output)},
                           {"float32", is_float32(witness.input)},
                           {"float_run", witness.in_floats}};
  if (witness.scores) fields["scores"] = exact_list(*witness.scores);
  return fields;
}

}  // namespace hullproof::cli
