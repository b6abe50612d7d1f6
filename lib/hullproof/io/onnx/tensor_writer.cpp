#include "hullproof/io/onnx/tensor_writer.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <map>

#include "hullproof/exact/precision.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {

std::string tensor_bytes(const DeclaredTensor& declared, const Vector& values) {
  using Proto = onnx::TensorProto;
  static const std::map<std::string, int> types = {
      {"real", Proto::DOUBLE},   {"float64", Proto::DOUBLE}, {"float32", Proto::FLOAT},
      {"int8", Proto::INT8},     {"int16", Proto::INT16},    {"int32", Proto::INT32},
      {"int64", Proto::INT64},   {"uint8", Proto::UINT8},    {"uint16", Proto::UINT16},
      {"uint32", Proto::UINT32}, {"uint64", Proto::UINT64},  {"bool", Proto::BOOL}};
  const auto cannot = [&] {
    return InputError(fmt::format("the values of {} cannot be stored as {}", shown(declared.name),
                                  declared.type));
  };
  if (!types.contains(declared.type)) throw cannot();
  const int type = types.at(declared.type);
  Proto tensor;
  tensor.set_name(declared.name);
  tensor.set_data_type(type);
  for (const std::size_t length : declared.shape)
    tensor.add_dims(static_cast<std::int64_t>(length));
  for (const Rational& value : values) {
    if (type == Proto::FLOAT || type == Proto::DOUBLE) {
      const std::optional<double> near =
          rounded(value, type == Proto::FLOAT ? Precision::float32 : Precision::float64);
      if (!near) throw cannot();
      type == Proto::FLOAT ? tensor.add_float_data(static_cast<float>(*near))
                           : tensor.add_double_data(*near);
    } else if (type == Proto::UINT32 || type == Proto::UINT64) {
      tensor.add_uint64_data(Integer(value).get_ui());
    } else if (type == Proto::INT64) {
      tensor.add_int64_data(Integer(value).get_si());
    } else {
      tensor.add_int32_data(static_cast<std::int32_t>(Integer(value).get_si()));
    }
  }
  return tensor.SerializeAsString();
}

}  // namespace hullproof
