// Typed access to the JSON objects of a certificate. Whatever does not fit is a rejection.
#pragma once

#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "matrix.hpp"

namespace hullproof_check {

using Json = nlohmann::json;

/// The most inputs, units or columns that a matrix may declare.
constexpr std::size_t max_width = std::size_t{1} << 22;

class Object {
 public:
  using Keys = std::initializer_list<std::string_view>;

  /// Rejects any key but these.
  Object(const Json& value, Keys keys);

  bool has(const char* key) const;
  const Json& at(const char* key) const;
  Object object(const char* key, Keys keys) const { return {at(key), keys}; }
  std::vector<Object> objects(const char* key, Keys keys) const;
  std::string_view text(const char* key) const;
  std::vector<std::string_view> texts(const char* key) const;

  std::size_t count(const char* key, std::size_t least, std::size_t most) const;
  Rational number(const char* key) const;
  /// Indices below `size`.
  Indices list(const char* key, std::size_t size) const;
  /// Lists that are not empty.
  std::vector<Indices> lists(const char* key, std::size_t size) const;
  /// A list in increasing order, which must not be empty or name an index twice.
  Indices distinct_list(const char* key, std::size_t size) const;
  Matrix row(const char* key, std::size_t length) const;
  Matrix rows(const char* key, std::size_t length) const;
  Matrix rows(const char* key, std::size_t length, std::size_t row_count) const;

 private:
  const Json& array(const char* key) const;

  const Json* value_;
};

/// An index below `size`, in decimal digits.
std::uint32_t parse_index(std::string_view text, std::size_t size);
/// An integer, or an integer over a positive one.
Rational parse_number(std::string_view text);
/// Takes the next token, and the one blank between it and a further one, off `text`.
std::string_view take_token(std::string_view& text);

}  // namespace hullproof_check
