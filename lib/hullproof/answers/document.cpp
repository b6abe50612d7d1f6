#include "hullproof/answers/document.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "hullproof/exact/numeral.hpp"

namespace hullproof {

using SharedList = std::shared_ptr<const Document::List>;
using SharedFields = std::shared_ptr<const Fields>;

/// The answer's fields get a line each, and so do the entries of those. All below is on one line.
class JsonWriter {
 public:
  explicit JsonWriter(const std::function<void(std::string_view)>& write) : write_(write) {}

  void add(const Document& document, int depth) {
    if (const void* identity = document.identity()) return add_shared(identity, document, depth);
    const Document::Value& value = document.value();
    if (const auto* fields = std::get_if<SharedFields>(&value)) return add_fields(**fields, depth);
    if (std::holds_alternative<SharedList>(value)) return add_list(document, depth);
    if (const auto* words = std::get_if<std::string>(&value)) return add_string(*words);
    if (std::holds_alternative<std::monostate>(value)) {
      text_ += "null";
    } else if (std::holds_alternative<bool>(value)) {
      text_ += document ? "true" : "false";
    } else if (std::holds_alternative<std::int64_t>(value)) {
      text_ += document.text();
    } else {
      add_string(document.text());
    }
  }

  void flush() {
    write_(text_);
    text_.clear();
  }

 private:
  static constexpr int spread_depths = 2;

  void add_string(const std::string& words) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::ranges::all_of(words, is_plain)) {
      text_.append(1, '"').append(words).append(1, '"');
    } else {
      text_ += nlohmann::json(words).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
    }
  }

  void start_entry(bool is_first, int depth) {
    if (!is_first) text_ += ',';
    if (depth >= spread_depths) return;
    if (text_.size() > 1 << 16) flush();
    text_.append(1, '\n').append(2 * (depth + 1), ' ');
  }

  void close(char bracket, bool is_empty, int depth) {
    if (!is_empty && depth < spread_depths) text_.append(1, '\n').append(2 * depth, ' ');
    text_ += bracket;
  }

  void add_list(const Document& list, int depth) {
    text_ += '[';
    for (std::size_t k = 0; k < list.size(); ++k) {
      start_entry(k == 0, depth);
      add(list[k], depth + 1);
    }
    close(']', list.size() == 0, depth);
  }

  void add_fields(const Fields& fields, int depth) {
    text_ += '{';
    bool is_empty = true;
    for (const auto& [key, value] : fields) {
      if (value.is_detail_) continue;
      start_entry(std::exchange(is_empty, false), depth);
      add_string(key);
      text_ += depth < spread_depths ? ": " : ":";
      add(value, depth + 1);
    }
    close('}', is_empty, depth);
  }

  void add_shared(const void* identity, const Document& document, int depth) {
    std::string& known = shared_[identity];
    text_ += known;
    if (!known.empty()) return;
    const std::size_t start = text_.size();
    add_fields(*std::get<SharedFields>(document.value()), std::max(depth, spread_depths));
    known = text_.substr(start);
  }

  const std::function<void(std::string_view)>& write_;
  std::string text_;
  std::unordered_map<const void*, std::string> shared_;
};

Document::Document(List list) : value_(std::make_shared<const List>(std::move(list))) {}
Document::Document(Fields fields) : value_(std::make_shared<const Fields>(std::move(fields))) {}

Document::operator bool() const {
  const bool* truth = std::get_if<bool>(&value_);
  return truth != nullptr ? *truth : !std::holds_alternative<std::monostate>(value_);
}

bool Document::operator==(std::string_view words) const {
  const auto* own = std::get_if<std::string>(&value_);
  return own != nullptr && *own == words;
}

Rational Document::number() const {
  if (const auto* whole = std::get_if<Integer>(&value_)) return *whole;
  const auto* spelled = std::get_if<Fraction>(&value_);
  return spelled != nullptr ? spelled->value : std::get<Rational>(value_);
}

std::string Document::text() const {
  if (const auto* words = std::get_if<std::string>(&value_)) return *words;
  if (const auto* small = std::get_if<std::int64_t>(&value_)) return std::to_string(*small);
  if (const auto* whole = std::get_if<Integer>(&value_)) return whole->get_str();
  if (const auto* spelled = std::get_if<Fraction>(&value_)) return to_string(spelled->value);
  return decimal_or_fraction(std::get<Rational>(value_));
}

Document Document::operator[](std::string_view key) const {
  const auto* fields = std::get_if<SharedFields>(&value_);
  if (fields == nullptr) return {};
  const auto found = (*fields)->find(key);
  return found != (*fields)->end() ? found->second : Document();
}

Document Document::operator[](std::size_t index) const {
  return index < size() ? std::get<SharedList>(value_)->entry(index) : Document();
}

std::size_t Document::size() const { return *this ? std::get<SharedList>(value_)->size : 0; }

Document Document::as_detail(bool is_detail) const {
  Document marked = *this;
  marked.is_detail_ = is_detail;
  return marked;
}

Document Document::as_shared() const {
  Document marked = *this;
  marked.is_shared_ = std::holds_alternative<SharedFields>(value_);
  return marked;
}

const void* Document::identity() const {
  return is_shared_ ? std::get<SharedFields>(value_).get() : nullptr;
}

void Document::write_json(const std::function<void(std::string_view)>& write) const {
  JsonWriter writer(write);
  writer.add(*this, 0);
  writer.flush();
}

Fields& operator|=(Fields& left, Fields right) {
  right.merge(left);
  return left = std::move(right);
}

Fields operator|(Fields left, Fields right) { return std::move(left |= std::move(right)); }

Fields details(Fields fields) {
  for (auto& [key, value] : fields) value = value.as_detail();
  return fields;
}

}  // namespace hullproof
