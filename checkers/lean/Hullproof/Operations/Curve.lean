import Hullproof.Enclosed.Unary
/-! A curve: f(t) for each value t of an earlier node, where f is exp, sin or the like. -/
namespace Hullproof.Curve
open Unary (At allLines)
variable {g : Graph} {v source : Nat} {f : Curve} {p : Option Precision} {S : Run g p → Prop}

def names : List (String × Curve) := [
  ("exp", .exp), ("log", .log), ("sqrt", .sqrt), ("reciprocal", .reciprocal), ("square", .square),
  ("cube", .cube), ("sin", .sin), ("cos", .cos), ("sigmoid", .sigmoid), ("tanh", .tanh),
  ("erf", .erf), ("softplus", .softplus), ("elu", .elu), ("silu", .silu), ("gelu", .gelu)]
def reader : Reader := Unary.reader "curve" .curve names

def stretch (site : At g v source (.curve f)) (stretchOf : (u : Nat) → Check (Stretch g u)) :
    Check { square // g.Stretches 0 v square } := do
  let some ⟨L, gentle⟩ := steepest (← constants.get) f | throw "the curve has no steepest slope"
  let ⟨bound, _, before⟩ ← stretchOf source
  have own : g.Stretches source v (L ^ 2) := fun K _ x y => by
    have := site.lawful K
    rw [dist2_congr (site.value x) (site.value y), site.same, dist2, dist2, mul_sum, ofRat_sq]
    exact sum_le fun _ _ => (gentle K).square ..
  return ⟨_, before.trans own (sq_nonneg L) Rat.le_refl⟩

/-- The lowest and the highest corner are the intercepts of the lines of slope 0. -/
def bounds (site : At g v source (.curve f)) (step : Rat) (b : Branch S) :
    Check (FirstBounds S v) := do
  let ⟨r, holds⟩ ← b.range source
  let ⟨domain⟩ ← each (g.width v) fun i _ => need (inDomain f (r.lower.nth i) (r.upper.nth i))
    s!"the argument of value {i} of node {v} may leave the domain of its curve"
  let ⟨all, _, h⟩ ← allLines site step b
  let lower i := let low := down step ((all.nth i).lower.intercept 0)
    if neverNegative f then max low 0 else low
  return .exact site.inside site.unrounded
    (table (g.width v) fun i => (lower i, -down step ((all.nth i).upper.intercept 0)))
    fun w hw i hi => by
      have := site.lawful w.K
      have low := Std.le_trans (down_le w.K step _) ((h i hi w hw).lower 0)
      have high := Std.le_trans (down_le w.K step _) ((h i hi w hw).upper 0)
      have pos (never : neverNegative f) : 0 ≤ w.z v i := site.run w hi ▸
        curve_nonneg never (domain i hi) ((holds w hw).inside i (site.same ▸ hi)).1
      have := max_cases w.K (down step ((all.nth i).lower.intercept 0)) 0
      simp only [nth_table _ hi, lower, ofRat_neg, ofRat_zero, ofRat_ite] at *
      clear h domain holds; grind

def kind (h : (g.nth v).operation = .curve source f) : Kind g v :=
  Unary.kind (f := .curve f) h stretch fun site step => bounds site step

end Hullproof.Curve
