#include "hullproof/io/onnx/stored_tensor.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>
#include <map>

#include "hullproof/io/points/array.hpp"
#include "hullproof/io/side_files.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

using onnx::TensorProto;

/// `bits` holds the element in its low bytes.
double float_value(int type, std::uint64_t bits) {
  const auto low = static_cast<std::uint32_t>(bits);
  if (type == TensorProto::FLOAT16) return half_value(low);
  if (type == TensorProto::DOUBLE) return std::bit_cast<double>(bits);
  return std::bit_cast<float>(type == TensorProto::BFLOAT16 ? low << 16 : low);
}

std::size_t external_count(const std::string& text) {
  if (const std::optional<std::size_t> count = whole_number(text)) return *count;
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
  if (on_side_file) on_side_file(path);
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
                                        std::string_view raw) {
  const std::size_t size = element_type(tensor.data_type()).bytes;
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
  } else if (tensor.uint64_data_size() > 0) {
    bits.assign(tensor.uint64_data().begin(), tensor.uint64_data().end());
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

/// Nearly all weights are finite floats, which stay as they are.
std::optional<Weights> plain_floats(const TensorProto& tensor, std::size_t count,
                                    std::string_view raw) {
  if (tensor.data_type() != TensorProto::FLOAT) return std::nullopt;
  const std::size_t bytes = count * sizeof(float);
  if (bytes == 0 || (raw.empty() ? tensor.float_data_size() * sizeof(float) : raw.size()) != bytes)
    return std::nullopt;
  std::vector<float> values(count);
  std::memcpy(values.data(),
              raw.empty() ? static_cast<const void*>(tensor.float_data().data()) : raw.data(),
              bytes);
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
    return std::nullopt;
  return Weights(std::move(values));
}

}  // namespace

Tensor decode_tensor(const TensorProto& tensor, const std::filesystem::path& folder) {
  try {
    const Shape shape(tensor.dims().begin(), tensor.dims().end());
    const int type = tensor.data_type();
    const ElementType element = element_type(type);
    const std::size_t count = element_count(shape, max_stored_numbers);
    const std::string external = tensor.data_location() == TensorProto::EXTERNAL
                                     ? external_bytes(tensor, folder, count * element.bytes)
                                     : "";
    const std::string_view raw = external.empty() ? tensor.raw_data() : external;
    if (std::optional<Weights> floats = plain_floats(tensor, count, raw))
      return {shape, type, std::make_shared<const Constant>(Constant{std::move(*floats), {}})};
    element_count(shape);
    const std::vector<std::uint64_t> bits = element_bits(tensor, count, raw);
    if (element.format) {
      std::vector<double> values(bits.size());
      for (std::size_t k = 0; k < bits.size(); ++k) values[k] = float_value(type, bits[k]);
      return float_tensor(shape, type, values);
    }
    ScaledVector values;
    for (const std::uint64_t word : bits) {
      const std::size_t unused = 64 - 8 * element.bytes;
      values.numerators.push_back(element.is_signed
                                      ? Integer(static_cast<std::int64_t>(word << unused) >> unused)
                                      : Integer(word << unused >> unused));
    }
    return {shape, type,
            std::make_shared<const Constant>(Constant{Weights(std::move(values)), {}})};
  } catch (const InputError& error) {
    throw InputError(fmt::format("tensor {}: {}", shown(tensor.name()), error.what()));
  }
}

}  // namespace hullproof::tracing
