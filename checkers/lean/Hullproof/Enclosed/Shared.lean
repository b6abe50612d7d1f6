import Hullproof.Curves.Corners
import Hullproof.Operations.Laws
/-! What curves, staircases and products have in common. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {v : Nat}

/-- The binary places to which heights are worked out. In fractions they serve for points too. -/
def placesFor (step : Rat) : Nat := if step = 0 then 128 else 56
/-- The unit ω of slopes whose magnitudes are at most `size`. -/
def slopeUnit (size : Rat) : Rat := powerAbove (if size = 0 then 1 else size) / 2 ^ 30

section
variable {p : Option Precision} {S : Run g p → Prop}
/-- Some terms on a node of width `n`, as a vector. -/
def Vec.ofTerms (n : Nat) (terms : List (Nat × Rat)) :
    Check { c : Vec // ∀ (K : Type) [OrderedField K] (x : Nat → K),
      Hullproof.dot n c.val x = total terms fun t => ⟦t.2⟧ * x t.1 } := do
  let all := terms.toArray; let values := Vec.table all.size fun k => (all.nth k).2
  let ⟨inside⟩ ← need (allBelow (fun k => (all.nth k).1 < n) all.size) "a slope is on no value"
  return ⟨.ofEntries n all.size (all.nth · |>.1) values.integers.nth values.scale, fun K _ x => by
    rw [dot_ofEntries fun k hk => of_decide_eq_true (allBelow_iff.1 inside k hk), mul_sum]
    refine (sum_ext fun k hk => ?_).trans (total_array all _).symm
    rw [← val_table (K := K) (fun k => (all.nth k).2) hk, ← Lean.Grind.Semiring.mul_assoc, ofInt,
      ← ofRat_mul]; rfl⟩

/-- What the changes at the node gain, and pass on. On a grid they are multiples of `unit`. -/
def Planes.changes (P : Planes S v) (choices : Choices) (unit : Option Rat) :
    Check { found : Rat × Vec //
      ∀ w, S w → ⟦found.1⟧ + dot (g.width P.source) found.2.val (w.z P.source) ≤ 0 } := do
  let all := (choices.changes.filter (·.1 = v)).toArray; let scale := unit.getD 1
  let member k := P.member (all.nth k).2.1
  let amount k : Int :=
    let own := (all.nth k).2.2.2
    unit.elim own fun unit => (mkRat own (2 ^ 30) / unit).floor
  let ⟨inside⟩ ← need (∀ k < all.size, member k < g.width P.source) "a change is on no value"
  let loss k :=
    let d := scale * amount k;
    -(d * if 0 ≤ d then (P.ends (member k)).2 else (P.ends (member k)).1)
  return ⟨(sum all.size loss, .ofEntries (g.width P.source) all.size member amount scale),
      fun w hw => by
    rw [Vec.dot_ofEntries inside, ofRat_sum, mul_sum, ← sum_add]
    refine Std.le_trans (sum_le fun k hk => ?_) (Std.le_of_eq sum_const_zero)
    have h := P.inside w hw _ (inside k hk)
    rw [← Lean.Grind.Semiring.mul_assoc, ofInt, ← ofRat_mul]; simp only [loss]
    generalize scale * (amount k : Int) = d; clear inside; split <;> rw [ofRat_neg, ofRat_mul]
    · have := mul_le_mul (cast_nonneg w.K ‹0 ≤ d›) h.2; grind
    · have := mul_le_mul (cast_nonneg w.K (show 0 ≤ -d by grind)) h.1; rw [ofRat_neg] at this
      grind⟩

/-- In fractions: each value is replaced by the plane for the sign of its coefficient. -/
def Planes.pull (P : Planes S v) (choices : Choices) (c : Vec) : Check (Pulled S v c) := do
  let n := g.width v; let given := choices.given (P.first n) v
  let planes := table n fun i => let size := (c.nth i).abs
    if size = 0 then (0, []) else
    let own := P.plane i (c.nth i < 0) given.nth
    (size * own.gain, own.slopes.map fun t => (t.1, size * t.2))
  let ⟨d, same⟩ ← Vec.ofTerms (g.width P.source) ((List.range n).flatMap (planes.nth · |>.2))
  let ⟨(loss, moved), changed⟩ ← P.changes choices none
  return ⟨((∑ i < n, (planes.nth i).1) + loss, [(P.source, d), (P.source, moved)]), fun w hw => by
    have : ⟦∑ i < n, (planes.nth i).1⟧ + dot (g.width P.source) d.val (w.z P.source) ≤
        dot n c.val (w.z v) := by
      rw [same, total_flatMap, total_range, ofRat_sum, ← sum_add]; refine sum_le fun i hi => ?_
      have below := mul_le_mul (cast_nonneg w.K (Rat.abs_nonneg (x := c.nth i)))
        (P.below w hw i hi (c.nth i < 0) given.nth)
      have signed : ⟦(c.nth i).abs⟧ * (if decide (c.nth i < 0) then -w.z v i else w.z v i) =
          c.val i * w.z v i := by
        simp only [abs_def, decide_eq_true_eq, ← Rat.not_le, Vec.val]; split <;> simp [*]
        clear below same changed; grind
      simp only [planes, nth_table _ hi]; rw [← signed]; split
      · simp [‹(c.nth i).abs = 0›, Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.add_zero]
      · simpa only [total_map, ofRat_mul, Lean.Grind.Semiring.mul_assoc, ← mul_total,
          Lean.Grind.Semiring.left_distrib] using below
    have := changed w hw
    simp only [Shares.value_cons, Shares.value_nil, ofRat_add, n] at *; clear_value planes
    clear same changed; grind⟩

def RegionRule.ofPlanes (bounds : ∀ {p} {S : Run g p → Prop}, Branch S → Check (FirstBounds S v))
    (planes : ∀ {p} {S : Run g p → Prop}, Branch S → Check (Planes S v)) : RegionRule g v :=
  { bounds, planes, pull := fun b choices c => planes b >>= (·.pull choices c) }
end

/-- An enclosed node has no exact values, no drift, and no errors of float runs. -/
def Laws.ofEnclosed {step} (enclosed : (g.nth v).enclosed = true) (isLocal : g.Local v)
    (stretch : ((u : Nat) → Check (Stretch g u)) → Check { square // g.Stretches 0 v square })
    (region : Rat → RegionRule g v) : Laws g v step where
  isLocal
  step_spec plain := by simp [enclosed] at plain
  growth plain := by simp [enclosed] at plain
  keepsStretch _ := none
  stretch stretchOf _ := stretch stretchOf
  errors _ := throw (enclosedNode v)
  region

end Hullproof
