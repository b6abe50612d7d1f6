#include "hullproof/io/exact_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

class ExactBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit ExactBuilder(nlohmann::json& root) : slot_(&root) {}

  bool null() override { return put(nullptr); }
  bool boolean(bool value) override { return put(value); }
  bool number_integer(number_integer_t value) override { return put(value); }
  bool number_unsigned(number_unsigned_t value) override { return put(value); }
  bool number_float(number_float_t, const string_t& typed) override { return put(typed); }
  bool string(string_t& value) override { return put(std::move(value)); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(nlohmann::json::object()); }
  bool start_array(std::size_t) override { return open(nlohmann::json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (open_.back()->contains(name)) throw InputError("the key " + shown(name) + " comes twice");
    slot_ = &(*open_.back())[name];
    return true;
  }

  bool parse_error(std::size_t, const std::string&,
                   const nlohmann::json::exception& error) override {
    const std::string_view message = error.what();
    throw InputError(std::string(message.substr(message.find(' ') + 1, 200)));
  }

 private:
  bool put(nlohmann::json value) {
    if (!open_.empty() && open_.back()->is_array()) slot_ = &open_.back()->emplace_back();
    *slot_ = std::move(value);
    return true;
  }

  bool open(nlohmann::json container) {
    if (open_.size() == 16) throw InputError("the JSON is nested more than 16 deep");
    put(std::move(container));
    open_.push_back(slot_);
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::vector<nlohmann::json*> open_;
  nlohmann::json* slot_;
};

}  // namespace

nlohmann::json parse_exact_json(std::string_view text) {
  nlohmann::json root;
  ExactBuilder builder(root);
  nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, true, true);
  return root;
}

void require_keys(const nlohmann::json& object, std::string_view what,
                  const std::vector<std::string_view>& keys, std::size_t required) {
  if (!object.is_object()) throw InputError(fmt::format("{} must be an object in braces", what));
  for (const auto& item : object.items()) {
    if (std::ranges::count(keys, item.key()) > 0) continue;
    throw InputError(fmt::format("{} has no key {}; its keys are {}", what, shown(item.key()),
                                 fmt::join(keys, ", ")));
  }
  for (std::size_t k = 0; k < required; ++k) {
    if (!object.contains(keys[k])) throw InputError(fmt::format("{} needs \"{}\"", what, keys[k]));
  }
}

}  // namespace hullproof
