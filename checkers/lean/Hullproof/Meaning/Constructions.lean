import Hullproof.Meaning.Distances
import Hullproof.Meaning.Hulls
import Hullproof.Meaning.Values
/-! # Claims that a network is an instance of one of the paper's theorems -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- The first `depth` layers are `relu` layers, of at most `units` units in all. -/
abbrev Subject.Rectifies (c : Subject) (depth units : Nat) : Prop :=
  depth ≤ c.layers.size ∧ (∀ l < depth, (c.layers.nth l).activation = .relu) ∧
  (∑ l < depth, (c.layers.nth l).units) ≤ units

namespace Says
variable (K) (c : Subject)

/-- The first layer maps class `k` to 0. -/
def vanishes (k : Nat) : Prop :=
  ∀ i < c.count, c.labels.nth i = k → ∀ j < c.width 1, c.image 1 i j = (0 : K)

/-- Theorems 2 to 6, for a DCHD in which class k has `L k` parts. -/
def construction (number : Nat) (part owner : Array Nat) : Prop :=
  let m := c.classes.size
  let L (k : Nat) : Nat := owner.count k
  let Separates (depth units : Nat) :=
    c.Rectifies depth units ∧ c.layers.size = depth + 1 ∧ classification K c
  decomposition K c 0 part owner ∧ match number with
  | 2 => m = 2 ∧ ∃ k < 2, L k = 1 ∧ vanishes K c k ∧ Separates 1 (L (1 - k))
  | 3 => m = 2 ∧ c.Rectifies 1 (L 0 * L 1) ∧ ∃ part' owner', decomposition K c 1 part' owner' ∧
    ∃ k < 2, owner'.count k = 1 ∧ owner'.count (1 - k) ≤ L (1 - k)
  | 4 => m = 2 ∧ Separates 2 (L 0 * L 1 + max (L 0) (L 1))
  | 5 => (∀ k < m, L k = 1) ∧ Separates 1 (m * (m - 1))
  | 6 => Separates 2 (∑ k < m, L k * (owner.size - L k + 1))
  | _ => False

/-- Theorem 11: each of the `depth` hidden layers is orthogonal and bidirectional, and after them
each class is linearly separable from the rest. -/
def orthogonal (depth : Nat) : Prop :=
  0 < depth ∧ c.layers.size = depth + 1 ∧ classification K c ∧
  ∀ l < depth, ∃ units, twoSided c l units ∧ gram c l units 0 none none

end Says
end Hullproof
