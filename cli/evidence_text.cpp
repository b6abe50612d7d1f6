#include "evidence_text.hpp"

#include "hullproof/exact/numeral.hpp"

#include <algorithm>

#include "hullproof/exact/wording.hpp"

namespace hullproof::cli {

std::string lines_text(const Document& lines) {
  if (lines.size() > 8) return counted(lines.size(), "point");
  std::vector<std::size_t> sorted;
  for (const Document line : lines) sorted.push_back(line.count());
  std::ranges::sort(sorted);
  return fmt::format("line{} {}", sorted.size() == 1 ? "" : "s", fmt::join(sorted, ", "));
}

std::string list_text(const Document& values, const char* separator) {
  return fmt::to_string(fmt::join(texts_of(values), separator));
}

std::string values_text(const Document& values, std::size_t most) {
  std::vector<std::string> words;
  for (std::size_t k = 0; k < std::min(values.size(), most); ++k) {
    const std::string exact = values[k].text();
    words.push_back(exact.size() <= 16 ? exact : "~" + approximate(values[k].number()));
  }
  if (values.size() > most) words.push_back(fmt::format("and {} more", values.size() - most));
  return fmt::to_string(fmt::join(words, ", "));
}

std::string range_text(const Document& bounds) {
  return range_words(bounds["lower"].number(), bounds["upper"].number());
}

std::string open_range_text(const Document& bounds) {
  const Document lower = bounds["lower"];
  const Document upper = bounds["upper"];
  if (lower && upper) return range_text(bounds);
  return lower   ? "at least " + bound_text(Towards::below, lower.number())
         : upper ? "at most " + bound_text(Towards::above, upper.number())
                 : "not known";
}

std::string errors_range(const Document& errors) {
  return errors["lower"].count() == errors["upper"].count()
             ? errors["upper"].text()
             : fmt::format("{} to {}", errors["lower"], errors["upper"]);
}

std::string overlap_text(const Document& overlap) {
  Document first = overlap["first"]["lines"];
  Document second = overlap["second"]["lines"];
  if (first.size() > 1 && second.size() == 1) std::swap(first, second);
  if (first.size() > 1)
    return fmt::format("the hull of {} meets that of {}", lines_text(first), lines_text(second));
  if (second.size() > 1)
    return fmt::format("{} lies in the hull of {}", lines_text(first), lines_text(second));
  return fmt::format("{} and {} hold the same point", lines_text(first), lines_text(second));
}

std::string scores_prefix(const Document& answer, bool of_scores) {
  const Document phrase = answer["scores_phrase"];
  return of_scores && phrase ? fmt::format("for {}, ", phrase) : "";
}

std::string arithmetic_words(const Document& answer, bool of_scores) {
  const Document runs = answer["precision"];
  return scores_prefix(answer, of_scores) + "in real arithmetic" +
         (runs == "real" ? "" : fmt::format(" and in every {} run", runs));
}

void describe_matching(const Document& answer, Text& text) {
  if (answer["matching"])
    text.line("labels are matched {}: {}", answer["matching_rule"], answer["matching"]);
  if (answer["correct"]) {
    text.uncertified("the label's output is the largest at {} of the {} points", answer["correct"],
                     answer["points"]);
  }
}

std::string percentage(Towards side, const Rational& share) {
  const Integer& whole = share.get_den();
  const Integer room = side == Towards::above ? Integer(whole - 1) : Integer(0);
  return decimal_or_fraction(fraction((10'000 * share.get_num() + room) / whole, 100)) + "%";
}

}  // namespace hullproof::cli
