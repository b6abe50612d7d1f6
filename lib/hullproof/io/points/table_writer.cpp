#include "hullproof/io/points/table_writer.hpp"

#include "hullproof/exact/numeral.hpp"

namespace hullproof {

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",;|\"\t\n ") == std::string::npos && text != "NA") return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csv_text(const Points& points) {
  std::string text;
  for (std::size_t row = 0; row < points.size(); ++row) {
    for (const Rational& value : points.coordinates().point(row)) {
      text += decimal_or_fraction(value) + ',';
    }
    text += csv_cell(points.class_names()[points.labels()[row]]) + '\n';
  }
  return text;
}

}  // namespace hullproof
