import Hullproof.Algebra.Grid
import Hullproof.Check
/-! A branch of a proof: bounds on the values of the first nodes, in all runs of some set. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- Bounds on one node, in the forms that the rule reads. -/
structure Range where
  (lower upper : Array Rat) (middle radius reach : Vec) (size : Rat)
deriving Inhabited
def Range.of (n : Nat) (lower upper : Array Rat) : Range :=
  let low := Vec.of lower; let high := Vec.of upper
  let reach := Vec.table n fun j => max (-lower.nth j) (upper.nth j)
  ⟨lower, upper, .mix n (1 / 2) low (1 / 2) high, .mix n (-(1 / 2)) low (1 / 2) high, reach,
    reach.sum n⟩
structure Range.Holds (r : Range) (n : Nat) (x : Nat → K) : Prop where
  inside : InBox n r.lower r.upper x
  ends : ∀ j < n, (⟦r.lower.nth j⟧ : K) = r.middle.val j - r.radius.val j ∧
    (⟦r.upper.nth j⟧ : K) = r.middle.val j + r.radius.val j
  small : ∀ j < n, Near (x j) 0 (r.reach.val j)
  size : (⟦r.size⟧ : K) = sum n r.reach.val
theorem Range.of_holds {n lower upper} {x : Nat → K} (h : InBox n lower upper x) :
    (Range.of n lower upper).Holds n x := by
  refine ⟨h, fun j hj => ?_, fun j hj => ?_, Vec.ofRat_sum ..⟩
  · have half := cast_eq K (show (1 / 2 : Rat) + 1 / 2 = 1 by grind)
    rw [ofRat_add, ofRat_one] at half
    simp only [of, Vec.val_mix _ _ _ _ hj, Vec.val_of, ofRat_neg,
      ofRat_nth]; generalize (⟦1 / 2⟧ : K) = t at *; grind
  · have := h j hj; have := max_cases K (-lower.nth j) (upper.nth j)
    simp only [of, Vec.val_table _ hj, Near, ofRat_neg] at *; grind
theorem Range.Holds.near {r : Range} {n} {x : Nat → K} (h : r.Holds n x) (j) (hj : j < n) :
    Near (x j) (r.middle.val j) (r.radius.val j) := by
  have := h.inside j hj; have := h.ends j hj; unfold Near; grind
/-- The least of c · x within the bounds. -/
def Range.least (r : Range) (n : Nat) (c : Vec) : Rat := c.dot n r.middle - c.abs.dot n r.radius
theorem Range.Holds.least {r : Range} {n} {x : Nat → K} (h : r.Holds n x) (c : Vec) :
    ⟦r.least n c⟧ ≤ dot n c.val x := by
  have := (Near.dot (fun j _ => c.near_abs j) h.near).2
  simp only [Range.least, ofRat_sub, Vec.ofRat_dot]; grind

/-- The values of all nodes in one run, in some field. -/
structure Run (g : Graph) (p : Option Precision) where
  K : Type
  [field : OrderedField K]
  z : Nat → Nat → K
  isRun : g.IsRun p z
attribute [instance] Run.field

variable {g : Graph} {p : Option Precision} {S T : Run g p → Prop}

structure Branch (S : Run g p → Prop) where
  (ranges : Array Range) (errors : Array Vec)
  inside : ∀ w, S w → ∀ v < ranges.size, (ranges.nth v).Holds (g.width v) (w.z v)
  near : ∀ w, S w → ∀ v < errors.size, 0 < v ∧ (g.nth v).rectifies = none →
    ∀ i < g.width v, Near (w.z v i) (g.exact (g.nth v) w.z i) ((errors.nth v).val i)

def isRectifier (g : Graph) (p : Option Precision) (v source : Nat) :
    Test (g.width source = g.width v ∧ ∀ w : Run g p, ∀ i < g.width v,
        w.z v i = relu (w.z source i)) := do
  let ⟨h⟩ ← need (v < g.size ∧ 0 < v ∧ (g.nth v).rectifies = some source ∧
    g.width source = g.width v) s!"node {v} is no rectifier"
  proved ⟨h.2.2.2, fun w i hi => by
    simpa [Graph.MayBe, Graph.exact, h.2.2.1] using w.isRun v h.1 h.2.1 i hi⟩

namespace Branch
def restrict (b : Branch S) (sub : ∀ w, T w → S w) : Branch T :=
  ⟨b.ranges, b.errors, fun w h => b.inside w (sub w h), fun w h => b.near w (sub w h)⟩
def range (b : Branch S) (v : Nat) :
    Check { r : Range // ∀ w, S w → r.Holds (g.width v) (w.z v) } := do
  let ⟨h⟩ ← need (v < b.ranges.size) s!"node {v} has no bounds"
  return ⟨b.ranges.nth v, fun w hw => b.inside w hw v h⟩

/-- Bounds for a node that has some, or for the next. -/
def put (b : Branch S) (v : Nat) (ends : Array (Rat × Rat))
    (h : ∀ w, S w → ∀ j < g.width v, ⟦(ends.nth j).1⟧ ≤ w.z v j ∧ w.z v j ≤ ⟦(ends.nth j).2⟧) :
        Branch S :=
  let r := Range.of (g.width v) (table (g.width v) fun j => (ends.nth j).1)
    (table (g.width v) fun j => (ends.nth j).2)
  { b with
    ranges := if v = b.ranges.size then b.ranges.push r else b.ranges.modify v fun _ => r
    inside w hw u hu := by
      have new : r.Holds (g.width v) (w.z v) := Range.of_holds fun j hj => by
        simpa only [nth_table _ hj] using h w hw j hj
      have old := b.inside w hw u
      clear_value r; clear h
      split <;> rename_i e <;> simp only [e, if_true, if_false, Array.size_push, Array.size_modify,
        nth_push, nth_modify] at hu ⊢ <;> grind }

def rectify (b : Branch S) (v source : Nat) : Check (Branch S) := do
  let ⟨⟨same, value⟩⟩ ← isRectifier g p v source
  let ⟨r, h⟩ ← b.range source
  return b.put v (table (g.width v) fun j => (max (r.lower.nth j) 0, max (r.upper.nth j) 0))
      fun w hw j hj => by
    have := (h w hw).inside j (same ▸ hj)
    have := relu_cases (w.z source j); have := relu_cases (⟦r.lower.nth
      j⟧ : w.K); have := relu_cases (⟦r.upper.nth j⟧ : w.K)
    simp only [nth_table _ hj, ofRat_relu, value w j hj]; clear h value; grind

/-- New bounds for a node, and for the rectifiers that read it. -/
def narrow (b : Branch S) (v : Nat) (ends : Array (Rat × Rat))
    (h : ∀ w, S w → ∀ j < g.width v, ⟦(ends.nth j).1⟧ ≤ w.z v j ∧ w.z v j ≤ ⟦(ends.nth j).2⟧) :
        Check (Branch S) := do
  let mut (b, changed) := (b.put v ends h, [v])
  for u in [v + 1 : b.ranges.size] do
    if let some source := (g.nth u).rectifies.filter (· ∈ changed) then (b, changed) :=
         (← b.rectify u source, u :: changed)
  return b

def narrowOne (b : Branch S) (v i : Nat) (lower upper : Rat) (h : ∀ w, S w → ⟦lower⟧ ≤ w.z v i ∧
    w.z v i ≤ ⟦upper⟧) : Check (Branch S) := do
  let ⟨r, holds⟩ ← b.range v
  b.narrow v (table (g.width v) fun j => if j = i then (lower, upper) else (r.lower.nth j,
      r.upper.nth j)) fun w hw j hj => by
    rw [nth_table _ hj]; split
    · subst j; exact h w hw
    · exact (holds w hw).inside j hj
end Branch

theorem clamp_le {x : K} {a l : Rat} (u) (ha : ⟦a⟧ ≤ x) (hl : ⟦l⟧ ≤ x) : ⟦clamp a l u⟧ ≤ x := by
  have := min_cases K (max a l) u; have := max_cases K a l; unfold clamp; grind
theorem le_clamp {x : K} {a u : Rat} (l) (ha : x ≤ ⟦a⟧) (hu : x ≤ ⟦u⟧) : x ≤ ⟦clamp a l u⟧ := by
  have := min_cases K (max a l) u; have := max_cases K a l; unfold clamp; grind

end Hullproof
