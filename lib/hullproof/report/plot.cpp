#include "hullproof/report/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/report/markup.hpp"

namespace hullproof {
namespace {

/// Okabe and Ito's colours, which stay apart for colour-blind readers, and four more.
constexpr std::array palette = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                "#56b4e9", "#6a3d9a", "#8c564b", "#7f8c00", "#444444"};
/// About the width of a character of the figures' font, in pixels.
constexpr double letter_width = 6.8;

std::string marker_path(double x, double y, std::size_t label, double r) {
  switch ((label + label / palette.size()) % 4) {
    case 0:
      return fmt::format("M{0:.1f} {1:.1f}a{2} {2} 0 1 0 .01 0z", x, y - r, r);
    case 1:
      return fmt::format("M{0:.1f} {1:.1f}h{2:.1f}v{2:.1f}h-{2:.1f}z", x - .9 * r, y - .9 * r,
                         1.8 * r);
    case 2:
      return fmt::format("M{0:.1f} {1:.1f}l{2:.1f} {3:.1f}h-{4:.1f}z", x, y - 1.3 * r, 1.15 * r,
                         2 * r, 2.3 * r);
    default:
      return fmt::format("M{0:.1f} {1:.1f}l{2:.1f} {2:.1f} -{2:.1f} {2:.1f} -{2:.1f} -{2:.1f}z", x,
                         y - 1.25 * r, 1.25 * r);
  }
}

struct Tick {
  /// From 0 at the low end to 1.
  double place;
  std::string text;
};

/// At multiples of 1, 2 or 5 times a power of ten; fewer where the numbers are long.
std::vector<Tick> ticks_of(const Axis& axis, int most) {
  std::vector<Tick> ticks;
  const auto add = [&](const Rational& value, const std::string& text) {
    ticks.push_back({Rational((value - axis.low) / axis.span()).get_d(), text});
  };
  for (const auto& [value, name] : axis.names) add(value, escaped(name));
  if (!axis.ticks || !ticks.empty()) return ticks;
  Rational step = 1;
  while (step * most > axis.span()) step /= 10;
  for (int turn = 0; step * most < axis.span(); ++turn) step *= turn % 3 == 1 ? Rational(5, 2) : 2;
  for (Rational value = nearest_integer(axis.low / step) * step; value <= axis.high;
       value += step) {
    if (value < axis.low) continue;
    std::string text = decimal_or_fraction(value);
    const std::string rough = approximate(value);
    if (text.size() > 22 || (text.size() > 7 && parse_number(rough) == value)) text = rough;
    if (text.size() > 8 && most > 3) return ticks_of(axis, 3);
    add(value, text);
  }
  return ticks;
}

void widen(Axis& axis, const Rational& span) {
  const Rational middle = (axis.low + axis.high) / 2;
  axis.low = middle - span / 2;
  axis.high = middle + span / 2;
}

}  // namespace

Window window_around(const std::vector<Spot>& spots, bool equal) {
  const auto [left, right] = std::ranges::minmax(spots, {}, &Spot::x);
  const auto [bottom, top] = std::ranges::minmax(spots, {}, &Spot::y);
  Window window{{left.x, right.x}, {bottom.y, top.y}};
  Rational longer = std::max(window.x.span(), window.y.span());
  if (longer == 0) longer = 2;
  for (Axis* axis : {&window.x, &window.y}) {
    const bool stretch = axis->span() == 0 || (equal && 4 * axis->span() >= longer);
    widen(*axis, (stretch ? longer : axis->span()) * Rational(9, 8));
  }
  return window;
}

const char* class_colour(std::size_t label) { return palette[label % palette.size()]; }

Plot::Plot(Window window, double side) : window_(std::move(window)), side_(side) {}

std::pair<double, double> Plot::pixel(const Spot& spot) const {
  const auto place = [&](const Rational& share) {
    return side_ * std::clamp<Rational>(share, -99, 99).get_d();
  };
  return {place((spot.x - window_.x.low) / window_.x.span()),
          place((window_.y.high - spot.y) / window_.y.span())};
}

void Plot::path(const std::vector<Outline>& outlines, const char* ending,
                const std::string& style) {
  std::string data;
  for (const Outline& outline : outlines) {
    for (std::size_t k = 0; k < outline.size(); ++k) {
      const auto [x, y] = pixel(outline[k]);
      data += fmt::format("{}{:.1f} {:.1f}", k == 0 ? 'M' : 'L', x, y);
    }
    data += ending;
  }
  if (!data.empty()) body_ += fmt::format("<path {} d=\"{}\"/>\n", style, data);
}

void Plot::polygons(const std::vector<Outline>& outlines, const std::string& style) {
  path(outlines, "z", style);
}

void Plot::segments(const std::vector<Outline>& ends, const std::string& style) {
  path(ends, "", style);
}

void Plot::line(const Rational& a, const Rational& b, const Rational& c, const std::string& style) {
  const auto& [x, y] = window_;
  if (abs(a) * x.span() > abs(b) * y.span()) {
    segments({{{-(b * y.low + c) / a, y.low}, {-(b * y.high + c) / a, y.high}}}, style);
  } else if (b != 0) {
    segments({{{x.low, -(a * x.low + c) / b}, {x.high, -(a * x.high + c) / b}}}, style);
  }
}

void Plot::markers(const std::vector<Spot>& spots, std::size_t label, double radius) {
  std::string data;
  for (const Spot& spot : spots) {
    const auto [x, y] = pixel(spot);
    data += marker_path(x, y, label, radius);
  }
  body_ += fmt::format("<path class=\"points\" fill=\"{}\" fill-opacity=\".85\" d=\"{}\"/>\n",
                       class_colour(label), data);
}

void Plot::ring(const Spot& spot) {
  const auto [x, y] = pixel(spot);
  body_ += fmt::format(
      "<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"7\" fill=\"none\" stroke=\"#111\" "
      "stroke-width=\"1.6\"/>\n",
      x, y);
}

void Plot::name_class(std::size_t label, const std::string& name) {
  legend_.emplace_back(
      fmt::format("<path fill=\"{}\" d=\"{}\"/>", class_colour(label), marker_path(0, 0, label, 4)),
      shortened(name, 28));
}

void Plot::name_line(const std::string& style, const std::string& name) {
  legend_.emplace_back(fmt::format("<path {} d=\"M-9 0H7\"/>", style), name);
}

std::string Plot::svg(const std::string& title) const {
  const int most_ticks = side_ < 400 ? 6 : 9;
  std::string frame;
  double left = 26;
  for (const auto& [place, text] : ticks_of(window_.y, most_ticks)) {
    left = std::max(left, 32 + letter_width * text.size());
    frame += fmt::format(
        R"(<path stroke="#888" d="M-4 {0:.1f}H0"/><text x="-7" y="{0:.1f}" dy="4" text-anchor="end">{1}</text>)",
        side_ * (1 - place), text);
  }
  for (const auto& [place, text] : ticks_of(window_.x, most_ticks)) {
    frame += fmt::format(
        R"(<path stroke="#888" d="M{0:.1f} {1}v4"/><text x="{0:.1f}" y="{1}" dy="17" text-anchor="middle">{2}</text>)",
        side_ * place, side_, text);
  }
  double y = side_ + (window_.x.ticks ? 35 : 18);
  frame += fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)", side_ / 2, y,
                       escaped(window_.x.label));
  frame += fmt::format(
      R"svg(<text transform="rotate(-90)" x="{}" y="{:.0f}" text-anchor="middle">{}</text>)svg",
      -side_ / 2, 15 - left, escaped(window_.y.label));
  double x = side_;
  for (const auto& [sample, name] : legend_) {
    const double width = 32 + letter_width * name.size();
    if (x + width > side_ + 14) {
      x = 0;
      y += 19;
    }
    frame += fmt::format(
        "\n<g transform=\"translate({:.0f} {})\">{}<text x=\"11\" y=\"4\">{}</text></g>", x + 9, y,
        sample, escaped(name));
    x += width;
  }
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0:.0f}" height="{1}" viewBox="0 0 {0:.0f} {1}" font-family="Helvetica,Arial,sans-serif" font-size="12" fill="#222" stroke-linejoin="round" stroke-linecap="round">
<title>{2}</title><rect width="100%" height="100%" fill="#fff"/><g transform="translate({3:.0f} 10)">
<svg width="{4}" height="{4}">
{5}</svg><rect width="{4}" height="{4}" fill="none" stroke="#888"/>
{6}</g></svg>
)svg",
      left + side_ + 16, y + 24, escaped(title), left, side_, body_, frame);
}

}  // namespace hullproof
