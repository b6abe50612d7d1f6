import Hullproof.Algebra.Grid
import Hullproof.Check
import Hullproof.Nodes
import Hullproof.Regions.Outline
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
  [field : FieldFor g K]
  z : Nat → Nat → K
  isRun : g.IsRun p z
attribute [instance] Run.field
theorem Run.exact {g p v i} (w : Run g p) (inside : g.Inner v) (kind : (g.nth v).affine? = none)
    (hi : i < g.width v) : w.z v i = g.exact (g.nth v) w.z i := by
  simpa [Graph.MayBe, Node.doubt, kind] using w.isRun v inside.1 inside.2 i hi

variable {g : Graph} {p : Option Precision} {S T : Run g p → Prop}

/-- A value of a node equals one of some values of another: those at the `kept` places of
`members`. -/
structure Winners where (node unit source : Nat) (members : Array Nat) (kept : List Nat)
def Winners.Holds (o : Winners) (z : Nat → Nat → K) : Prop :=
  ∃ k ∈ o.kept, k < o.members.size ∧ z o.node o.unit = z o.source (o.members.nth k)

structure Branch (S : Run g p → Prop) where
  (ranges : Array Range) (errors : Array Vec) (winners : List Winners)
  /-- For each node, the outlines that were last worked out. Each carries its own proof. -/
  outlines : Array (Array Outline)
  inside : ∀ w, S w → ∀ v < ranges.size, (ranges.nth v).Holds (g.width v) (w.z v)
  near : ∀ w, S w → ∀ v < errors.size, 0 < v →
    ∀ i < g.width v, Near (w.z v i) (g.exact (g.nth v) w.z i) ((errors.nth v).val i)
  wins : ∀ w, S w → ∀ o ∈ winners, o.Holds w.z

namespace Branch
def restrict (b : Branch S) (sub : ∀ w, T w → S w) : Branch T :=
  ⟨b.ranges, b.errors, b.winners, b.outlines, fun w h => b.inside w (sub w h),
    fun w h => b.near w (sub w h), fun w h => b.wins w (sub w h)⟩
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
end Branch

theorem clamp_le {x : K} {a l : Rat} (u) (ha : ⟦a⟧ ≤ x) (hl : ⟦l⟧ ≤ x) : ⟦clamp a l u⟧ ≤ x := by
  have := min_cases K (max a l) u; have := max_cases K a l; unfold clamp; grind
theorem le_clamp {x : K} {a u : Rat} (l) (ha : x ≤ ⟦a⟧) (hu : x ≤ ⟦u⟧) : x ≤ ⟦clamp a l u⟧ := by
  have := min_cases K (max a l) u; have := max_cases K a l; unfold clamp; grind

end Hullproof
