#include "hullproof/run/option_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "hullproof/run/truth_spelling.hpp"

namespace hullproof {
namespace {

std::atomic<bool> as_keywords = false;

}  // namespace

void spell_options_as_keywords() { as_keywords = true; }

std::string option(std::string_view name) {
  if (!as_keywords) return fmt::format("--{}", name);
  std::string keyword(name);
  std::ranges::replace(keyword, '-', '_');
  // Python reserves this word.
  return keyword == "as" ? "as_" : keyword;
}

std::string option(std::string_view name, std::string_view value) {
  if (!as_keywords) return fmt::format("--{} {}", name, value);
  if (value == "yes" || value == "no") return option(name) + '=' + truth_spelling(value == "yes");
  if (value.size() > 1 && value.find(',') != std::string_view::npos)
    return fmt::format("{}=[{}]", option(name), value);
  if (value.front() >= 'a' || value == "." || value == ",")
    return fmt::format("{}=\"{}\"", option(name), value);
  return fmt::format("{}={}", option(name), value);
}

std::string option(std::string_view name, std::size_t number) {
  return option(name, std::to_string(number));
}

std::string flag(std::string_view name) { return as_keywords ? option(name, "yes") : option(name); }

}  // namespace hullproof
