// A job's answer as plain values, from which the terminal's text, --json and Python's results are
// all made. It is JSON but for two things that large answers need: numbers stay exact and become
// text only when they are written, and a list makes each entry only when that is read.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hullproof/exact/number.hpp"

namespace hullproof {

class Document;
using Fields = std::map<std::string, Document, std::less<>>;

/// It does not change, and a copy shares its lists and fields.
class Document {  // NOLINT(bugprone-exception-escape): no variant here is ever without a value.
 public:
  struct List {
    std::size_t size;
    std::function<Document(std::size_t)> entry;
  };
  /// Written as "5/2", where a plain Rational is written as "2.5".
  struct Fraction {
    Rational value;
  };
  using Value = std::variant<std::monostate, bool, std::int64_t, std::string, Integer, Rational,
                             Fraction, std::shared_ptr<const List>, std::shared_ptr<const Fields>>;

  Document() = default;
  Document(std::nullptr_t) {}
  Document(std::same_as<bool> auto truth) : value_(truth) {}
  template <std::integral Count>
  requires(!std::same_as<Count, bool>) Document(Count count)
      : value_(static_cast<std::int64_t>(count)) {}
  Document(const char* text) : value_(std::string(text)) {}
  Document(std::string text) : value_(std::move(text)) {}
  Document(const Integer& number) : value_(std::in_place_type<Integer>, number) {}
  Document(const Rational& number) : value_(std::in_place_type<Rational>, number) {}
  Document(Fraction number) : value_(std::move(number)) {}
  Document(List list);
  Document(Fields fields);
  template <class T>
  Document(const std::optional<T>& maybe) : Document(maybe ? Document(*maybe) : Document()) {}
  template <class T>
  Document(std::vector<T> entries)
      : Document(List{entries.size(),
                      [own = std::move(entries)](std::size_t k) -> Document { return own[k]; }}) {}

  const Value& value() const { return value_; }
  /// False for null and for false.
  explicit operator bool() const;
  bool operator==(std::string_view words) const;
  std::size_t count() const { return std::get<std::int64_t>(value_); }
  Rational number() const;
  /// A string, a count or a number as JSON has it, without quotes.
  std::string text() const;

  /// Null if there is no such field.
  Document operator[](std::string_view key) const;
  Document operator[](std::size_t index) const;
  /// Of a list. Null counts as an empty one.
  std::size_t size() const;

  struct Iterator {
    using value_type = Document;
    using difference_type = std::ptrdiff_t;

    const Document* list;
    std::size_t index;

    Document operator*() const { return (*list)[index]; }
    Iterator& operator++() { return ++index, *this; }
    bool operator==(const Iterator&) const = default;
  };
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

  /// A detail is a field that only the wording or a package needs. JSON leaves it out, so no script
  /// comes to rely on it.
  Document as_detail(bool is_detail = true) const;
  /// For fields that stand in many places of one answer. A front end presents them once, and knows
  /// them again by their `identity`, which is null for all else.
  Document as_shared() const;
  const void* identity() const;

  /// Gives `write` the JSON in pieces. It is ASCII, which sends no control character of Unicode's
  /// to a terminal.
  void write_json(const std::function<void(std::string_view)>& write) const;

 private:
  friend class JsonWriter;

  Value value_;
  bool is_detail_ = false;
  bool is_shared_ = false;
};

/// The list of `present(entry)` for each entry. It refers to the entries, and so the answer of a
/// job refers to its result.
template <class T, class Present = std::identity>
Document each(const std::vector<T>& entries, Present present = {}) {
  return Document::List{entries.size(),
                        [&entries, present](std::size_t k) { return present(entries[k]); }};
}
template <class T, class Present = std::identity>
Document each(const std::vector<T>&& entries, Present present = {}) = delete;

/// The fields of both. Those on the right prevail.
Fields operator|(Fields left, Fields right);
Fields& operator|=(Fields& left, Fields right);
/// Each as a detail.
Fields details(Fields fields);

}  // namespace hullproof

template <>
struct fmt::formatter<hullproof::Document> : fmt::formatter<std::string> {
  auto format(const hullproof::Document& value, format_context& context) const {
    return formatter<std::string>::format(value.text(), context);
  }
};
