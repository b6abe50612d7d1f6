import Hullproof.Functions
/-! The names of curves and staircases. -/
namespace Hullproof

def Curve.names : List (String × Curve) := [
  ("exp", .exp), ("log", .log), ("sqrt", .sqrt), ("reciprocal", .reciprocal), ("square", .square),
  ("cube", .cube), ("sin", .sin), ("cos", .cos), ("sigmoid", .sigmoid), ("tanh", .tanh),
  ("erf", .erf), ("softplus", .softplus), ("elu", .elu), ("silu", .silu), ("gelu", .gelu)]
def Staircase.names : List (String × Staircase) :=
  [("floor", .floor), ("round", .round), ("step", .step), ("sign", .sign)]

end Hullproof
