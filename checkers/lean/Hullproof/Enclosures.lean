import Hullproof.Evaluation
import Hullproof.Regions.Intervals
/-! Bounds on a network's values at an input of fractions. They are exact up to the first curve,
staircase or product, and from there on the first bounds of a branch that has one input. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {c : Subject}

/-- The real function is a run, in each precision. -/
theorem Graph.Ordered.isRun (ordered : g.Ordered) (p) (x : Nat → K) : g.IsRun p (g.value x) :=
  fun _ hv pos i hi => ⟨_, .inl rfl, .inl (Graph.value_eq ordered x hv pos i hi)⟩

structure Enclosure where (middle radius : Vec)
deriving Inhabited
def Enclosure.Has (e : Enclosure) (n : Nat) (y : Nat → K) : Prop :=
  ∀ j < n, Near (y j) (e.middle.val j) (e.radius.val j)
def Enclosure.only (y : Vec) : Enclosure := ⟨y, ⟨#[], 1⟩⟩
theorem Enclosure.has_only {n} {x : Vec} {y : Nat → K} (h : Same n x.val y) : (only x).Has n y :=
  fun j hj => h j hj ▸ .refl (by simp [only, Vec.val, Vec.nth, nth_eq])
theorem Near.eq {a b : K} (h : Near a b ⟦0⟧) : a = b := by
  rw [ofRat_zero] at h; unfold Near at h; grind

/-- Of node `v` at the input `x`, in every true network. -/
def Stages.enclose (stages : Stages g) (v : Nat) (x : Vec) :
    Check { e : Enclosure // ∀ (K : Type) [FieldFor g K] (z : Nat → Nat → K), g.IsRun none z →
      Same (g.width 0) (z 0) x.val → e.Has (g.width v) (z v) } := do
  let start : Branch fun w : Run g none => Same (g.width 0) (w.z 0) x.val ←
    Branch.start stages (table (g.width 0) fun j => (x.nth j, x.nth j)) fun w same j hj => by
      rw [nth_table _ hj, same j hj]; exact ⟨Std.le_refl _, Std.le_refl _⟩
  let ⟨r, holds⟩ ← (← v.foldM (fun _ _ b => b.extend stages) start).range v
  return ⟨⟨r.middle, r.radius⟩, fun K _ z isRun same => (holds ⟨K, z, isRun⟩ same).near⟩

/-- The listed weights are among the true ones. -/
def Stages.encloseValue (stages : Stages g) (v : Nat) (x : Vec) :
    Check { e : Enclosure // ∀ (K : Type) [FieldFor g K] (y : Nat → K),
      Same (g.width 0) x.val y → e.Has (g.width v) (g.value y v) } := do
  let ⟨e, h⟩ ← stages.enclose v x
  return ⟨e, fun K _ y same => h K _ (stages.ordered.isRun none y) (by simpa using same.symm)⟩

abbrev Subject.Span (c : Subject) (start depth : Nat) : Prop :=
  start ≤ depth ∧ (c.layers.size = 0 → start = 0)

/-- Of the function from `start` to `depth`, with the listed weights. -/
def Subject.enclose (c : Subject) (stages : Stages c.graph) {start depth : Nat}
    (span : c.Span start depth) (x : Vec) :
    Check { e : Enclosure // ∀ (K : Type) [FieldFor c.graph K] (y : Nat → K),
      Same (c.width start) x.val y → e.Has (c.width depth) (c.map start depth y) } :=
  if plain : c.Plain depth then
    return ⟨.only (c.run start depth x), fun _ _ _ same =>
      Enclosure.has_only (c.run_spec stages.ordered plain same span)⟩
  else do
    let ⟨e, h⟩ ← stages.encloseValue depth x
    return ⟨e, fun K _ y same => by
      have nodes : c.layers.size = 0 := Classical.byContradiction fun chain => plain (.inl chain)
      simp only [map, width, if_pos nodes, span.2 nodes] at same ⊢
      exact h K y same⟩

/-- The function's value, if its enclosure is one point. -/
def Subject.exactly (c : Subject) (stages : Stages c.graph) {start depth : Nat}
    (span : c.Span start depth) (x : Vec) :
    Check { z : Vec // ∀ (K : Type) [FieldFor c.graph K] (y : Nat → K),
      Same (c.width start) x.val y → Same (c.width depth) z.val (c.map start depth y) } := do
  let ⟨e, h⟩ ← c.enclose stages span x
  let ⟨single⟩ ← need (e.radius.isZero (c.width depth)) (enclosedNode depth)
  return ⟨e.middle, fun K _ y same j hj => .symm <| Near.eq <| by
    simpa [Vec.val, Vec.nth, of_decide_eq_true single j hj] using h K y same j hj⟩

/-- The enclosures of the points' images. No radius is above `error`. -/
structure Images (c : Subject) (depth : Nat) where
  (middles radii : Matrix) (error : Rat)
  inside : ∀ (K : Type) [FieldFor c.graph K], ∀ i < c.count, ∀ j < c.width depth,
    Near (K := K) (c.image depth i j) (middles.row i j) (radii.row i j)
  small : ∀ (K : Type) [OrderedField K], ∀ i < c.count, ∀ j < c.width depth,
    (radii.row i j : K) ≤ ⟦error⟧
  /-- The products of all middles with one vector, if there is a fast way to those. -/
  times : (w : Vec) →
    Option { all : Matrix // ∀ i < c.count, all.entry i 0 = middles.dot (c.width depth) w i }

namespace Images
variable {depth : Nat}
theorem near (images : Images c depth) (K : Type) [FieldFor c.graph K] {i j} (hi : i < c.count)
    (hj : j < c.width depth) :
    Near (K := K) (c.image depth i j) (images.middles.row i j) ⟦images.error⟧ :=
  (images.inside K i hi j hj).mono (images.small K i hi j hj)

def exact (found : Evaluated c depth) : Images c depth :=
  let ⟨values, h, times⟩ := found
  have zero (i j) : Matrix.entry ⟨#[], 0⟩ i j = 0 := Rat.zero_mul _
  ⟨values, ⟨#[], 0⟩, 0,
    fun K _ i hi j hj => h K i hi j hj ▸ .refl (cast_nonneg K (Std.le_of_eq (zero i j).symm)),
    fun K _ i _ j _ => cast_le K (Std.le_of_eq (zero i j)), times⟩

def enclosed (stages : Stages c.graph) (depth : Nat) : Check (Images c depth) := do
  let n := c.width depth
  let ⟨all, _, h⟩ ← collect c.count (P := fun i (e : Enclosure) =>
      ∀ (K : Type) [FieldFor c.graph K], e.Has (K := K) n (c.image depth i)) fun i _ =>
    within s!"row {i}" do
      let ⟨e, h⟩ ← c.enclose stages ⟨Nat.zero_le depth, fun _ => rfl⟩ (c.points.dense (c.width 0) i)
      return ⟨e, fun K _ => h K _ (c.points.same_dense _ i)⟩
  let matrix (part : Enclosure → Vec) := Matrix.ofVecs c.count n (table c.count (part <| all.nth ·))
  have row (K : Type) [OrderedField K] (part) {i j} (hi : i < c.count) (hj : j < n) :
      (matrix part).row (K := K) i j = (part (all.nth i)).val j := by
    simp only [matrix, Matrix.row_ofVecs _ hi hj, nth_table _ hi]
  return ⟨matrix (·.middle), matrix (·.radius),
    largest c.count fun i => largest n (all.nth i).radius.nth,
    fun K _ i hi j hj => by rw [row K _ hi hj, row K _ hi hj]; exact h i hi K j hj,
    fun K _ i hi j hj => row K _ hi hj ▸ cast_le K (Rat.le_trans ((largest_spec ..).2 j hj)
      ((largest_spec _ fun i => largest n (all.nth i).radius.nth).2 i hi)), fun _ => none⟩
end Images

/-- The images at each depth, computed when first needed. -/
def Subject.allImages (c : Subject) (stages : Stages c.graph) :
    Array (Thunk (Check ((depth : Nat) × Images c depth))) :=
  let packed := if chain : c.layers.size = 0 then none else some (.mk fun _ => Depths.of c chain)
  Array.ofFn (n := c.deepest + 1) fun ⟨depth, _⟩ => .mk fun _ =>
    if plain : c.Plain depth then
      return ⟨depth, .exact (c.evaluated stages.ordered packed plain)⟩
    else return ⟨depth, ← Images.enclosed stages depth⟩

end Hullproof
