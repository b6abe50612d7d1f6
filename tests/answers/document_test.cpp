#include "hullproof/answers/document.hpp"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

namespace hullproof {
namespace {

std::string json_of(const Document& document) {
  std::string text;
  document.write_json([&](std::string_view piece) { text += piece; });
  return text;
}

TEST_CASE("a document's JSON has exact numbers as strings, and no details") {
  const Rational half = fraction(5, 2);
  const Fields fields =
      Fields{{"count", 3},
             {"numbers", std::vector<Document>{Integer(7), half, Document::Fraction{half}}},
             {"empty", Vector()},
             {"unknown", std::optional<bool>()},
             {"only_details", details({{"hidden", true}})}} |
      details({{"a_detail", 1}});
  CHECK(nlohmann::json::parse(json_of(fields)) == nlohmann::json::parse(R"({
      "count": 3, "numbers": ["7", "2.5", "5/2"], "empty": [], "unknown": null,
      "only_details": {}})"));
  CHECK(Document(fields)["a_detail"].count() == 1);
}

TEST_CASE("a document's JSON is ASCII, whatever its keys and strings hold") {
  const std::string name = "a\"\\\n\u2028\x7f";
  const std::string text = json_of(Fields{{name, name}, {"broken", "\xff"}});
  CHECK(std::ranges::all_of(text, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
  CHECK(nlohmann::json::parse(text) == nlohmann::json{{name, name}, {"broken", "\uFFFD"}});
}

TEST_CASE("shared fields are made once, and written wherever they stand in a long list") {
  constexpr std::size_t size = 20'000;
  int made = 0;
  const Document weights = Document::List{1, [&](std::size_t) { return ++made; }};
  const Document plane = Document(Fields{{"weights", weights}}).as_shared();
  const auto entry = [&](std::size_t k) { return Fields{{"k", k}, {"plane", plane}}; };
  const auto read = nlohmann::json::parse(json_of(Fields{{"all", Document::List{size, entry}}}));
  CHECK(made == 1);
  CHECK(read["all"].size() == size);
  CHECK(read["all"].back() == nlohmann::json{{"k", size - 1}, {"plane", {{"weights", {1}}}}});
}

}  // namespace
}  // namespace hullproof
