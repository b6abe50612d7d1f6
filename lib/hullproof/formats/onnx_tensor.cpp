#include "hullproof/formats/onnx_tensor.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <map>

#include "hullproof/exact/precision.hpp"
#include "hullproof/formats/array.hpp"
#include "hullproof/formats/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

using onnx::TensorProto;

struct ElementType {
  std::size_t bytes;
  bool is_signed = true;
  /// Empty for an integer type.
  std::optional<FloatFormat> format = std::nullopt;
};

ElementType element_type(std::int64_t type) {
  static const std::map<std::int64_t, ElementType> types = {
      {TensorProto::FLOAT16, {2, true, FloatFormat{11, 15}}},
      {TensorProto::BFLOAT16, {2, true, FloatFormat{8, 127}}},
      {TensorProto::FLOAT, {4, true, FloatFormat{24, 127}}},
      {TensorProto::DOUBLE, {8, true, FloatFormat{53, 1023}}},
      {TensorProto::BOOL, {1, false}},
      {TensorProto::UINT8, {1, false}},
      {TensorProto::INT8, {1}},
      {TensorProto::INT16, {2}},
      {TensorProto::INT32, {4}},
      {TensorProto::INT64, {8}}};
  const auto found = types.find(type);
  if (found != types.end()) return found->second;
  throw InputError(fmt::format("elements of ONNX type {} are not read", type));
}

/// `bits` holds the element in its low bytes.
Rational element_value(int type, const ElementType& element, std::uint64_t bits) {
  const auto low = static_cast<std::uint32_t>(bits);
  switch (type) {
    case TensorProto::FLOAT16:
      return finite_value(half_value(low));
    case TensorProto::BFLOAT16:
      return finite_value(std::bit_cast<float>(low << 16));
    case TensorProto::FLOAT:
      return finite_value(std::bit_cast<float>(low));
    case TensorProto::DOUBLE:
      return finite_value(std::bit_cast<double>(bits));
    default:
      const std::size_t unused = element.is_signed ? 64 - 8 * element.bytes : 0;
      return static_cast<std::int64_t>(bits << unused) >> unused;
  }
}

std::size_t external_count(const std::string& text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error == std::errc() && *end == '\0') return count;
  throw InputError(shown(text) + " is no offset or length of external data");
}

std::string external_bytes(const TensorProto& tensor, const std::filesystem::path& folder,
                           std::size_t size) {
  namespace files = std::filesystem;
  std::map<std::string, std::string> fields = {{"offset", "0"}, {"length", std::to_string(size)}};
  for (const auto& entry : tensor.external_data()) fields[entry.key()] = entry.value();
  const std::string place = "its external data " + shown(fields["location"]);
  std::error_code error;
  const files::path root = files::canonical(folder, error);
  // Links are resolved first, so that none leads out of the folder.
  const files::path path = files::weakly_canonical(root / fields["location"], error);
  const files::path inside = path.lexically_relative(root);
  if (root.empty() || inside.empty() || *inside.begin() == "..") {
    throw InputError(place + " is outside the model's folder");
  }
  const std::uintmax_t stored = files::file_size(path, error);
  if (error) throw InputError(place + " cannot be read: " + error.message());
  const std::size_t offset = external_count(fields["offset"]);
  if (external_count(fields["length"]) != size || offset > stored || size > stored - offset) {
    throw InputError(fmt::format("{} does not hold the {} bytes of its shape", place, size));
  }
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.seekg(offset).read(bytes.data(), size)) throw InputError(place + " cannot be read");
  return bytes;
}

std::vector<std::uint64_t> element_bits(const TensorProto& tensor, std::size_t count,
                                        const std::filesystem::path& folder) {
  const std::size_t size = element_type(tensor.data_type()).bytes;
  const std::string external = tensor.data_location() == TensorProto::EXTERNAL
                                   ? external_bytes(tensor, folder, count * size)
                                   : "";
  const std::string& raw = external.empty() ? tensor.raw_data() : external;
  std::vector<std::uint64_t> bits;
  if (!raw.empty()) {
    for (std::size_t at = 0; at + size <= raw.size(); at += size) {
      std::memcpy(&bits.emplace_back(), &raw[at], size);
    }
  } else if (tensor.data_type() == TensorProto::FLOAT) {
    for (const float value : tensor.float_data()) bits.push_back(std::bit_cast<unsigned>(value));
  } else if (tensor.data_type() == TensorProto::DOUBLE) {
    for (const double value : tensor.double_data()) {
      bits.push_back(std::bit_cast<std::uint64_t>(value));
    }
  } else if (tensor.data_type() == TensorProto::INT64) {
    bits.assign(tensor.int64_data().begin(), tensor.int64_data().end());
  } else {
    bits.assign(tensor.int32_data().begin(), tensor.int32_data().end());
  }
  if (bits.size() == count && raw.size() % size == 0) return bits;
  throw InputError(
      fmt::format("its shape has {} numbers, but the file holds {}", count,
                  raw.empty() ? fmt::to_string(bits.size()) : fmt::format("{} bytes", raw.size())));
}

}  // namespace

Rational finite_value(double value) {
  if (!std::isfinite(value)) throw InputError(fmt::format("it holds {}, not a number", value));
  return value;
}

int float_type_bits(std::int64_t type) {
  return element_type(type).format.value_or(FloatFormat{}).significant_bits;
}

Rational cast_constant(const Rational& value, std::int64_t type) {
  const ElementType element = element_type(type);
  if (element.format) return finite_value(rounded(value, *element.format).value_or(HUGE_VAL));
  if (type == TensorProto::BOOL) return value == 0 ? 0 : 1;
  const Integer whole(value);
  if (bit_length(whole) >= 8 * element.bytes || (whole < 0 && !element.is_signed)) {
    throw InputError(describe(value) + " overflows the integer type");
  }
  return whole;
}

Tensor decode_tensor(const TensorProto& tensor, const std::filesystem::path& folder) {
  try {
    const Shape shape(tensor.dims().begin(), tensor.dims().end());
    const ElementType element = element_type(tensor.data_type());
    const std::vector<std::uint64_t> bits = element_bits(tensor, element_count(shape), folder);
    Tensor result{shape, std::vector<Unit>(bits.size()), std::nullopt};
    for (std::size_t k = 0; k < bits.size(); ++k) {
      if (bits[k] != 0)
        result.elements[k].bias = element_value(tensor.data_type(), element, bits[k]);
    }
    return result;
  } catch (const InputError& error) {
    throw InputError(fmt::format("tensor {}: {}", shown(tensor.name()), error.what()));
  }
}

}  // namespace hullproof
