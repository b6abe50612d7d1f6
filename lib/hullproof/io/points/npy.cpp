#include "hullproof/io/points/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "hullproof/io/text.hpp"

namespace hullproof {
namespace {

/// What follows 'key': in the header.
std::string_view npy_value(const InputFile& file, std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) file.fail(fmt::format("the .npy header has no '{}'", key));
  return trimmed(header.substr(colon + 1));
}

void read_npy_type(const InputFile& file, std::string_view value, Array& array) {
  const std::string_view type =
      value.substr(0, value.find_first_of("'\"", 1)).substr(value.empty() ? 0 : 1);
  std::uint16_t size = 0;
  if (type.size() > 2 && std::from_chars(type.begin() + 2, type.end(), size).ptr == type.end()) {
    array.big_endian = type[0] == '>';
    array.kind = static_cast<ElementKind>(type[1]);
    array.element_size = array.kind == ElementKind::unicode_string ? 4 * size : size;
    const bool word = std::has_single_bit(size) && size <= 8;
    if ((word && (type[1] == 'i' || type[1] == 'u')) || (word && size > 1 && type[1] == 'f') ||
        type.substr(1) == "b1" || (size > 0 && (type[1] == 'S' || type[1] == 'U'))) {
      return;
    }
  }
  file.fail(
      fmt::format("the element type {} is not read; save the array after .astype(float), "
                  "or .astype(str) for labels",
                  shown(value.starts_with('[') ? value : type)));
}

std::vector<std::size_t> npy_shape(const InputFile& file, std::string_view value) {
  std::vector<std::size_t> shape;
  if (!value.starts_with('(')) file.fail("the shape in the .npy header is not a tuple");
  std::string_view list = value.substr(1, value.find(')') - 1);
  while (!(list = trimmed(list)).empty()) {
    if (shape.size() == 64 ||
        std::from_chars(list.begin(), list.end(), shape.emplace_back()).ec != std::errc()) {
      file.fail(
          fmt::format("the shape {} in the .npy header is not one of an array", shown(value)));
    }
    list.remove_prefix(std::min(list.find(','), list.size() - 1) + 1);
  }
  return shape;
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with("\x93NUMPY"); }

Array npy_array(const InputFile& file) {
  const std::string_view bytes = file.bytes();
  const char* truncated = "the .npy header is truncated; copy the file again";
  if (bytes.size() < 12) file.fail(truncated);
  if (bytes[6] < 1 || bytes[6] > 3) file.fail("only versions 1 to 3 of .npy are read");
  const std::size_t start = bytes[6] == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t at = start; at-- > 8;)
    length = length << 8 | static_cast<unsigned char>(bytes[at]);
  if (start + length > bytes.size()) file.fail(truncated);
  const std::string_view header = bytes.substr(start, length);
  Array array;
  read_npy_type(file, npy_value(file, header, "descr"), array);
  array.column_major = npy_value(file, header, "fortran_order").starts_with("True");
  array.shape = npy_shape(file, npy_value(file, header, "shape"));
  array.data = bytes.substr(start + length);
  require_whole(file, array);
  return array;
}

}  // namespace hullproof
