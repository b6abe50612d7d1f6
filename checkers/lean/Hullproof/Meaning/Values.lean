import Hullproof.Meaning.Core
/-! # Claims about a network's outputs, in real arithmetic -/
namespace Hullproof
variable {K : Type} [OrderedField K]

namespace Says
variable (K) (c : Subject)

/-- The last layer is linear, and its unit `k` is positive on class `k` and negative on the rest. -/
def classification : Prop :=
  c.layers.back?.map (·.activation) = some .linear ∧ c.outputs = c.classes.size ∧
  ∀ i < c.count, ∀ k < c.outputs,
    if k = c.labels.nth i then (0 : K) < c.image c.deepest i k else c.image c.deepest i k < (0 : K)

def values (inputs outputs : Matrix) : Prop :=
  ∀ i < outputs.rows.size, Same (K := K) c.outputs (c.output (inputs.row i)) (outputs.row i)

/-- Along a ray, the lead of one output grows without limit. -/
def ray (origin direction : Array Rat) (winner : Nat) (growth : Rat) : Prop :=
  winner < c.outputs ∧ ∀ t : K, 0 ≤ t → ∀ k < c.outputs, k ≠ winner →
    let y := c.output fun j => vector origin j + t * vector direction j
    ⟦growth⟧ * t < y winner - y k

/-- One output wins throughout the open ball around each point. -/
def radius (radii : Array Rat) : Prop :=
  ∀ i < c.count, ∃ own, ∀ x : Nat → K,
    dist2 (c.width 0) x (c.points.row i) < ⟦radii.nth i⟧ ^ 2 → Wins c.outputs own (c.output x)

end Says
end Hullproof
