// Binary arrays, as NumPy and IDX files hold them: the first axis counts the points.
#pragma once

#include "hullproof/io/points/records.hpp"

namespace hullproof {

/// NumPy's letters for the kinds of element.
enum class ElementKind : char {
  signed_integer = 'i',
  unsigned_integer = 'u',
  boolean = 'b',
  floating = 'f',
  byte_string = 'S',
  unicode_string = 'U',
};

struct Array {
  std::vector<std::size_t> shape;
  ElementKind kind = ElementKind::floating;
  std::size_t element_size = 8;
  bool big_endian = false;
  bool column_major = false;
  std::string_view data;
};

/// Throws InputError unless the data has the size that the shape promises, within the limits.
void require_whole(const InputFile& file, const Array& array);

Records read_array(const InputFile& file, Array array, const Request& request);
/// An array with one element a point, as labels.
Labels array_labels(const InputFile& file, const Array& array);

/// The value of an IEEE 754 binary16.
double half_value(std::uint16_t bits);

}  // namespace hullproof
