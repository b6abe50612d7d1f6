import Hullproof.Chain
import Hullproof.Rules.Given
/-! `radius`: the largest output keeps its lead while the input moves less than the lead over
√2 L. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K] {c : Subject}

/-- The square of a Lipschitz constant of the whole network, if a statement gives one. -/
def Proved.squaredSlope (given : Given c) :
    Proved c → Option { bound : Rat // ∀ (K : Type) [FieldFor c.graph K] (x y : Nat → K),
    dist2 c.outputs (c.output x) (c.output y) ≤ ⟦bound⟧ * dist2 (c.width 0) x y }
  | ⟨.distance 0 depth _ upper, holds⟩ =>
    if h : depth = c.deepest then some ⟨upper, fun K _ x y => by subst h; exact (holds K x y).2⟩
    else none
  | ⟨.stretch v bound, holds⟩ =>
    if h : v = c.graph.size - 1 ∧ (c.layers.size = 0 ∨ c.nodes.size = 0) then
      some ⟨bound ^ 2, fun K _ x y => by
        have same (x : Nat → K) := c.output_eq given.ordered (h.2.imp id Array.size_eq_zero_iff.1) x
        have := (holds K).2 x y
        rwa [h.1, (same x).1, (same x).2.1, dist2_congr (same x).2.2 (same y).2.2, ← ofRat_sq]
          at this⟩
    else none
  | _ => none

theorem two_le_sum {n a b} {f : Nat → K} (nonneg : ∀ i < n, 0 ≤ f i) (ha : a < n) (hb : b < n)
    (ne : a ≠ b) : f a + f b ≤ sum n f := by
  have := sum_le (n := n) (f := fun i => (if a = i then f i else 0) + if b = i then f i else 0)
    (g := f) (by grind)
  rwa [sum_add, sum_single, sum_single, if_pos ha, if_pos hb] at this

theorem keeps_lead {gap s t L d r : K} (pos : 0 < gap) (moved : s ^ 2 + t ^ 2 ≤ L * d) (hd : 0 ≤ d)
    (near : d < r ^ 2) (lead : 2 * L * r ^ 2 ≤ gap ^ 2) :
    s - t < gap := Classical.byContradiction fun lost => by
  have := sq_le_sq (Std.le_of_lt pos) (show gap ≤ s - t by grind)
  have := sq_nonneg (s + t); have := mul_pos pos pos
  by_cases slope : 0 < L
  · have := mul_lt_mul slope near; grind
  · have := mul_nonneg (show 0 ≤ -L by grind) hd; grind

def radius : Rule := fun {c} given claim => do
  claim.allow "kind radii"
  c.needPoints
  let radii ← claim.field "radii" (row c.count)
  require (c.outputs > 1 && radii.all (0 ≤ ·)) "there is one output, or a radius is negative"
  let first :: others := given.facts.filterMap (Proved.squaredSlope given)
    | throw "no earlier claim bounds the whole network"
  let ⟨L, bounded⟩ := others.foldl (fun a b => if a.1 ≤ b.1 then a else b) first
  let outputs ← given.enclosures c.deepest
  let gap (i own k : Nat) := outputs.middles.entry i own - outputs.radii.entry i own -
    (outputs.middles.entry i k + outputs.radii.entry i k)
  let ⟨h⟩ ← each c.count (P := fun i => radii.nth i = 0 ∨ ∃ own < c.outputs, ∀ k < c.outputs,
      k ≠ own → let gap := gap i own k; 0 < gap ∧ 2 * L * radii.nth i ^ 2 ≤ gap ^ 2)
    fun i _ => need _ s!"the radius of row {i} is too large"
  return [⟨.radius radii, fun K _ i hi => by
    rcases h i hi with zero | ⟨own, inside, leads⟩
    · refine ⟨0, fun x near => absurd (Std.lt_of_le_of_lt dist2_nonneg near) ?_⟩
      simp [zero, Lean.Grind.Semiring.pow_two, Lean.Grind.Semiring.zero_mul, Std.lt_irrefl]
    refine ⟨own, fun x near => ⟨inside, fun k hk ne => ?_⟩⟩
    have pos := cast_pos K (leads k hk ne).1; have lead := cast_le K (leads k hk ne).2
    have wider : (⟦gap i own k⟧ : K) ≤
        c.output (c.points.row i) own - c.output (c.points.row i) k := by
      have first := (outputs.inside K i hi own inside).2
      have second := (outputs.inside K i hi k hk).1
      simp only [gap, ofRat_sub, ofRat_add, Matrix.ofRat_entry, Subject.image, Subject.output]
        at first second ⊢
      clear h leads bounded lead near pos; grind
    generalize gap i own k = least at pos lead wider
    simp only [ofRat_sq, ofRat_mul, ofRat_two] at lead
    have := keeps_lead pos (Std.le_trans (two_le_sum (f := fun j =>
      (c.output x j - c.output (c.points.row i) j) ^ 2) (fun _ _ => sq_nonneg _) hk inside ne)
      (bounded K x _)) dist2_nonneg near lead
    clear h leads bounded lead near; grind⟩]

end Hullproof
