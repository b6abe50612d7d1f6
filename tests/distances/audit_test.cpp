#include "hullproof/distances/audit/audit.hpp"

#include <rapidcheck/catch.h>

#include <catch2/catch.hpp>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/distances/audit/kernel_norm.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "small_graphs.hpp"

namespace hullproof {
namespace {

TEST_CASE("the checker accepts a kernel's bound, and nothing a little below it") {
  rc::prop("", [] {
    const LinearMap map = testing::any_convolution(testing::pick(1, 12));
    const KernelNorm norm = bound_kernel_norm(map, 1e8).value();
    Graph graph(map.columns());
    graph.add_affine({{0, map}}, Vector(map.rows()));
    const auto check = [&](const Rational& bound) {
      certify(graph, Audit{.nodes = {{}, {bound, {{bound, {}, norm.squarings}}}}}).check();
    };
    const Rational bound = root_towards(Towards::above, norm.square, 12);
    check(bound);
    if (bound > 0) RC_ASSERT_THROWS_AS(check(bound * fraction(999'999, 1'000'000)), Rejected);
  });
}

TEST_CASE("a leaky unit stretches by its steeper side, at any slope") {
  for (int thirds = -12; thirds <= 12; ++thirds) {
    const Rational slope = fraction(thirds, 3);
    Graph graph(2);
    testing::add_leaky(graph, slope);
    Budget budget;
    const Audit audit = audit_graph({graph, {}}, {}, budget);
    const Rational constant = std::max<Rational>(1, abs(slope));
    CHECK(audit.nodes.back().stretch == constant);
    CHECK(audit.steepest.value().ratio == constant * constant);
    CHECK_NOTHROW(certify(graph, audit).check());
  }
}

TEST_CASE("a spent budget leaves a weaker bound that is still proved") {
  Budget spent;
  spent.limit_to(0);
  rc::prop("", [&] {
    const Graph graph = testing::any_graph();
    const Audit audit = audit_graph({graph, {}}, {}, spent);
    RC_ASSERT(!certify(graph, audit).check().empty());
    RC_ASSERT(!audit.steepest);
  });
}

TEST_CASE("any graph gets a Lipschitz bound that the checker accepts, and that no pair exceeds") {
  rc::prop("", [] {
    const Graph graph = testing::any_graph();
    Certificate certificate;
    certificate.set_graph(graph);
    const Rational bound = add_lipschitz_claims(certificate, graph, {}).value();
    RC_ASSERT(!certificate.check().empty());
    const Vector x = testing::mixed_numbers(graph.inputs());
    const Vector y = testing::mixed_numbers(graph.inputs());
    RC_ASSERT(squared_distance(evaluate(graph, x), evaluate(graph, y)) <=
              bound * bound * squared_distance(x, y));
  });
}

TEST_CASE("the checker accepts what any convolution is found to keep, and nothing a little above") {
  rc::prop("", [] {
    const LinearMap map = testing::any_convolution(testing::pick(1, 12));
    Graph graph(map.columns());
    graph.add_affine({{0, map}}, Vector(map.rows()));
    Audit audit{.nodes = audit_nodes(graph, {}), .shares = kept_shares(graph, 1, 1e9, {})};
    RC_PRE(!audit.shares.empty());
    certify(graph, audit).check();
    std::get<LinearProof>(audit.shares[0].proof).factor *= fraction(101, 100);
    RC_ASSERT_THROWS_AS(certify(graph, audit).check(), Rejected);
  });
}

}  // namespace
}  // namespace hullproof
