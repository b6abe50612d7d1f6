// The network's outputs at finitely many inputs.
#include <algorithm>

#include "core/enclosure.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

void require_outputs_within(const Stretch& network, const Matrix& inputs, const Matrix& outputs,
                            const Rational& room) {
  const std::vector<Enclosure> all = enclose(network, inputs);
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (std::size_t k = 0; k < all[i].size(); ++k) {
      const Rational y = outputs.at(i, k);
      require_that(std::max<Rational>(y - all[i][k].lower, all[i][k].upper - y), Is::at_most, room,
                   "how far output ", k, " at row ", i, " may be from the listed one, and within");
    }
  }
}

}  // namespace

std::string check_values(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "inputs", "outputs", "within"});
  const Stretch network = facts.network();
  const bool listed = claim.has("inputs");
  const Matrix own_inputs = listed ? claim.rows("inputs", network.inputs()) : Matrix();
  const Matrix& inputs = listed ? own_inputs : facts.points().coordinates;
  const Matrix outputs = claim.rows("outputs", network.outputs(), inputs.rows());
  if (claim.has("within")) {
    require(facts.version >= 3, "within is of a later version");
    const Rational room = claim.number("within");
    require_outputs_within(network, inputs, outputs, room);
    return words("The network gives the listed outputs to within ", show(room, Round::up), " at ",
                 listed ? "the " + counted(inputs.rows(), "listed input")
                        : "all " + counted(inputs.rows(), "point"),
                 ".");
  }
  const Matrix images = evaluate(network, inputs);
  for (std::size_t i = 0; i < inputs.rows(); ++i) {
    within("the output at row " + std::to_string(i),
           [&] { require_same_point(images, i, outputs, i); });
  }
  std::string statement = "The network ";
  if (inputs.rows() <= 4) {
    for (std::size_t i = 0; i < inputs.rows(); ++i) {
      statement +=
          words(i > 0 ? ", " : "maps ", name_point(inputs, i), " to ", name_point(outputs, i));
    }
    return statement + ".";
  }
  statement += words("gives the listed outputs at ", listed ? "the " : "all ", inputs.rows(),
                     listed ? " listed inputs" : " points");
  if (listed) return statement + ".";
  // An indicator is constant on each class, which is worth saying.
  std::string constants;
  for (const Indices& rows : facts.points().members) {
    const Entries first = outputs.entries(rows[0]);
    const auto differs = [&](std::uint32_t row) { return outputs.entries(row) != first; };
    if (std::any_of(rows.begin(), rows.end(), differs)) return statement + ".";
    constants += words(constants.empty() ? ": " : ", ", name_point(outputs, rows[0]), " on class ",
                       facts.points().names[facts.points().labels[rows[0]]]);
  }
  return statement + constants + ".";
}

}  // namespace hullproof_check
