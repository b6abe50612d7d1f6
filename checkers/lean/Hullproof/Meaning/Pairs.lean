import Hullproof.Meaning.Regions
/-! # Claims about pairs of inputs from a region, in real arithmetic -/
namespace Hullproof
variable {K : Type} [OrderedField K]

def Within (n : Nat) (a b : Nat → K) (e : K) : Prop := ∀ j < n, Near (a j) (b j) e
inductive Measure | euclidean | max | slope (input value : Nat)
/-- A bound on the change of a node, for the change of the input: an upper one if `isMost`. -/
structure Ratio where (node : Nat) (measure : Measure) (isMost : Bool) (bound : Rat)
def Ratio.Compares (r : Ratio) (g : Graph) (x y : Nat → K) : Prop := match r.measure with
  | .slope i _ => (∀ j < g.width 0, j ≠ i → x j = y j) ∧ x i ≤ y i
  | _ => True
def Ratio.Holds (r : Ratio) (g : Graph) (x y : Nat → K) : Prop :=
  let n := g.width 0; let m := g.width r.node
  let a := g.value x r.node; let b := g.value y r.node
  match r.measure, r.isMost with
  | .euclidean, true => dist2 m a b ≤ ⟦r.bound⟧ * dist2 n x y
  | .euclidean, false => ⟦r.bound⟧ * dist2 n x y ≤ dist2 m a b
  | .max, true => ∀ e, Within n x y e → Within m a b (⟦r.bound⟧ * e)
  | .max, false => ∀ e, Within m a b (⟦r.bound⟧ * e) → Within n x y e
  | .slope i k, true => b k - a k ≤ ⟦r.bound⟧ * (y i - x i)
  | .slope i k, false => ⟦r.bound⟧ * (y i - x i) ≤ b k - a k

namespace Says
variable (K) (c : Subject)

def allPairs (d : Domain) (r : Ratio) : Prop :=
  ∀ x y : Nat → K, d.Has c x → d.Has c y → r.Compares c.graph x y → r.Holds c.graph x y

/-- Two different inputs, one from each domain, have the ratio. -/
def onePair (d e : Domain) (x y : Array Rat) (r : Ratio) : Prop :=
  let x : Nat → K := vector x; let y : Nat → K := vector y
  d.Has c x ∧ e.Has c y ∧ ¬ Same (c.graph.width 0) x y ∧ r.Compares c.graph x y ∧
  r.Holds c.graph x y

end Says
end Hullproof
