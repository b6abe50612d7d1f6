#include "hullproof/testing/hunt/hunt.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"
#include "hullproof/run/parallel.hpp"
#include "hullproof/testing/hunt/shrinking.hpp"

namespace hullproof {
namespace {

enum class Trial { irrelevant, holds, open, fails };

void require_defined(const Family& family, const Condition& condition) {
  using Needs = Quantity::Needs;
  for (const std::size_t index : condition.quantities_used()) {
    const Needs needs = quantities()[index].needs;
    const auto require = [&](bool met, const char* what) {
      if (!met)
        throw InputError(fmt::format("{} needs a family {}", quantities()[index].name, what));
    };
    if (needs == Needs::second_layer)
      require(family.second_layer.has_value(), "with a second layer");
    if (needs >= Needs::layer) require(family.layer.has_value(), "with a layer");
    if (needs == Needs::cascade) require(!family.layer, "without a layer");
    if (needs == Needs::points || needs == Needs::layer || needs == Needs::second_layer) continue;
    require(family.classes.least >= 2, "with two or more classes");
    if (needs == Needs::two_classes || needs == Needs::layer_and_two_classes) {
      require(family.classes.most == 2, "with exactly two classes");
    }
  }
}

bool adds_read_out(const Condition& condition) {
  return std::ranges::any_of(condition.quantities_used(),
                             [](std::size_t index) { return quantities()[index].adds_read_out; });
}

class Hunter {
 public:
  Hunter(const Conjecture& conjecture, const Budget& budget, Hunt& result)
      : conjecture_(conjecture), budget_(budget), quiet_(budget.quiet()), result_(result) {}

  /// False once a counterexample is found.
  bool offer(const GridInstance& instance) {
    batch_.push_back(instance);
    return batch_.size() < 128 || flush();
  }

  /// The first failure in the order of offering wins, whatever the number of threads.
  bool flush() {
    const std::vector<GridInstance> batch = std::exchange(batch_, {});
    std::vector<Trial> trials(batch.size());
    parallel_for(batch.size(), [&](std::size_t k) {
      Specimen specimen = specimen_of(batch[k]);
      trials[k] = examine(specimen);
    });
    for (std::size_t k = 0; k < batch.size(); ++k) {
      ++result_.tried;
      result_.relevant += trials[k] == Trial::irrelevant ? 0 : 1;
      result_.open += trials[k] == Trial::open ? 1 : 0;
      if (trials[k] != Trial::fails) continue;
      GridInstance smallest = batch[k];
      // Near a deadline, a second search may give wider bounds than the first.
      if (!keep_if_failing(smallest)) {
        ++result_.open;
        continue;
      }
      shrink(conjecture_.family, smallest,
             [&](const GridInstance& it) { return keep_if_failing(it); });
      return false;
    }
    budget_.progress(fmt::format("{} instances tried", result_.tried));
    return true;
  }

 private:
  Specimen specimen_of(const GridInstance& instance) const {
    Specimen specimen{conjecture_.family.points_of(instance), std::nullopt};
    if (!conjecture_.family.layer) return specimen;
    specimen.depth =
        specimen.network.emplace(conjecture_.family.network_of(instance)).layers.size();
    specimen.may_get_read_out = adds_read_out(conjecture_.claim) ||
                                std::ranges::any_of(conjecture_.hypotheses, adds_read_out);
    return specimen;
  }

  Trial examine(Specimen& specimen) const {
    quiet_.poll();
    for (const Condition& hypothesis : conjecture_.hypotheses) {
      if (hypothesis.holds(specimen, quiet_) != true) return Trial::irrelevant;
    }
    const std::optional<bool> claim = conjecture_.claim.holds(specimen, quiet_);
    return !claim ? Trial::open : *claim ? Trial::holds : Trial::fails;
  }

  bool keep_if_failing(const GridInstance& instance) {
    Specimen specimen = specimen_of(instance);
    if (examine(specimen) != Trial::fails) return false;
    if (specimen.network && !specimen.audit) specimen.audit = audit_network(*specimen.network);
    result_.counterexample = std::move(specimen);
    return true;
  }

  const Conjecture& conjecture_;
  const Budget& budget_;
  Budget quiet_;
  Hunt& result_;
  std::vector<GridInstance> batch_;
};

}  // namespace

Hunt hunt(const Conjecture& conjecture, const HuntOptions& options, const Budget& budget) {
  constexpr std::uint64_t most_enumerated = 1'000'000'000;
  const Family& family = conjecture.family;
  family.validate();
  require_defined(family, conjecture.claim);
  for (const Condition& hypothesis : conjecture.hypotheses) require_defined(family, hypothesis);
  Hunt result;
  result.family_size = family.size();
  if (options.exhaustive && result.family_size > most_enumerated) {
    throw InputError(
        fmt::format("the family has {} instances, too many to enumerate (the limit is {}); make it "
                    "smaller, or leave out {} to sample it",
                    approximate(result.family_size), most_enumerated, flag("exhaustive")));
  }
  result.exhaustive = options.exhaustive || result.family_size <= options.samples;
  Hunter hunter(conjecture, budget, result);
  try {
    if (result.exhaustive)
      family.enumerate([&](const GridInstance& it) { return hunter.offer(it); });
    for (std::uint64_t k = 0; !result.exhaustive && k < options.samples; ++k) {
      if (!hunter.offer(family.sample(budget.seed, k))) break;
    }
    hunter.flush();
  } catch (const OutOfTime&) {
    result.stopped = true;
  }
  return result;
}

}  // namespace hullproof
