// From a file's text to JSON. The library's own tree builder would keep the last of two equal keys,
// so that two readers could see two certificates in one file.
#include <hullproof_check/check.hpp>
#include <nlohmann/json.hpp>

#include "file_text.hpp"
#include "object.hpp"

namespace hullproof_check {
namespace {

constexpr std::size_t max_nesting = 16;

class TreeBuilder {
 public:
  TreeBuilder(Json& root, std::size_t most_values) : slot_(&root), values_left_(most_values) {}

  bool null() { return put(nullptr); }
  bool boolean(bool value) { return put(value); }
  /// The parser calls this for every integer with a sign, −0 too.
  static bool number_integer(std::int64_t /*value*/) { reject("an integer has a minus sign"); }
  bool number_unsigned(std::uint64_t value) { return put(value); }
  bool number_float(double value, const std::string& /*text*/) { return put(value); }
  bool string(std::string& value) { return put(value); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return end_array(); }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool key(std::string& name) {
    if (open_.back()->contains(name)) reject("the key ", quote(name), " is repeated");
    require(open_.back()->size() < 16, "an object has too many keys");
    slot_ = &(*open_.back())[name];
    return true;
  }
  static bool parse_error(std::size_t byte, const std::string& /*token*/,
                          const Json::exception& /*error*/) {
    reject("the file is not JSON, or is cut short, at byte ", byte);
  }

 private:
  bool put(Json value) {
    require(values_left_-- > 0,
            "the file unpacks to too many values; if you trust it, unpack it first");
    if (!open_.empty() && open_.back()->is_array()) {
      require(value.is_string() || value.is_object(), "an array holds a ", value.type_name());
      slot_ = &open_.back()->emplace_back();
    }
    *slot_ = std::move(value);
    return true;
  }
  bool open(Json empty) {
    require(open_.size() < max_nesting, "the JSON is nested more than ", max_nesting, " deep");
    put(std::move(empty));
    open_.push_back(slot_);
    return true;
  }

  Json* slot_;
  std::size_t values_left_;
  std::vector<Json*> open_;
};

}  // namespace

Json read_document(const std::string& path) {
  Json document;
  const auto [text, stored] = read_text(path);
  TreeBuilder builder(document, (1 << 22) + 4 * stored);
  require(Json::sax_parse(text, &builder), "the file is not JSON");
  return document;
}

}  // namespace hullproof_check
