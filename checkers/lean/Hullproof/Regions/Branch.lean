import Hullproof.Algebra.Grid
import Hullproof.Check
import Hullproof.Meaning.Regions
import Hullproof.Nodes
import Hullproof.Regions.Outline
import Hullproof.Words.Steps
/-! A branch of a proof: bounds on the values of the first nodes, in all runs of some set. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- Bounds on one node, in the forms that the rule reads. -/
structure Range where (lower upper : Array Rat) (middle radius reach : Vec)
deriving Inhabited
def Range.of (n : Nat) (lower upper : Array Rat) : Range :=
  let low := Vec.of lower; let high := Vec.of upper
  let reach := Vec.table n fun j => max (-lower.nth j) (upper.nth j)
  ⟨lower, upper, .mix n (1 / 2) low (1 / 2) high, .mix n (-(1 / 2)) low (1 / 2) high, reach⟩
structure Range.Holds (r : Range) (n : Nat) (x : Nat → K) : Prop where
  inside : InBox n r.lower r.upper x
  ends : ∀ j < n, (⟦r.lower.nth j⟧ : K) = r.middle.val j - r.radius.val j ∧
    (⟦r.upper.nth j⟧ : K) = r.middle.val j + r.radius.val j
  small : ∀ j < n, Near (x j) 0 (r.reach.val j)
theorem Range.of_holds {n lower upper} {x : Nat → K} (h : InBox n lower upper x) :
    (Range.of n lower upper).Holds n x := by
  refine ⟨h, fun j hj => ?_, fun j hj => ?_⟩
  · have half := cast_eq K (show (1 / 2 : Rat) + 1 / 2 = 1 by grind)
    rw [ofRat_add, ofRat_one] at half
    simp only [of, Vec.val_mix _ _ _ _ hj, Vec.val_of, ofRat_neg, ofRat_nth]
    generalize (⟦1 / 2⟧ : K) = t at *; grind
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
/-- No sum of node `v` comes near an overflow. -/
def Run.HasRoom {g p} (w : Run g p) (v : Nat) : Prop := ∀ q ∈ p, g.HasRoom q w.z v
theorem Run.hasRoom {g p v} (w : Run g p) (kind : (g.nth v).affine? = none) : w.HasRoom v :=
  fun _ _ _ sums => by simp [kind] at sums
/-- The values in steps of the grid that has this many binary places. -/
def Run.steps {g p} (w : Run g p) (bits v i : Nat) : w.K := ⟦power bits⟧ * w.z v i

/-- A plane below a value, or below its negative, in steps. The slopes are on values of the
source. -/
structure Row where
  (gain : Int64) (slopes : List (Nat × Int))
  short : ∀ t ∈ slopes, t.2.natAbs ≤ 2 ^ 31
/-- The planes of an enclosed node, which a branch keeps. Their slopes count in units of
2^`exponent`. `row` takes a value, whether it is to be negated, and the `Choices.digits`. -/
structure Rows where (source places : Nat) (exponent : Int) (row : Nat → Bool → Array Nat → Row)
def Row.Holds (R : Row) (exponent : Int) (isNegated : Bool) (y : K) (x : Nat → K) : Prop :=
  ⟪R.gain.toInt⟫ + ⟦power exponent⟧ * total R.slopes (fun t => ⟪t.2⟫ * x t.1) ≤
    if isNegated then -y else y
def Rows.Hold {g p} (rows : Rows) (w : Run g p) (bits v : Nat) : Prop :=
  ∀ i < g.width v, ∀ isNegated digits, (rows.row i isNegated digits).Holds rows.exponent isNegated
    (w.steps bits v i) (w.steps bits rows.source)

/-- Bounds on one node, in steps. -/
structure Held where
  ends : Ends
  /-- How far each value may be from its exact one. -/
  errors : Words
  /-- What the node's rule has worked out for its passes. It only steers them. -/
  kept : Words
  rows : Option (Thunk (Check Rows)) := none

variable {g : Graph} {p : Option Precision} {S T : Run g p → Prop}

/-- A value of a node equals one of some values of another: those at the `kept` places of
`members`. -/
structure Winners where (node unit source : Nat) (members : Array Nat) (kept : List Nat)
def Winners.Holds (o : Winners) (z : Nat → Nat → K) : Prop :=
  ∃ k ∈ o.kept, k < o.members.size ∧ z o.node o.unit = z o.source (o.members.nth k)

structure Held.Holds (held : Held) (w : Run g p) (bits v : Nat) : Prop where
  ends : held.ends.Holds (g.width v) (w.steps bits v)
  near : 0 < v → ∀ i < g.width v,
    Near (w.steps bits v i) (⟦power bits⟧ * g.exact (g.nth v) w.z i) ⟪(held.errors.at i).toInt⟫
  rows : ∀ found ∈ held.rows, ∀ rows, found.get = .ok rows → rows.Hold w bits v

/-- On a grid the bounds are `held` in words, and the `ranges` are worked out from those for the
rules that ask. -/
structure Branch (S : Run g p → Prop) where
  (ranges : Array (Thunk Range)) (errors : Array Vec) (winners : List Winners)
  /-- For each node, the outlines that were last worked out. Each carries its own proof. -/
  outlines : Array (Array Outline)
  (bits : Nat) (held : Array Held)
  inside : ∀ w, S w → ∀ v < ranges.size, (ranges.nth v).get.Holds (g.width v) (w.z v)
  near : ∀ w, S w → ∀ v < errors.size, 0 < v →
    ∀ i < g.width v, Near (w.z v i) (g.exact (g.nth v) w.z i) ((errors.nth v).val i)
  wins : ∀ w, S w → ∀ o ∈ winners, o.Holds w.z
  room : ∀ w, S w → ∀ v < errors.size, 0 < v → w.HasRoom v
  onGrid : ∀ w, S w → ∀ v (h : v < held.size), held[v].Holds w bits v

/-- How far a run's values at one node may be from their exact ones. -/
structure Deviations (S : Run g p → Prop) (v : Nat) where
  errors : Vec
  near : ∀ w, S w → ∀ i < g.width v, Near (w.z v i) (g.exact (g.nth v) w.z i) (errors.val i)
  room : ∀ w, S w → w.HasRoom v
/-- For a node that every run computes exactly. -/
def Deviations.exact {v} (inside : g.Inner v) (kind : (g.nth v).affine? = none) : Deviations S v :=
  ⟨⟨#[], 1⟩, fun w _ _ hi => w.exact inside kind hi ▸ .refl (by simp [Vec.val, Vec.nth, nth_eq]),
    fun w _ => w.hasRoom kind⟩

/-- Replaces an entry, or adds the next. -/
@[inline] def putAt {α} (a : Array α) (v : Nat) (x : α) : Array α :=
  if v = a.size then a.push x else a.setIfInBounds v x
theorem putAt_spec {α} {a : Array α} {v x} {P : Nat → α → Prop} (new : P v x)
    (old : ∀ u (h : u < a.size), P u a[u]) :
    ∀ u (h : u < (putAt a v x).size), P u (putAt a v x)[u] := by
  unfold putAt; grind

namespace Branch
def empty (bits : Nat) : Branch S :=
  ⟨#[], #[default], [], #[], bits, #[], nofun, fun _ _ v hv h => absurd h (by simp at hv; omega),
    nofun, fun _ _ v hv h => absurd h (by simp at hv; omega), nofun⟩
@[inline] def restrict (b : Branch S) (sub : ∀ w, T w → S w) : Branch T :=
  ⟨b.ranges, b.errors, b.winners, b.outlines, b.bits, b.held, fun w h => b.inside w (sub w h),
    fun w h => b.near w (sub w h), fun w h => b.wins w (sub w h), fun w h => b.room w (sub w h),
    fun w h => b.onGrid w (sub w h)⟩
def rangeOf (b : Branch S) (v : Nat) : Range := (b.ranges.nth v).get
@[noinline] def noBounds (v : Nat) : String := s!"node {v} has no bounds"
def range (b : Branch S) (v : Nat) :
    Check { r : Range // ∀ w, S w → r.Holds (g.width v) (w.z v) } := do
  let ⟨h⟩ ← need (v < b.ranges.size) (noBounds v)
  return ⟨b.rangeOf v, fun w hw => b.inside w hw v h⟩
@[always_inline, inline] def heldAt (b : Branch S) (bits v : Nat) :
    Check { held : Held // ∀ w, S w → held.Holds w bits v } :=
  if h : b.bits = bits ∧ v < b.held.size then
    .ok ⟨b.held[v], fun w hw => h.1.subst (motive := (Held.Holds _ w · v)) (b.onGrid w hw v h.2)⟩
  else .error (noBounds v)

/-- The bounds of one value. -/
def endsAt (b : Branch S) (v : Nat) (i : { i // i < g.width v }) :
    Check { ends : Rat × Rat // ∀ w, S w → ⟦ends.1⟧ ≤ w.z v i ∧ w.z v i ≤ ⟦ends.2⟧ } := do
  if h : v < b.held.size then
    let ends := b.held[v].ends
    return ⟨(ofSteps b.bits (ends.lower.at i).toInt, ofSteps b.bits (ends.upper.at i).toInt),
      fun w hw => ((b.onGrid w hw v h).ends.inside i i.2).imp ofSteps_le.2 le_ofSteps.2⟩
  let ⟨r, holds⟩ ← b.range v
  return ⟨(r.lower.nth i, r.upper.nth i), fun w hw => (holds w hw).inside i i.2⟩

/-- The largest reach of any value that has bounds. -/
def mostReach (b : Branch S) : { most : Rat // 0 ≤ most ∧
    ∀ w, S w → ∀ u < b.ranges.size, ∀ j < g.width u, Near (w.z u j) 0 ⟦most⟧ } :=
  let own u : Rat := if h : u < b.held.size then
      let ends := b.held[u].ends
      ofSteps b.bits (-(ends.leastMinusReach (g.width u)).toInt)
    else largest (g.width u) (b.rangeOf u).reach.nth
  ⟨largest b.ranges.size own, (largest_spec ..).1, fun w hw u hu j hj => by
    refine Near.mono ?_ (cast_le w.K ((largest_spec _ own).2 u hu))
    simp only [own]; split
    · have near := ((b.onGrid w hw u ‹_›).ends.small j hj).mono (Ends.reach_le _ hj)
      exact ⟨le_ofSteps.2 (Std.le_trans (by rw [Run.steps]; clear near; grind) near.1),
        le_ofSteps.2 (Std.le_trans (by rw [Run.steps]; clear near; grind) near.2)⟩
    · exact ((b.inside w hw u hu).small j hj).mono (cast_le w.K ((largest_spec ..).2 j hj))⟩

@[inline] def putRange (b : Branch S) (v : Nat) (r : Thunk Range)
    (h : ∀ w, S w → r.get.Holds (g.width v) (w.z v)) : Branch S :=
  { b with
    ranges := putAt b.ranges v r
    inside w hw u hu := by
      have := putAt_spec (a := b.ranges) (P := fun u r => r.get.Holds (g.width u) (w.z u)) (h w hw)
        (fun u hu => by simpa [nth_eq, hu] using b.inside w hw u hu) u hu
      simpa [nth_eq, hu] using this }
/-- Bounds in fractions, for a node that has some, or for the next. -/
def put (b : Branch S) (v : Nat) (ends : Array (Rat × Rat))
    (h : ∀ w, S w → ∀ j < g.width v, ⟦(ends.nth j).1⟧ ≤ w.z v j ∧ w.z v j ≤ ⟦(ends.nth j).2⟧) :
    Branch S :=
  b.putRange v (.pure <| Range.of (g.width v) (table (g.width v) fun j => (ends.nth j).1)
    (table (g.width v) fun j => (ends.nth j).2)) fun w hw => Range.of_holds fun j hj => by
      simpa only [nth_table _ hj] using h w hw j hj
/-- The same in steps. -/
def hold (b : Branch S) (bits v : Nat) (held : Held) (h : ∀ w, S w → held.Holds w bits v) :
    Branch S :=
  if same : b.bits = bits then
    let fractions (words : Words) := table (g.width v) fun j => ofSteps bits (words.at j).toInt
    let b' : Branch S := { b with
      held := putAt b.held v held
      onGrid w hw := putAt_spec (P := fun u (held : Held) => held.Holds w b.bits u) (same ▸ h w hw)
        (b.onGrid w hw) }
    b'.putRange v (.mk fun _ => .of (g.width v) (fractions held.ends.lower)
          (fractions held.ends.upper)) fun w hw => Range.of_holds fun j hj => by
        simp only [fractions, nth_table _ hj]
        exact ((h w hw).ends.inside j hj).imp ofSteps_le.2 le_ofSteps.2
  else b

def withoutWords (b : Branch S) : Branch S := { b with held := #[], onGrid := nofun }
def keepRows (b : Branch S) (v : Nat)
    (find : Unit → Check { rows : Rows // ∀ w, S w → rows.Hold w b.bits v }) : Branch S :=
  if h : v < b.held.size then
    let held : Held := { b.held[v] with rows := some (.mk fun _ => (·.1) <$> find ()) }
    { b with
      held := putAt b.held v held
      onGrid w hw := putAt_spec (P := fun u (held : Held) => held.Holds w b.bits u)
        ⟨(b.onGrid w hw v h).ends, (b.onGrid w hw v h).near, by
          rintro _ ⟨⟩ rows (same : (·.1) <$> find () = _)
          match find (), same with | .ok found, rfl => exact found.2 w hw⟩ (b.onGrid w hw) }
  else b

/-- Notes the errors of the next node. -/
def addErrors (b : Branch S) (found : Deviations S b.errors.size) : Branch S :=
  { b with
    errors := b.errors.push found.errors
    near w hw v hv pos := by
      rw [nth_push]; split
      · subst v; exact found.near w hw
      · exact b.near w hw v (by rw [Array.size_push] at hv; omega) pos
    room w hw v hv pos := if next : v = b.errors.size then next ▸ found.room w hw
      else b.room w hw v (by rw [Array.size_push] at hv; omega) pos }
end Branch

end Hullproof
