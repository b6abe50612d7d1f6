// A figure in SVG. Positions stay exact until they become pixels, so that no offset or unit of the
// data spoils a picture.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "hullproof/exact/number.hpp"
#include "hullproof/report/tags.hpp"

namespace hullproof {

struct Spot {
  Rational x;
  Rational y;
};

using Polyline = std::vector<Spot>;

std::size_t count_distinct(const std::vector<Spot>& spots);

struct Axis {
  Rational low;
  Rational high;
  /// Plain text.
  std::string label = {};
  bool ticks = true;
  /// Values with plain text, in place of ticks at round numbers.
  std::vector<std::pair<Rational, std::string>> names = {};

  Rational span() const { return high - low; }
};

struct Window {
  Axis x;
  Axis y;
};

/// Holds the spots with some room. `equal` asks for one scale on both axes, which is granted unless
/// the picture would be a sliver.
Window window_around(const std::vector<Spot>& spots, bool equal);

/// Classes have a colour and a marker each, by their index. The colours repeat after so many.
constexpr std::size_t distinct_colours = 10;
const char* class_colour(std::size_t label);

/// The sides of a plot's frame. With its labels, the larger can still be read on a phone, and is
/// magnified where there is room.
constexpr double large_figure = 340;
constexpr double small_figure = 290;

class Plot {
 public:
  /// `side` is the width and height of the frame, in pixels.
  Plot(Window window, double side);

  const Window& window() const { return window_; }

  /// That of class_colour, unless another class has it in this plot and some colour is still free.
  const char* colour(std::size_t label);

  /// `style` holds SVG attributes. Whatever lies outside the window is cut off.
  void polygons(const std::vector<Polyline>& outlines, const std::string& style);
  void segments(const std::vector<Polyline>& ends, const std::string& style);
  /// The line ax + by + c = 0.
  void line(const Rational& a, const Rational& b, const Rational& c, const std::string& style);
  void markers(const std::vector<Spot>& spots, std::size_t label, double radius);
  /// These two stand above all else, and are whole even at the edge of the window.
  void ring(const Spot& spot);
  /// A short plain text near the middle of these spots, and clear of the other tags.
  void tag(const std::vector<Spot>& spots, const std::string& text);

  /// Entries of the legend; names are plain text.
  void name_class(std::size_t label, const std::string& name);
  void name_line(const std::string& style, const std::string& name);
  void name_area(const std::string& style, const std::string& name);

  /// A document of its own, which also stands inside a page.
  std::string svg(const std::string& title) const;

 private:
  std::pair<double, double> pixel(const Spot& spot) const;
  void path(const std::vector<Polyline>& outlines, const char* ending, const std::string& style);

  Window window_;
  double side_;
  std::string body_;
  std::string rings_;
  std::vector<Tag> tags_;
  std::map<std::size_t, const char*> colours_;
  /// A sample around (0, 0), and its name.
  std::vector<std::pair<std::string, std::string>> legend_;
};

}  // namespace hullproof
