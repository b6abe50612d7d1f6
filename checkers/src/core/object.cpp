#include "object.hpp"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

namespace hullproof_check {
namespace {

Indices parse_list(std::string_view text, std::size_t size) {
  Indices indices;
  while (!text.empty()) indices.push_back(parse_index(take_token(text), size));
  return indices;
}

}  // namespace

std::uint32_t parse_index(std::string_view text, std::size_t size) {
  std::uint32_t index = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  if (error != std::errc() || end != text.data() + text.size() || index >= size) {
    reject(quote(text), " is not an index below ", size);
  }
  return index;
}

Rational parse_number(std::string_view text) {
  const std::size_t slash = text.find('/');
  const Integer denominator =
      slash == std::string_view::npos ? 1 : parse_integer(text.substr(slash + 1));
  require(denominator > 0, "the denominator is not positive");
  return fraction(parse_integer(text.substr(0, slash)), denominator);
}

std::string_view take_token(std::string_view& text) {
  const std::string_view token(text.begin(), std::find(text.begin(), text.end(), ' '));
  require(!token.empty() && token.size() + 1 != text.size(), "a token is missing");
  text.remove_prefix(std::min(token.size() + 1, text.size()));
  return token;
}

Object::Object(const Json& value, Keys keys) : value_(&value) {
  require(value.is_object(), "an object is expected, not ", value.type_name());
  for (const auto& [key, ignored] : value.get_ref<const Json::object_t&>()) {
    if (std::find(keys.begin(), keys.end(), key) == keys.end()) reject("unknown key ", quote(key));
  }
}

bool Object::has(const char* key) const { return value_->contains(key); }

const Json& Object::at(const char* key) const {
  require(has(key), "the key ", key, " is missing");
  return value_->at(key);
}

const Json& Object::array(const char* key) const {
  require(at(key).is_array(), key, " is not an array");
  return at(key);
}

std::vector<Object> Object::objects(const char* key, Keys keys) const {
  std::vector<Object> result;
  for (const Json& item : array(key)) result.emplace_back(item, keys);
  return result;
}

std::string_view Object::text(const char* key) const {
  require(at(key).is_string(), key, " is not a string");
  return at(key).get_ref<const std::string&>();
}

std::vector<std::string_view> Object::texts(const char* key) const {
  std::vector<std::string_view> result;
  result.reserve(array(key).size());
  for (const Json& item : array(key)) {
    require(item.is_string(), key, " holds something other than strings");
    result.emplace_back(item.get_ref<const std::string&>());
  }
  return result;
}

std::size_t Object::count(const char* key, std::size_t least, std::size_t most) const {
  // A negative integer converts to one above 2^63, and so above `most`.
  const Json& value = at(key);
  require(value.is_number_integer() && least <= value.get<std::uint64_t>() &&
              value.get<std::uint64_t>() <= most,
          key, " is not an integer from ", least, " to ", most);
  return value.get<std::uint64_t>();
}

Rational Object::number(const char* key) const {
  return within(key, [whole = text(key)] { return parse_number(whole); });
}

Indices Object::list(const char* key, std::size_t size) const {
  return within(key, [&, whole = text(key)] { return parse_list(whole, size); });
}

std::vector<Indices> Object::lists(const char* key, std::size_t size) const {
  std::vector<Indices> result;
  for (const std::string_view item : texts(key)) {
    require(!item.empty(), key, " holds an empty list");
    result.push_back(within(key, [&] { return parse_list(item, size); }));
  }
  return result;
}

Indices Object::distinct_list(const char* key, std::size_t size) const {
  Indices indices = list(key, size);
  require(!indices.empty(), key, " is empty");
  std::sort(indices.begin(), indices.end());
  const auto twice = std::adjacent_find(indices.begin(), indices.end());
  if (twice != indices.end()) reject(key, " names ", *twice, " twice");
  return indices;
}

Matrix Object::row(const char* key, std::size_t length) const {
  return within(key, [&, whole = text(key)] { return Matrix::parse({whole}, length); });
}

Matrix Object::rows(const char* key, std::size_t length) const {
  return within(key, [&, all = texts(key)] { return Matrix::parse(all, length); });
}

Matrix Object::rows(const char* key, std::size_t length, std::size_t row_count) const {
  require(array(key).size() == row_count, key, " has ", array(key).size(), " rows, not ",
          row_count);
  return rows(key, length);
}

}  // namespace hullproof_check
