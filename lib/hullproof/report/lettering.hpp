// Text in SVG, which neither measures nor wraps it. Widths are estimated from above, since the
// reader's fonts are unknown.
#pragma once

#include <string>
#include <vector>

namespace hullproof {

/// In the units of a figure, whose width is about that of a phone's screen.
constexpr double figure_font = 13;
constexpr double figure_line = 17;

double text_width(const std::string& text);
/// All of a plain text, as lines of at most that width.
std::vector<std::string> wrapped(const std::string& text, double width);
/// One element with these lines, of which the first has its baseline at y.
std::string svg_text(const std::vector<std::string>& lines, double x, double y,
                     const std::string& attributes = "");
/// A document of its own, dark on white, which also stands inside a page. There the page may set
/// its `color`, and the fill of its `paper`. `zoom`, a multiple of 1/4, gives its size where there
/// is room.
std::string svg_document(double width, double height, double zoom, const std::string& title,
                         const std::string& body);

}  // namespace hullproof
