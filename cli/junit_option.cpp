#include "junit_option.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hullproof/formats/output_file.hpp"

namespace hullproof::cli {
namespace {

/// XML 1.0 has no way to write bad UTF-8, most control characters, U+FFFE or U+FFFF.
std::string xml_attribute(const std::string& raw) {
  using nlohmann::json;
  const std::string text =
      json::parse(json(raw).dump(-1, ' ', false, json::error_handler_t::replace));
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("&<>\"\t\n\r").find(c) != std::string_view::npos) {
      escaped += fmt::format("&#{};", int{c});
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? '?' : c;
    }
    if (escaped.ends_with("\xEF\xBF\xBE") || escaped.ends_with("\xEF\xBF\xBF")) {
      escaped.back() = '\xBD';
    }
  }
  return escaped;
}

std::string junit_case(const std::string& suite, const Expectation& expectation) {
  const std::string start = fmt::format(R"(    <testcase classname="hullproof.{}" name="{}")",
                                        suite, xml_attribute(expectation.name));
  if (expectation.outcome == Expectation::Outcome::met) return start + "/>\n";
  const bool failed = expectation.outcome == Expectation::Outcome::failed;
  return fmt::format("{}>\n      <{} message=\"{}\"/>\n    </testcase>\n", start,
                     failed ? "failure" : "error type=\"undecided\"",
                     xml_attribute(expectation.detail));
}

}  // namespace

void JunitOption::declare(Command& command) {
  command.option("--junit FILE", path, "Write what passed and failed as JUnit XML");
}

Exit JunitOption::conclude(const std::string& suite,
                           const std::vector<Expectation>& expectations) const {
  const auto count = [&](Expectation::Outcome outcome) {
    return std::ranges::count(expectations, outcome, &Expectation::outcome);
  };
  const auto failed = count(Expectation::Outcome::failed);
  const auto undecided = count(Expectation::Outcome::undecided);
  if (path) {
    std::string xml = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"hullproof {}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
        suite, expectations.size(), failed, undecided);
    for (const Expectation& expectation : expectations) xml += junit_case(suite, expectation);
    write_file(*path, xml + "  </testsuite>\n</testsuites>\n");
  }
  return failed > 0 ? Exit::failed : undecided > 0 ? Exit::undecided : Exit::answered;
}

}  // namespace hullproof::cli
