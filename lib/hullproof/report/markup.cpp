#include "hullproof/report/markup.hpp"

#include <fmt/format.h>

#include "hullproof/formats/names.hpp"

namespace hullproof {

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (std::string_view("&<>\"'").find(letter) != std::string_view::npos) {
      result += fmt::format("&#{};", static_cast<int>(letter));
    } else if (static_cast<unsigned char>(letter) < 0x20) {
      // XML has no way to hold a control character, so its picture, from U+2400 on, stands for it.
      result += "\xE2\x90";
      result += static_cast<char>(0x80 + letter);
    } else {
      result += letter;
    }
  }
  return inert(result);
}

std::string shortened(std::string_view text, std::size_t letters) {
  for (std::size_t k = 0; k < text.size(); ++k) {
    const bool starts_letter = (text[k] & 0xC0) != 0x80;
    if (starts_letter && letters-- == 0) return std::string(text.substr(0, k)) + "…";
  }
  return std::string(text);
}

}  // namespace hullproof
