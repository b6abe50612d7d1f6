// Exact numbers, optionals, variants and arrays as JSON values, for messages between processes of
// one release. Certificates have an encoding of their own.
#pragma once

#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>
#include <variant>

#include "hullproof/exact/number.hpp"

template <class T>
struct nlohmann::adl_serializer<__gmp_expr<T, T>> {
  static void to_json(json& value, const __gmp_expr<T, T>& number) { value = number.get_str(16); }
  static void from_json(const json& value, __gmp_expr<T, T>& number) {
    number = __gmp_expr<T, T>(value.get_ref<const std::string&>(), 16);
  }
};

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& value, const std::optional<T>& maybe) {
    value = maybe ? json(*maybe) : json();
  }
  static void from_json(const json& value, std::optional<T>& maybe) {
    maybe = value.is_null() ? std::nullopt : std::optional(value.get<T>());
  }
};

template <class... T>
struct nlohmann::adl_serializer<std::variant<T...>> {
  static void to_json(json& value, const std::variant<T...>& one) {
    std::visit([&](const auto& held) { value = json::array({one.index(), held}); }, one);
  }
  static void from_json(const json& value, std::variant<T...>& one) {
    std::size_t index = 0;
    ((value.at(0) == index++ ? void(one = value.at(1).get<T>()) : void()), ...);
  }
};

namespace hullproof {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScaledVector, numerators, denominator)

/// The array's own bytes, which take far less room and time than a value for each entry.
template <class T>
Json as_bytes(const std::vector<T>& values) {
  static_assert(std::is_trivially_copyable_v<T>);
  const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
  return Json::binary({first, first + values.size() * sizeof(T)});
}

template <class T>
void from_bytes(const Json& value, std::vector<T>& values) {
  const Json::binary_t& bytes = value.get_binary();
  values.resize(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
}

inline std::string message_of(const Json& value) {
  std::string bytes;
  Json::to_cbor(value, bytes);
  return bytes;
}

}  // namespace hullproof
