#include "hullproof/jobs/resumption.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/unfinished_searches.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

using Searches = std::vector<UnfinishedEntry>;

bool is_proof(const Json& claim) {
  return claim.at("kind") == "region" || claim.at("kind") == "robust";
}

/// The decoding trusts what the checker has accepted. Proofs take long, and are only copied.
void check_witnesses(const Json& document) {
  if (std::ranges::all_of(document.at("claims"), is_proof)) return;
  Json own = {{"claims", Json::array()}};
  for (const auto& [key, value] : document.items()) {
    if (key != "claims") own[key] = value;
  }
  std::ranges::remove_copy_if(document["claims"], std::back_inserter(own["claims"]), is_proof);
  Certificate(std::move(own)).check();
}

void with_earlier_run(const std::string& path, const Json& graph,
                      const std::function<void(const Json&, const Searches&)>& take) {
  const auto refuse = [&](std::string_view reason) {
    throw InputError(fmt::format("cannot resume from {}: {}", printable(path), reason));
  };
  try {
    const EarlierRun run = read_earlier_run(path);
    const Json& document = run.certificate.document();
    if (!document.contains("graph") || document.at("graph") != graph)
      throw InputError("it is about another network, or another precision");
    check_witnesses(document);
    take(document, run.searches);
  } catch (const InputError& error) {
    refuse(error.what());
  } catch (const Rejected& error) {
    refuse(error.what());
  } catch (const Json::exception&) {
    refuse("it is not a certificate that a search has left");
  }
}

}  // namespace

std::vector<RegionOutcome> resumed_queries(const std::string& path, const RegionSearch& search,
                                           const std::vector<Query>& queries) {
  std::vector<RegionOutcome> outcomes(queries.size(), Unsettled{});
  const Graph& graph = search.graph();
  with_earlier_run(path, encode_graph(graph), [&](const Json& document, const Searches& searches) {
    constexpr const char* other = "it is about another property, or another precision";
    std::size_t k = 0;
    // Claims stand in the order of the queries.
    for (const Json& claim : document.at("claims")) {
      const bool refutes = claim.at("kind") == "counterexample";
      if (!refutes && (claim.at("kind") != "region" || precision_of(claim) != search.precision()))
        throw InputError(other);
      for (; k < queries.size(); ++k) {
        const Json own = region_claim(queries[k], {}, {});
        if (own["box"] == claim.value("box", Json()) && own["cases"] == claim.at("cases")) break;
      }
      if (k == queries.size()) throw InputError(other);
      if (!refutes) {
        outcomes[k] = decode_proof(claim, claim);
      } else if (auto found =
                     search.witness_at({queries[k].box}, queries[k].cases,
                                       decode_row(claim.value("input", ""), graph.inputs()), {})) {
        outcomes[k] = std::move(*found);
      }
      ++k;
    }
    for (const auto& [index, radius, own] : searches) {
      if (index >= queries.size() ||
          own->question !=
              question_of({queries[index].box}, queries[index].cases, search.precision()))
        throw InputError(other);
      outcomes[index] = Unsettled{.unfinished = own};
    }
  });
  return outcomes;
}

void resume_neighbourhoods(const std::string& path, const Certificate& subject,
                           const Neighbourhoods& how, std::span<Neighbourhood> all) {
  with_earlier_run(
      path, subject.document().at("graph"), [&](const Json& document, const Searches& searches) {
        if (!document.contains("points") ||
            document.at("points") != subject.document().at("points"))
          throw InputError("it is about other points");
        constexpr const char* other =
            "it is about another norm, range, precision or kind of region";
        const std::size_t inputs = document.at("graph").at("inputs");
        std::map<std::string, Neighbourhood*> by_rows;
        for (Neighbourhood& one : all) by_rows[encode_list(one.rows())] = &one;
        const auto named = [&](const Json& list) -> Neighbourhood& {
          const auto found = by_rows.find(list);
          if (found == by_rows.end()) throw InputError(other);
          return *found->second;
        };
        for (const Json& claim : document.at("claims")) {
          if (!is_about(claim, how)) throw InputError(other);
          if (is_proof(claim)) {
            for (const Json& entry : claim.at("regions"))
              named(entry.at("rows")).safe = {unchecked_radius(entry), decode_proof(claim, entry)};
            continue;
          }
          for (const Json& entry : claim.at("inputs")) {
            Neighbourhood& one = named(entry.at("near").at("rows"));
            one.take_witness(unchecked_radius(entry), decode_row(entry.value("input", ""), inputs),
                             decode_row(entry["near"].value("weights", ""), one.rows().size()));
          }
        }
        for (const auto& [index, radius, own] : searches) {
          if (index >= all.size() || !all[index].take_unfinished(radius, own))
            throw InputError(other);
        }
      });
}

}  // namespace hullproof
