#include "hullproof/io/points/dates.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>

#include "hullproof/io/text.hpp"

namespace hullproof {
namespace {

struct DateParts {
  std::array<unsigned, 3> numbers = {};
  std::array<std::ptrdiff_t, 3> digits = {};
  char mark = 0;
  std::string_view rest;
};

/// Three whole numbers with the same mark between them.
std::optional<DateParts> date_parts(std::string_view text) {
  DateParts parts;
  for (std::size_t k = 0; k < 3; ++k) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), parts.numbers[k]);
    if (error != std::errc()) return std::nullopt;
    parts.digits[k] = end - text.begin();
    text.remove_prefix(parts.digits[k]);
    if (k == 2) break;
    if (text.find_first_of("-/.") != 0 || (k == 1 && text[0] != parts.mark)) return std::nullopt;
    parts.mark = text[0];
    text.remove_prefix(1);
  }
  parts.rest = text;
  return parts;
}

bool is_month(const std::string& word) {
  constexpr std::array<std::string_view, 12> months = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  const auto is_its_start = [&](std::string_view month) { return month.starts_with(word); };
  return word.size() >= 3 && std::ranges::any_of(months, is_its_start);
}

/// Whether the first three words are a month in English and two numbers, as in Jan 5, 2024.
bool has_month_by_name(std::string_view text) {
  constexpr std::string_view marks = " -/.,";
  std::size_t months = 0;
  std::size_t numbers = 0;
  for (std::size_t k = 0; k < 3 && !text.empty(); ++k) {
    const std::string_view word = text.substr(0, text.find_first_of(marks));
    months += is_month(lower_case(word)) ? 1 : 0;
    numbers +=
        !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos ? 1 : 0;
    text.remove_prefix(std::min(text.find_first_not_of(marks, word.size()), text.size()));
  }
  return months == 1 && numbers == 2;
}

}  // namespace

bool looks_like_date(std::string_view text) {
  const std::optional<DateParts> parts = date_parts(text);
  if (!parts) return has_month_by_name(text);
  if (!parts->rest.empty() && parts->rest.find_first_of(" T") != 0) return false;
  const auto [first, middle, last] = parts->digits;
  const bool has_year = std::max(first, last) == 4 || (parts->mark == '/' && last == 2);
  return has_year && middle <= 2 && std::min(first, last) <= 2;
}

std::optional<int> days_of_date(std::string_view text) {
  const std::optional<DateParts> parts = date_parts(text);
  if (!parts || !looks_like_date(text) || parts->digits[0] != 4 || !parts->rest.empty())
    return std::nullopt;
  const auto [year, month, day] = parts->numbers;
  const std::chrono::year_month_day date(std::chrono::year(static_cast<int>(year)),
                                         std::chrono::month{month}, std::chrono::day{day});
  if (!date.ok()) return std::nullopt;
  return static_cast<int>(std::chrono::sys_days(date).time_since_epoch().count());
}

}  // namespace hullproof
