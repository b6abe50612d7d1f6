import Hullproof.Meaning.Floats
/-! # Claims about a network on a region

With a precision they are about float runs, and else about real arithmetic. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- Inequality `i` is `outputs`ᵢ · y + `inputs`ᵢ · x + `bias`ᵢ ≤ 0, or < 0. A case lists some that
hold at once. -/
structure Cases where
  (outputs inputs : Matrix) (bias : Array Rat) (strict : List Nat) (members : Array (List Nat))
def Cases.Met (q : Cases) (g : Graph) (k : Nat) (x y : Nat → K) : Prop :=
  k < q.members.size ∧ ∀ i ∈ q.members.nth k,
    let level :=
      q.outputs.apply (g.width (g.size - 1)) y i + q.inputs.apply (g.width 0) x i + ⟦q.bias.nth i⟧
    level ≤ 0 ∧ (i ∈ q.strict → level < 0)

/-- The inputs within `range`, and within `radius` of the hull of `rows`. A distance in coordinate
`j` counts in units of `scales`ⱼ. -/
structure Neighbourhood where
  (rows : List Nat) (radius : Rat) (euclidean : Bool) (scales : Array Rat)
  range : Option (Array Rat × Array Rat)
def Neighbourhood.Has (b : Neighbourhood) (c : Subject) (x : Nat → K) : Prop :=
  let n := c.graph.width 0
  (∀ ends ∈ b.range, InBox n ends.1 ends.2 x) ∧
  ∃ centre : Nat → K, InHull n c.points.row (· ∈ b.rows) centre ∧
    (∀ j < n, Near (x j) (centre j) ⟦b.radius * b.scales.nth j⟧) ∧
    (b.euclidean → (∑ j < n, (⟦(b.scales.nth j)⁻¹⟧ * (x j - centre j)) ^ 2) ≤
      (⟦b.radius⟧ : K) ^ 2)
inductive Domain | box (lower upper : Array Rat) | around (b : Neighbourhood)
def Domain.Has (c : Subject) (x : Nat → K) : Domain → Prop
  | box lower upper => InBox (c.graph.width 0) lower upper x
  | around b => b.Has c x
/-- Each sum of node `v` has an allowance in the run `z`, so it is far from an overflow. -/
def Graph.HasRoom (g : Graph) (p : Precision) (z : Nat → Nat → K) (v : Nat) : Prop :=
  ∀ sums ∈ (g.nth v).affine?, ∀ i < g.width v, ∃ reach e,
    g.Reaches reach z v ∧ sums.allowance p i (sums.terms reach i) id = some e
variable (K) in
/-- The model of a float run applies to the network, to each input of the domain, and at each step
of each run from there. -/
def Domain.Covered (d : Domain) (c : Subject) (p : Precision) : Prop :=
  c.graph.Suits p ∧ c.graph.Short p ∧ (∀ x : Nat → K, d.Has c x → p.InRange (c.graph.width 0) x) ∧
  ∀ z : Nat → Nat → K, c.graph.IsRun p z → d.Has c (z 0) →
    ∀ v < c.graph.size, 0 < v → c.graph.HasRoom p z v

/-- The output at `x` has the property `P`: with all true weights, or in the one run `inOrder`. -/
def Graph.Gives (g : Graph) (x : Array Rat) (P : (Nat → K) → Prop) : Option Precision → Prop
  | none => ∀ z, g.IsRun none z → Same (g.width 0) (z 0) (vector x) → P (z (g.size - 1))
  | some p => g.Suits p ∧ ∃ printed, g.inOrder p x = some printed ∧ P (vector printed)

namespace Says
variable (K) (c : Subject)

/-- No run from the domain meets any case. -/
def region (d : Domain) (cases : Cases) (p : Option Precision) : Prop :=
  (∀ q ∈ p, d.Covered K c q) ∧
  ∀ z : Nat → Nat → K, c.graph.IsRun p z → d.Has c (z 0) →
    ∀ k, ¬ cases.Met c.graph k (z 0) (z (c.graph.size - 1))

/-- The input `x` lies in the domain, and meets case `k`. -/
def counterexample (d : Domain) (cases : Cases) (k : Nat) (x : Array Rat) (p : Option Precision) :
    Prop :=
  d.Has (K := K) c (vector x) ∧ c.graph.Gives (K := K) x (cases.Met c.graph k (vector x)) p

/-- Output `own` wins in each run from the neighbourhood. -/
def robust (around : Neighbourhood) (own : Nat) (p : Option Precision) : Prop :=
  (∀ q ∈ p, (Domain.around around).Covered K c q) ∧
  ∀ z : Nat → Nat → K, c.graph.IsRun p z → around.Has c (z 0) →
    Wins (c.graph.width (c.graph.size - 1)) own (z (c.graph.size - 1))

/-- The input `x` lies in the neighbourhood, and output `own` does not win there. -/
def broken (around : Neighbourhood) (own : Nat) (x : Array Rat) (p : Option Precision) : Prop :=
  around.Has (K := K) c (vector x) ∧
  c.graph.Gives (K := K) x (¬ Wins (c.graph.width (c.graph.size - 1)) own ·) p

end Says
end Hullproof
