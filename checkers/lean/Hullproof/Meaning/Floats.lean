import Hullproof.Meaning.Runs
/-! # Claims about doubts and float runs -/
namespace Hullproof
variable {K : Type} [OrderedField K]

namespace Says
variable (K) (c : Subject)

/-- With all true weights, the outputs at these inputs are near those listed. -/
def valuesWithin (inputs outputs : Matrix) (error : Rat) : Prop :=
  ∀ i < outputs.rows.size, ∀ z : Nat → Nat → K,
    let g := c.graph
    g.IsRun none z → Same (g.width 0) (z 0) (inputs.row i) →
    ∀ k < g.width (g.size - 1), Near (z (g.size - 1) k) (outputs.row i k) ⟦error⟧

/-- At inputs up to a size, the true weights and the listed ones give values near each other. -/
def drift (size bound : Rat) : Prop :=
  ∀ z : Nat → Nat → K, c.graph.IsRun none z → (∀ j < c.graph.width 0, Near (z 0 j) 0 ⟦size⟧) →
    ∀ v < c.graph.size, ∀ i < c.graph.width v, Near (z v i) (c.graph.value (z 0) v i) ⟦bound⟧

/-- Each float run at point `i` prints outputs near the exact ones. -/
def rounding (p : Precision) (i : Nat) (error : Array Rat) : Prop :=
  ∀ y : Nat → K,
    let g := c.graph
    g.Prints p (c.points.row i) y →
    ∀ k < g.width (g.size - 1), Near (y k) (g.value (c.points.row i) (g.size - 1) k) ⟦error.nth k⟧

/-- Whether some `given` outputs for point `i` are further than that from the exact ones. -/
def outside (i : Nat) (given error : Array Rat) (isOutside : Bool) : Prop :=
  let g := c.graph
  isOutside = false ↔ ∀ k < g.width (g.size - 1),
    Near (K := K) ⟦given.nth k⟧ (g.value (c.points.row i) (g.size - 1) k) ⟦error.nth k⟧

def floatClassification (p : Precision) (except : List Nat) : Prop :=
  ∀ i < c.count, i ∉ except → ∀ y : Nat → K, c.graph.Prints p (c.points.row i) y →
    Wins (c.graph.width (c.graph.size - 1)) (c.labels.nth i) y

end Says
end Hullproof
