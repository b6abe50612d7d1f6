#include "linear_pieces.hpp"

#include <algorithm>

#include "resources.hpp"

namespace hullproof_check {
namespace {

using Form = PiecewiseLinear::Form;

/// The search for pieces recurses once for each.
constexpr std::size_t most_maxima = 256;

void add_times(Form& sum, const Rational& factor, const Form& form) {
  for (const auto& [variable, weight] : form) {
    Rational& entry = sum[variable];
    spend(dot_steps(16, bits_of(entry), bits_of(weight)));
    if ((entry += times(factor, weight)) == 0) sum.erase(variable);
  }
}

Form substituted(const Form& form, const std::vector<Form>& known) {
  Form result;
  for (const auto& [variable, weight] : form) add_times(result, weight, known[variable]);
  return result;
}

/// Whether some point makes all forms positive, by Fourier–Motzkin elimination.
bool has_point(std::set<Form> forms, std::size_t variables) {
  for (std::size_t j = variables; j > 0; --j) {
    std::set<Form> rest;
    std::vector<Form> rising;
    std::vector<Form> falling;
    for (const Form& form : metered(forms)) {
      if (const auto term = form.find(j); term == form.end()) {
        spend(256.0 * form.size());
        rest.insert(form);
      } else {
        add_times((term->second > 0 ? rising : falling).emplace_back(), 1 / abs(term->second),
                  form);
      }
    }
    require_room(4.0 * j * (rest.size() + rising.size() * falling.size()), 64);
    for (const Form& up : rising) {
      for (Form sum : falling) {
        add_times(sum, 1, up);
        rest.insert(std::move(sum));
      }
    }
    forms = std::move(rest);
  }
  return std::ranges::all_of(forms, [](const Form& own) { return !own.empty() && own.at(0) > 0; });
}

}  // namespace

class PiecewiseLinear::Unfolding {
 public:
  Unfolding(const Graph& graph, std::size_t from, const Indices& inputs, PiecewiseLinear& result)
      : graph_(graph), from_(from), inputs_(inputs), result_(result) {}

  const Form& value(std::size_t node, std::size_t unit) {
    spend(256);
    if (const auto found = values_.find({node, unit}); found != values_.end()) return found->second;
    Form form = spelled(node, unit);
    stored_ += 1 + form.size();
    require_room(2.0 * stored_, 64);
    return values_[{node, unit}] = std::move(form);
  }

 private:
  Form spelled(std::size_t node, std::size_t unit) {
    require(node >= from_, "a value depends on node ", node, ", which is before node ", from_);
    if (node == from_) {
      const auto place = std::ranges::lower_bound(inputs_, unit);
      require(place != inputs_.end() && *place == unit, "value ", unit, " of node ", node,
              " is in another group than a value that depends on it");
      return {{1 + (place - inputs_.begin()), 1}};
    }
    if (const auto* sum = graph_[node].as<Affine>()) {
      Form form;
      add_times(form, sum->bias.at(0, unit), {{0, 1}});
      for (const auto& [source, map] : sum->operands) {
        for (const auto& [j, weight] : map->entries(unit))
          add_times(form, fraction(weight, map->weights().denominator()), value(source, j));
      }
      return form;
    }
    std::vector<Form> members;
    if (const auto* rectifier = graph_[node].as<Rectifier>()) {
      members = {value(rectifier->source, unit), {}};
    } else if (const auto* pool = graph_[node].as<Largest>()) {
      for (const std::uint32_t j : pool->window(unit)) {
        add_times(members.emplace_back(), 1, value(pool->source, j));
        require_room(2.0 * (stored_ += 1 + members.back().size()), 64);
      }
    } else {
      reject("node ", node, " is not linear piece by piece");
    }
    require(result_.maxima_.size() < most_maxima, "a group has too many maxima");
    result_.maxima_.push_back(std::move(members));
    return {{inputs_.size() + result_.maxima_.size(), 1}};
  }

  const Graph& graph_;
  std::size_t from_;
  const Indices& inputs_;
  PiecewiseLinear& result_;
  std::map<std::pair<std::size_t, std::size_t>, Form> values_;
  std::size_t stored_ = 0;
};

PiecewiseLinear::PiecewiseLinear(const Graph& graph, std::size_t from, const Indices& inputs,
                                 std::size_t to, const Indices& outputs)
    : inputs_(inputs.size()) {
  Unfolding unfolding(graph, from, inputs, *this);
  for (const std::uint32_t unit : outputs) outputs_.push_back(unfolding.value(to, unit));
}

void PiecewiseLinear::for_pieces(const std::function<void(const std::vector<Form>&)>& visit) const {
  std::vector<Form> known;
  for (std::size_t j = 0; j <= inputs_; ++j) known.push_back({{j, 1}});
  descend({}, known, visit);
}

void PiecewiseLinear::descend(const std::set<Form>& cell, std::vector<Form>& known,
                              const std::function<void(const std::vector<Form>&)>& visit) const {
  const std::size_t next = known.size() - 1 - inputs_;
  if (next == maxima_.size()) {
    std::vector<Form> outputs;
    for (const Form& output : metered(outputs_)) outputs.push_back(substituted(output, known));
    return visit(outputs);
  }
  std::set<Form> members;
  for (const Form& member : metered(maxima_[next])) members.insert(substituted(member, known));
  for (const Form& winner : members) {
    spend(256.0 * (cell.size() + 1) * (inputs_ + 1));
    std::set<Form> part = cell;
    for (const Form& other : members) {
      Form lead = winner;
      add_times(lead, -1, other);
      if (!lead.empty()) part.insert(std::move(lead));
    }
    if (part.size() > cell.size() && !has_point(part, inputs_)) continue;
    known.push_back(winner);
    descend(part, known, visit);
    known.pop_back();
  }
}

}  // namespace hullproof_check
