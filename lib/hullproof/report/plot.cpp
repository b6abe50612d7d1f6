#include "hullproof/report/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/report/lettering.hpp"

namespace hullproof {
namespace {

/// Okabe and Ito's colours, which stay apart for colour-blind readers, and four more. All show on
/// white and on black.
constexpr std::array palette = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                "#56b4e9", "#8a5fc7", "#9c6b4e", "#7f8c00", "#777777"};
static_assert(palette.size() == distinct_colours);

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

struct Scale {
  std::vector<Tick> ticks;
  /// The axis's label, with what the ticks leave out.
  std::string label;
};

/// Exact, and with an exponent where that is shorter.
std::string tick_text(const Rational& value) {
  const std::string text = decimal_or_fraction(value);
  const std::string rough = approximate(value);
  return text.size() > 7 && parse_number(rough) == value ? rough : text;
}

/// At most that many ticks, at multiples of 1, 2 or 5 times a power of ten. Long numbers that
/// differ only in their last digits are counted from the first of them.
Scale scale_of(const Axis& axis, int most) {
  Scale scale{{}, axis.label};
  const auto add = [&](const Rational& value, const std::string& text) {
    scale.ticks.push_back({Rational((value - axis.low) / axis.span()).get_d(), text});
  };
  for (const auto& [value, name] : axis.names) add(value, name);
  if (!axis.ticks || !scale.ticks.empty()) return scale;
  Rational step = 1;
  while (step * most > axis.span()) step /= 10;
  for (int turn = 0; step * most < axis.span(); ++turn) step *= turn % 3 == 1 ? Rational(5, 2) : 2;
  Rational first = nearest_multiple(axis.low, step);
  if (first < axis.low) first += step;
  const Rational base = abs(first) > 10'000 * step ? first : 0;
  if (base != 0) scale.label += (base > 0 ? " − " : " + ") + tick_text(abs(base));
  for (Rational value = first; value <= axis.high; value += step)
    add(value, tick_text(value - base));
  return scale;
}

double widest_text(const Scale& scale) {
  double widest = 0;
  for (const Tick& tick : scale.ticks) widest = std::max(widest, text_width(tick.text));
  return widest;
}

/// With as many ticks as fit side by side.
Scale level_scale(const Axis& axis, double side) {
  for (int most = 8;; --most) {
    Scale scale = scale_of(axis, most);
    if (most == 3 || (widest_text(scale) + 10) * most <= side) return scale;
  }
}

/// Entries side by side, from the baseline y, which ends at that of the last line.
std::string legend_svg(const std::vector<std::pair<std::string, std::string>>& entries, double left,
                       double right, double& y) {
  constexpr double sample_width = 22;
  std::string svg;
  double x = right;
  for (const auto& [sample, name] : entries) {
    const std::vector<std::string> lines = wrapped(name, right - left - sample_width);
    const double width = sample_width + text_width(name);
    if (x + width > right) {
      x = left;
      y += figure_line + 2;
    }
    svg += fmt::format("\n<g class=\"entry\" transform=\"translate({:.0f} {})\">{}{}</g>", x + 9,
                       y - 4, sample, svg_text(lines, sample_width - 9, 4));
    x += width + 12;
    if (lines.size() > 1) y += figure_line * (lines.size() - 1);
  }
  return svg;
}

void widen(Axis& axis, const Rational& span) {
  const Rational middle = (axis.low + axis.high) / 2;
  axis.low = middle - span / 2;
  axis.high = middle + span / 2;
}

}  // namespace

std::size_t count_distinct(const std::vector<Spot>& spots) {
  std::set<std::pair<Rational, Rational>> distinct;
  for (const auto& [x, y] : spots) distinct.emplace(x, y);
  return distinct.size();
}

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

const char* Plot::colour(std::size_t label) {
  if (const auto known = colours_.find(label); known != colours_.end()) return known->second;
  std::size_t step = 0;
  const auto has_it = [&](const auto& own) { return own.second == class_colour(label + step); };
  while (step < palette.size() && std::ranges::any_of(colours_, has_it)) ++step;
  return colours_[label] = class_colour(label + step);
}

std::pair<double, double> Plot::pixel(const Spot& spot) const {
  const auto place = [&](const Rational& share) {
    return side_ * std::clamp<Rational>(share, -99, 99).get_d();
  };
  return {place((spot.x - window_.x.low) / window_.x.span()),
          place((window_.y.high - spot.y) / window_.y.span())};
}

void Plot::path(const std::vector<Polyline>& outlines, const char* ending,
                const std::string& style) {
  std::string data;
  for (const Polyline& outline : outlines) {
    for (std::size_t k = 0; k < outline.size(); ++k) {
      const auto [x, y] = pixel(outline[k]);
      data += fmt::format("{}{:.1f} {:.1f}", k == 0 ? 'M' : 'L', x, y);
    }
    data += ending;
  }
  if (!data.empty()) body_ += fmt::format("<path {} d=\"{}\"/>\n", style, data);
}

void Plot::polygons(const std::vector<Polyline>& outlines, const std::string& style) {
  path(outlines, "z", style);
}

void Plot::segments(const std::vector<Polyline>& ends, const std::string& style) {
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
                       colour(label), data);
}

void Plot::ring(const Spot& spot) {
  const auto [x, y] = pixel(spot);
  rings_ += fmt::format(
      "<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"7\" fill=\"none\" stroke=\"currentColor\" "
      "stroke-width=\"1.6\"/>\n",
      x, y);
}

void Plot::tag(const std::vector<Spot>& spots, const std::string& text) {
  Tag& own = tags_.emplace_back(Tag{0, 0, text});
  for (const Spot& spot : spots) {
    const auto [x, y] = pixel(spot);
    own.x += x / spots.size();
    own.y += y / spots.size();
  }
  if (std::min(own.x, own.y) < 0 || std::max(own.x, own.y) > side_) tags_.pop_back();
}

void Plot::name_class(std::size_t label, const std::string& name) {
  legend_.emplace_back(
      fmt::format("<path fill=\"{}\" d=\"{}\"/>", colour(label), marker_path(0, 0, label, 4)),
      name);
}

void Plot::name_line(const std::string& style, const std::string& name) {
  legend_.emplace_back(fmt::format("<path {} d=\"M-9 0H7\"/>", style), name);
}

void Plot::name_area(const std::string& style, const std::string& name) {
  legend_.emplace_back(fmt::format("<path {} d=\"M-8-5H7V5H-8z\"/>", style), name);
}

std::string Plot::svg(const std::string& title) const {
  const Scale up = scale_of(window_.y, 8);
  const Scale across = level_scale(window_.x, side_);
  const std::vector<std::string> up_label = wrapped(up.label, side_);
  double left = 14 + widest_text(up) + figure_line * up_label.size();
  double right = side_ + 9;
  std::string frame = tags_svg(tags_, side_) + rings_;
  for (const auto& [place, text] : up.ticks) {
    frame += fmt::format(R"(<path stroke="#888" d="M-4 {:.1f}H0"/>)", side_ * (1 - place)) +
             svg_text({text}, -7, side_ * (1 - place) + 4, R"(text-anchor="end")");
  }
  const std::string centred = R"(text-anchor="middle")";
  for (const auto& [place, text] : across.ticks) {
    frame += fmt::format(R"(<path stroke="#888" d="M{:.1f} {}v4"/>)", side_ * place, side_) +
             svg_text({text}, side_ * place, side_ + 20, centred);
    left = std::max(left, text_width(text) / 2 + 2 - side_ * place);
    right = std::max(right, text_width(text) / 2 + 2 + side_ * place);
  }
  frame += svg_text(up_label, -side_ / 2, 15 - left, centred + R"svg( transform="rotate(-90)")svg");
  double y = side_ + (across.ticks.empty() ? 2 : 22);
  const std::vector<std::string> across_label = wrapped(across.label, side_);
  frame += svg_text(across_label, side_ / 2, y + figure_line, centred);
  y += figure_line * across_label.size() + 3;
  frame += legend_svg(legend_, std::max(4 - left, -30.0), right - 2, y);
  return svg_document(left + right, y + 20, side_ > small_figure ? 1.25 : 1, title,
                      fmt::format(R"svg(<g transform="translate({0:.0f} 10)">
<svg width="{1}" height="{1}">
{2}</svg><rect width="{1}" height="{1}" fill="none" stroke="#888"/>
{3}</g>)svg",
                                  left, side_, body_, frame));
}

}  // namespace hullproof
