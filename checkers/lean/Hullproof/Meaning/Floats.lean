import Hullproof.Meaning.Runs
/-! # Claims about doubts and float runs

The model of a run describes a float program only where nothing overflows and no sum is too long. So
a statement about float runs also says that the model applies. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- The weights as the certificate lists them: those of a convolution are its filters. -/
def Operand.stored (a : Operand) : Matrix := (a.convolution.map (·.1.filters)).getD a.weights
/-- Each affine node says how it is rounded. Unless it is exact, its weights are within range. -/
def Graph.Suits (g : Graph) (p : Precision) : Prop :=
  ∀ v < g.size, ∀ sums ∈ (g.nth v).affine?, sums.roundings ≠ none ∧
    (sums.roundings ≠ some 0 → ∀ a ∈ sums.operands,
      ∀ row ∈ a.stored.rows, ∀ term ∈ row, (a.stored.scale * term.2).abs < p.huge)
/-- No sum that is rounded has more terms and roundings than 1/(2u). -/
def Graph.Short (g : Graph) (p : Precision) : Prop :=
  ∀ v < g.size, ∀ sums ∈ (g.nth v).affine?, sums.roundings ≠ some 0 → ∀ i < g.width v,
    2 * (sums.roundings.getD 0 + (sums.terms (fun _ _ => 0) i).length) ≤ 2 ^ p.digits
def Precision.InRange (p : Precision) (n : Nat) (x : Nat → K) : Prop :=
  ∀ j < n, ∃ m < p.huge, Near (x j) 0 ⟦m⟧

/-- Each sum of node `v` has an allowance in this run: it is short, and far from an overflow. -/
def Graph.AllowsAt (g : Graph) (p : Precision) (z : Nat → Nat → K) (v : Nat) : Prop :=
  ∀ sums ∈ (g.nth v).affine?, ∀ i < g.width v, ∃ reach total e,
    g.Reaches reach z v ∧ Near (sums.value g z i) 0 ⟦total⟧ ∧
    sums.sharpAllowance p i (sums.terms reach i) total = some e
/-- The model applies at every step of every run from the input `x`. -/
def Graph.Covers (g : Graph) (p : Precision) (x : Nat → K) : Prop :=
  g.Suits p ∧ p.InRange (g.width 0) x ∧
  ∀ z, g.RunsFrom p x z → ∀ v < g.size, p.InRange (g.width v) (z v) ∧ (0 < v → g.AllowsAt p z v)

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
  let g := c.graph
  g.Covers (K := K) p (c.points.row i) ∧ ∀ y : Nat → K, g.Prints p (c.points.row i) y →
    ∀ k < g.width (g.size - 1), Near (y k) (g.value (c.points.row i) (g.size - 1) k) ⟦error.nth k⟧

/-- Whether some `given` outputs for point `i` are further than that from the exact ones. -/
def outside (i : Nat) (given error : Array Rat) (isOutside : Bool) : Prop :=
  let g := c.graph
  isOutside = false ↔ ∀ k < g.width (g.size - 1),
    Near (K := K) ⟦given.nth k⟧ (g.value (c.points.row i) (g.size - 1) k) ⟦error.nth k⟧

/-- At each point but those of `except`, its class wins in what each float run prints. -/
def floatClassification (p : Precision) (except : List Nat) : Prop :=
  let g := c.graph
  ∀ i < c.count, i ∉ except → g.Covers (K := K) p (c.points.row i) ∧
    ∀ y : Nat → K, g.Prints p (c.points.row i) y → Wins (g.width (g.size - 1)) (c.labels.nth i) y

end Says
end Hullproof
