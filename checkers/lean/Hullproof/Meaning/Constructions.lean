import Hullproof.Meaning.Distances
import Hullproof.Meaning.Hulls
import Hullproof.Meaning.Values
/-! # Claims that a network is an instance of one of the paper's theorems -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- The bounds of the paper's Theorems 2 to 6 on the hidden layers, given the class of each part. -/
def WithinBounds (number classes : Nat) (owner : Array Nat) (hidden : List Layer) : Bool :=
  let L (k : Nat) : Nat := owner.count k
  let units : Nat := (hidden.map (·.units)).sum
  hidden.all (·.activation = .relu) && match (motive := Nat → Bool) number with
  | 2 => hidden.length = 1 ∧ classes = 2 ∧ (L 0 = 1 ∧ units ≤ L 1 ∨ L 1 = 1 ∧ units ≤ L 0)
  | 3 => hidden.length = 1 ∧ classes = 2 ∧ units ≤ L 0 * L 1
  | 4 => hidden.length = 2 ∧ classes = 2 ∧ units ≤ L 0 * L 1 + max (L 0) (L 1)
  | 5 => hidden.length = 1 ∧ (∀ k < classes, L k = 1) ∧ units ≤ classes * (classes - 1)
  | 6 => hidden.length = 2 ∧ units ≤ ∑ k < classes, L k * (owner.size - L k + 1)
  | _ => false

namespace Says
variable (K) (c : Subject)

/-- The first layer maps class `k` to 0. -/
def vanishes (k : Nat) : Prop :=
  ∀ i < c.count, c.labels.nth i = k → ∀ j < c.width 1, c.image 1 i j = (0 : K)

def withinBounds (number : Nat) (part owner : Array Nat) : Prop :=
  decomposition K c 0 part owner ∧
  WithinBounds number c.classes.size owner
    (c.layers.toList.take (if number = 3 then 1 else c.layers.size - 1))

end Says
end Hullproof
