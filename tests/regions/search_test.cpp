#include "hullproof/regions/search.hpp"

#include <rapidcheck/catch.h>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/region_claims.hpp"
#include "small_graphs.hpp"

namespace hullproof {
namespace {

TEST_CASE("at every caution, the search gives a true witness or a proof that the checker accepts") {
  rc::prop("", [] {
    const Graph graph = testing::any_graph();
    const Vector centre = testing::mixed_numbers(graph.inputs());
    Query query{{centre, centre}, {}};
    query.box.most[0] += 1;
    query.box.least.back() -= fraction(1, 3);
    // The first output exceeds its value at the centre, perhaps by some more.
    const Rational level = evaluate(graph, centre)[0] + testing::pick(0, 2);
    const Inequality exceeds{.outputs = {{0, -1}}, .bias = level, .strict = true};
    query.cases = {{exceeds}};
    const RegionSearch search(graph);
    std::set<std::size_t> verdicts;
    for (const Caution caution : {Caution::usual, Caution::ample, Caution::exact}) {
      const RegionOutcome outcome = search.decide({query.box}, query.cases, {}, caution);
      verdicts.insert(outcome.index());
      if (const auto* found = std::get_if<Witness>(&outcome)) {
        RC_ASSERT(query.box.contains(found->input));
        RC_ASSERT(exceeds.holds_at(found->input, evaluate(graph, found->input)));
        continue;
      }
      Certificate certificate;
      certificate.set_graph(graph);
      certificate.add(region_claim(query, std::get<RegionProof>(outcome), std::nullopt));
      RC_ASSERT(certificate.check().size() == 2U);
    }
    RC_ASSERT(verdicts.size() == 1U);
  });
}

TEST_CASE("a proof that is too short for its arithmetic is lengthened") {
  // Each token `l` copies the list, which the checker counts as much work.
  std::string proof = "i1 l1:0";
  for (int k = 0; k < 100'000; ++k) proof += ",0";
  for (int k = 0; k < 35'000; ++k) proof += " l1:0";
  const Query query{{{0}, {1}}, {{{.outputs = {{0, 1}}, .bias = 1}}}};
  Certificate certificate(nlohmann::json::parse(R"({"format": "hullproof-certificate",
      "version": 3, "graph": {"inputs": 1, "nodes": [{"rectifies": 0}]}, "claims": []})"));
  certificate.add(region_claim(query, {{}, {proof + " c0"}}, std::nullopt));
  CHECK(certificate.check_and_lengthen().size() == 2);
  CHECK(certificate.document()["claims"][0]["proof"][0].get<std::string>().starts_with("l l "));
}

}  // namespace
}  // namespace hullproof
