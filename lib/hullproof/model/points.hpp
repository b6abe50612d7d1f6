#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hullproof/model/coordinates.hpp"

namespace hullproof {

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

  /// Throws InputError, listing the classes, for an unknown name.
  std::size_t class_index(std::string_view name) const;
  const Rows& rows_of(std::size_t label) const { return members_[label]; }
  Rows rows_outside(std::size_t label) const;

  /// The points of the named classes alone, in their order in the file.
  Points only(const std::vector<std::string>& names) const;
  /// The classes that `only` has left out.
  const std::vector<std::string>& omitted() const { return omitted_; }
  /// The same labels on other coordinates, such as the images under a layer.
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
};

}  // namespace hullproof
