#include "hullproof/report/lettering.hpp"

#include <fmt/format.h>
#include <unicode/brkiter.h>
#include <unicode/uchar.h>

#include <cmath>
#include <memory>
#include <new>

#include "hullproof/report/markup.hpp"

namespace hullproof {
namespace {

/// In ems. Those of ASCII are no less than in DejaVu Sans, the widest of the usual fonts.
double letter_width(UChar32 letter) {
  if ((U_GET_GC_MASK(letter) & (U_GC_MN_MASK | U_GC_CF_MASK)) != 0) return 0;
  if (letter > '~') return u_isupper(letter) != 0 || u_charType(letter) == U_OTHER_SYMBOL ? 1.3 : 1;
  const auto among = [&](std::string_view some) {
    return some.find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (among(" ijlI.,:;'|")) return 0.34;
  if (among("frt()-/![]")) return 0.42;
  if (among("mwMW@%&+=<>#~^")) return 1;
  return u_isupper(letter) != 0 ? 0.8 : 0.64;
}

/// The text, cut at each boundary of one of ICU's kinds.
std::vector<std::string> cut_by(icu::BreakIterator* (*kind)(const icu::Locale&, UErrorCode&),
                                const std::string& text) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> breaks(kind(icu::Locale::getRoot(), status));
  if (U_FAILURE(status) != 0) throw std::bad_alloc();
  const icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  breaks->setText(letters);
  std::vector<std::string> pieces;
  for (std::int32_t start = 0, end = breaks->next(); end != icu::BreakIterator::DONE;
       start = end, end = breaks->next()) {
    letters.tempSubStringBetween(start, end).toUTF8String(pieces.emplace_back());
  }
  return pieces;
}

/// Each line gets its own isolates, with the direction of the name that runs through it.
void close_isolates(std::vector<std::string>& lines) {
  for (std::size_t k = 0; k + 1 < lines.size(); ++k) {
    const std::size_t start = lines[k].rfind(isolate_start);
    if (start == std::string::npos || lines[k].find(isolate_end, start) != std::string::npos)
      continue;
    lines[k] += isolate_end;
    lines[k + 1].insert(0, isolate_start);
  }
}

}  // namespace

double text_width(const std::string& text) {
  const icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  double ems = 0;
  for (std::int32_t at = 0; at < letters.length(); at = letters.moveIndex32(at, 1))
    ems += letter_width(letters.char32At(at));
  return ems * figure_font;
}

std::vector<std::string> wrapped(const std::string& text, double width) {
  if (text.empty()) return {};
  if (text_width(text) <= width) return {text};
  std::vector<std::string> lines(1);
  const auto add = [&](const std::string& piece) {
    if (text_width(lines.back() + piece) > width) lines.emplace_back();
    lines.back() += piece;
  };
  for (const std::string& word : cut_by(icu::BreakIterator::createLineInstance, text)) {
    if (text_width(word) <= width) {
      add(word);
      continue;
    }
    for (const std::string& letter : cut_by(icu::BreakIterator::createCharacterInstance, word))
      add(letter);
  }
  close_isolates(lines);
  return lines;
}

std::string svg_text(const std::vector<std::string>& lines, double x, double y,
                     const std::string& attributes) {
  if (lines.empty()) return "";
  std::string svg = attributes.empty() ? "<g>" : "<g " + attributes + ">";
  for (std::size_t k = 0; k < lines.size(); ++k) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", x, y + figure_line * k,
                       escaped(lines[k]));
  }
  return svg + "</g>";
}

std::string svg_document(double width, double height, double zoom, const std::string& title,
                         const std::string& body) {
  // A size that is no whole number of pixels would leave the paper's edge translucent.
  width = 4 * std::ceil(width / 4);
  height = 4 * std::ceil(height / 4);
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {2:.0f} {3:.0f}" font-family="Helvetica,Arial,sans-serif" font-size="{4}" color="#222" fill="currentColor" stroke-linejoin="round" stroke-linecap="round">
<title>{5}</title><rect class="paper" width="100%" height="100%" fill="#fff"/>
{6}</svg>
)svg",
      zoom * width, zoom * height, width, height, figure_font, escaped(title), body);
}

}  // namespace hullproof
