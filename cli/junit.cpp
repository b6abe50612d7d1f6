#include "junit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/io/names.hpp"

namespace hullproof::cli {
namespace {

/// XML 1.0 has no way to write most control characters, bad UTF-8, U+FFFE or U+FFFF.
std::string xml_attribute(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("&<>\"\t\n\r").find(c) != std::string_view::npos) {
      escaped += fmt::format("&#{};", int{c});
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? '?' : c;
    }
  }
  return inert(escaped);
}

std::string junit_case(const std::string& suite, const Expectation& expectation) {
  const std::string start = fmt::format(R"(    <testcase classname="hullproof.{}" name="{}")",
                                        suite, xml_attribute(expectation.name));
  if (expectation.outcome == Outcome::met) return start + "/>\n";
  return fmt::format(
      "{}>\n      <{} message=\"{}\"/>\n    </testcase>\n", start,
      expectation.outcome == Outcome::failed ? "failure" : "error type=\"undecided\"",
      xml_attribute(expectation.detail));
}

}  // namespace

std::string junit_xml(const std::string& suite, const std::vector<Expectation>& expectations) {
  const auto count = [&](Outcome outcome) {
    return std::ranges::count(expectations, outcome, &Expectation::outcome);
  };
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"hullproof {}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
      suite, expectations.size(), count(Outcome::failed), count(Outcome::undecided));
  for (const Expectation& expectation : expectations) xml += junit_case(suite, expectation);
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace hullproof::cli
