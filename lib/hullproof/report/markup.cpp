#include "hullproof/report/markup.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "hullproof/io/names.hpp"

namespace hullproof {
namespace {

std::string made_visible(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < 0x20) {
      // XML has no way to hold a control character, so its picture, from U+2400 on, stands for it.
      result += "\xE2\x90";
      result += static_cast<char>(0x80 + letter);
    } else {
      result += letter;
    }
  }
  return inert(result);
}

bool has_right_to_left(const std::string& text) {
  const icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  for (std::int32_t at = 0; at < letters.length(); at = letters.moveIndex32(at, 1)) {
    const UCharDirection direction = u_charDirection(letters.char32At(at));
    if (direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC ||
        direction == U_ARABIC_NUMBER)
      return true;
  }
  return false;
}

}  // namespace

std::string isolated(std::string_view text) {
  const std::string visible = made_visible(text);
  return has_right_to_left(visible) ? fmt::format("{}{}{}", isolate_start, visible, isolate_end)
                                    : visible;
}

std::string escaped(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    if (text.starts_with(isolate_start) || text.starts_with(isolate_end)) {
      result += text.starts_with(isolate_start) ? "&#x2068;" : "&#x2069;";
      text.remove_prefix(isolate_start.size());
      continue;
    }
    if (std::string_view("&<>\"'").find(text[0]) != std::string_view::npos) {
      result += fmt::format("&#{};", static_cast<int>(text[0]));
    } else {
      result += text[0];
    }
    text.remove_prefix(1);
  }
  return made_visible(result);
}

}  // namespace hullproof
