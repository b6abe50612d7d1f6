#include "reading.hpp"

#include <algorithm>

namespace hullproof_check {

std::string describe_reading(const Json& value, std::size_t version) {
  const Object fields(value,
                      {"as", "divided_by", "clipped", "before", "rounded", "regions", "networks"});
  std::string text;
  const auto say = [&](const std::string& clause) { text += (text.empty() ? "" : "; ") + clause; };
  const auto choice = [&](const char* key, Object::Keys allowed) {
    const std::string_view word = fields.text(key);
    if (std::ranges::count(allowed, word) == 0) reject("unknown value ", quote(word), " of ", key);
    return std::string(word);
  };
  if (fields.has("divided_by")) {
    say("the file's numbers are divided by " + show(fields.number("divided_by")));
  }
  if (fields.has("as")) say("the points are rounded to " + choice("as", {"float32", "float64"}));
  if (fields.has("clipped")) {
    say(choice("clipped", {"points", "nothing"}) == "points"
            ? "the points are clipped to the network file's input ranges, and the network is the "
              "one after that clipping"
            : "the network is its file's for inputs within the ranges to which that clips them");
  }
  if (fields.has("before")) {
    say("the network is the one before its last " +
        choice("before", {"Softmax", "LogSoftmax", "Sigmoid"}));
  }
  if (fields.has("rounded")) {
    say("each factor of a " + choice("rounded", {"BatchNormalization"}) +
        " is rounded to its tensor's precision, so the network is not quite its file's");
  }
  if (fields.has("regions")) {
    require(version >= 3, "regions is of a later version");
    say("the property has " + counted(fields.count("regions", 1, max_width), "region"));
  }
  if (fields.has("networks")) {
    require(version >= 3, "networks is of a later version");
    say(words("the graph is ", fields.count("networks", 2, max_width),
              " networks side by side, whose outputs follow one another"));
  }
  require(!text.empty(), "it is empty");
  return "Given, as a record of how the files were read: " + text + ".";
}

}  // namespace hullproof_check
