#include "hullproof/io/points/idx.hpp"

#include <fmt/format.h>

#include <map>

namespace hullproof {

bool is_idx(std::string_view bytes) { return bytes.starts_with(std::string_view("\0\0", 2)); }

Array idx_array(const InputFile& file) {
  const std::map<unsigned, std::pair<ElementKind, std::size_t>> types = {
      {0x08, {ElementKind::unsigned_integer, 1}}, {0x09, {ElementKind::signed_integer, 1}},
      {0x0B, {ElementKind::signed_integer, 2}},   {0x0C, {ElementKind::signed_integer, 4}},
      {0x0D, {ElementKind::floating, 4}},         {0x0E, {ElementKind::floating, 8}}};
  const std::string_view bytes = file.bytes();
  const auto byte = [&](std::size_t at) -> std::size_t {
    if (at >= bytes.size()) file.fail("the IDX header is truncated; copy the file again");
    return static_cast<unsigned char>(bytes[at]);
  };
  const auto type = types.find(byte(2));
  if (type == types.end()) file.fail(fmt::format("{:#04x} is no type of IDX element", byte(2)));
  Array array;
  std::tie(array.kind, array.element_size) = type->second;
  array.big_endian = true;
  std::size_t at = 4;
  for (; array.shape.size() < byte(3); at += 4) {
    array.shape.push_back(byte(at) << 24 | byte(at + 1) << 16 | byte(at + 2) << 8 | byte(at + 3));
  }
  array.data = bytes.substr(at);
  require_whole(file, array);
  return array;
}

}  // namespace hullproof
