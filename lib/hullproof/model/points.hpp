#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hullproof/model/coordinates.hpp"

namespace hullproof {

/// What a coordinate stands for in a file.
struct Feature {
  std::string name;
  /// For a categorical column: the value where this coordinate is 1. Elsewhere it is 0.
  std::optional<std::string> level = {};
  /// The file's column, from 0.
  std::size_t column = 0;
};

/// What a file says of its columns.
struct Heading {
  /// One a coordinate, or none.
  std::vector<Feature> variables = {};
  /// Such as `column 5 ("species")`, if the labels come from a column.
  std::string label = {};
  /// The number in the default name of the first coordinate, as in x1.
  std::size_t first_index = 1;

  /// "age", "stage=II", or else "x3".
  std::string name_of(std::size_t coordinate) const;
};

/// Labelled points. Every class has a point. Classes are in the order of their names, whole
/// numbers first and by value, so the order of a file's rows does not change it.
class Points {
 public:
  /// labels[i] indexes `names`, which are distinct and in any order; unused names are dropped.
  /// lines[i] is the line of the file that holds point i; without it, points count from 1.
  Points(Coordinates coordinates, std::vector<std::uint32_t> labels,
         const std::vector<std::string>& names, std::vector<std::uint32_t> lines = {});
  Points(const std::vector<Vector>& rows, const std::vector<std::string>& labels);

  const Coordinates& coordinates() const { return coordinates_; }
  std::size_t size() const { return coordinates_.size(); }
  std::size_t dimensions() const { return coordinates_.dimensions(); }
  std::size_t classes() const { return names_.size(); }
  const std::vector<std::string>& class_names() const { return names_; }
  const std::vector<std::uint32_t>& labels() const { return labels_; }
  std::size_t line(std::size_t row) const { return lines_.empty() ? row + 1 : lines_[row]; }

  const Heading& heading() const { return heading_; }
  void set_heading(Heading heading);

  /// Throws InputError, listing the classes, for an unknown name.
  std::size_t class_index(std::string_view name) const;
  const Rows& rows_of(std::size_t label) const { return members_[label]; }
  Rows rows_outside(std::size_t label) const;

  /// The points of the named classes alone, in their order in the file.
  Points only(const std::vector<std::string>& names) const;
  /// The classes that `only` has left out.
  const std::vector<std::string>& omitted() const { return omitted_; }
  /// The same labels on other coordinates, such as the images under a layer. They have no names.
  Points moved_to(Coordinates coordinates) const;
  /// Throws InputError if there is one class only.
  void require_two_classes() const;

 private:
  Coordinates coordinates_;
  std::vector<std::uint32_t> labels_;
  std::vector<std::string> names_;
  std::vector<std::uint32_t> lines_;
  std::vector<Rows> members_;
  std::vector<std::string> omitted_;
  Heading heading_;
};

}  // namespace hullproof
