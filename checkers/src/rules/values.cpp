// The network's outputs at finitely many inputs.
#include <algorithm>

#include "rules.hpp"

namespace hullproof_check {

std::string check_values(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "inputs", "outputs"});
  const Stretch network = facts.network();
  const bool listed = claim.has("inputs");
  const Matrix own_inputs = listed ? claim.rows("inputs", network.inputs()) : Matrix();
  const Matrix& inputs = listed ? own_inputs : facts.points().coordinates;
  const Matrix outputs = claim.rows("outputs", network.outputs(), inputs.rows());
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
