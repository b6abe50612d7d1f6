import Hullproof.Curves.Pieces
import Hullproof.Enclosed.Shared
/-! What a curve and a staircase have in common: each value is replaced by a line. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K] {g : Graph} {v source : Nat}

def Unary.operation (source : Nat) : Unary → Operation
  | .curve f => .curve source f
  | .staircase f => .staircase source f
def Unary.reader {α} (key : String) (unary : α → Unary) (names : List (String × α)) : Reader :=
  ⟨key, 3, fun _ g json => do
    json.allow s!"{key} function"
    let ⟨source, _⟩ ← json.field key (index g.size)
    return ⟨g.width source, (unary (← json.field "function" (oneOf names))).operation source⟩⟩

namespace Unary
variable {f : Unary}
structure At (g : Graph) (v source : Nat) (f : Unary) : Prop where
  kind : (g.nth v).operation = f.operation source
  inside : g.Inner v
  before : source < v
  same : g.width source = g.width v

namespace At
variable (site : At g v source f)
include site
theorem exact (z : Nat → Nat → K) (i) : g.exact (g.nth v) z i = f.apply (z source i) := by
  cases f <;> simp only [Graph.exact, site.kind, operation, apply]
theorem unrounded : (g.nth v).affine? = none := by
  cases f <;> simp only [Node.affine?, site.kind, operation]
theorem enclosed : (g.nth v).enclosed := by
  cases f <;> simp only [Node.enclosed, site.kind, operation]
theorem lawful (K : Type) [FieldFor g K] : Lawful K := FieldFor.lawful <| by
  cases f
  · exact ⟨v, source, .inl ⟨_, .inl site.kind⟩⟩
  · exact ⟨v, source, .inr ⟨_, site.kind⟩⟩
theorem isLocal : g.Local v := fun K _ z z' h i hi => by
  rw [site.exact, site.exact, h _ site.before i (site.same ▸ hi)]
theorem value (x : Nat → K) (i) (hi : i < g.width v) :
    g.value x v i = f.apply (g.value x source i) :=
  (site.isLocal.value site.inside.2 x i hi).trans (site.exact ..)
theorem run {p} (w : Run g p) {i} (hi : i < g.width v) : w.z v i = f.apply (w.z source i) :=
  (w.exact site.inside site.unrounded hi).trans (site.exact ..)
end At

/-! ## Regions -/
variable {p : Option Precision} {S : Run g p → Prop}

/-- The corners of a curve within its domain do not depend on the value's own bounds. -/
def pieceAt (f : Unary) (source v : Nat) (b : Branch S) (i : Nat) : Piece :=
  let (r, own) := (b.ranges.nth source, b.ranges.nth v)
  let free := match f with
    | .curve f => inDomain f (r.lower.nth i) (r.upper.nth i)
    | .staircase _ => false
  ⟨f, r.lower.nth i, r.upper.nth i,
    if free = false ∧ v < b.ranges.size then some (own.lower.nth i, own.upper.nth i) else none⟩
theorem At.has (site : At g v source f) (b : Branch S) (known : source < b.ranges.size) {i}
    (hi : i < g.width v) (w) (hw : S w) : (pieceAt f source v b i).Has (w.z source i) := by
  refine ⟨(b.inside w hw source known).inside i (site.same ▸ hi), fun ends h => ?_⟩
  obtain ⟨own, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 h
  exact site.run w hi ▸ (b.inside w hw v own.2).inside i hi

/-- The outline that the branch keeps, if its piece is still the same. -/
def outlineAt (f : Unary) (source v : Nat) (step : Rat) (b : Branch S) (i : Nat) :
    { o : Outline // o.piece = pieceAt f source v b i } :=
  let piece := pieceAt f source v b i
  match (b.outlines.nth v)[i]?.bind fun o => if h : o.piece = piece then some ⟨o, h⟩ else none with
  | some kept => kept
  | none => ⟨⟨piece, .mk fun _ => piece.findLines (placesFor step)⟩, rfl⟩

instance : Inhabited Lines := let side : Side := ⟨id, 0, 0, 0⟩; ⟨0, 0, side, side, 0⟩
def allLines (site : At g v source f) (step : Rat) (b : Branch S) :
    Check { all : Array Lines // all.size = g.width v ∧ ∀ i < g.width v, ∀ w, S w →
      (all.nth i).Hold (w.z source i) (w.z v i) } := do
  let ⟨known⟩ ← need (source < b.ranges.size) s!"node {source} has no bounds"
  collect (g.width v) (P := fun i (lines : Lines) => ∀ w, S w → lines.Hold (w.z source i) (w.z v i))
    fun i hi => do
      let ⟨outline, same⟩ := outlineAt f source v step b i
      let ⟨lines, h⟩ ← within s!"value {i} of node {v}" outline.lines.get
      return ⟨lines, fun w hw => by
        have := site.lawful w.K
        have := h w.K _ (same ▸ site.has b known hi w hw)
        rw [same] at this; exact site.run w hi ▸ this⟩

/-- The number that the coefficient `c` multiplies for the total, with the slope `s`. -/
def gainAt (step : Rat) (lines : Lines) (c : Int) (s : Rat) : Rat :=
  let round q := if step = 0 then trim (placesFor 0) q else down step q
  if c = 0 then 0 else if 0 < c then round (lines.lower.intercept s)
  else -round (lines.upper.intercept (-s))
theorem gainAt_le (step c s) {lines : Lines} {t y : K} (h : lines.Hold t y) :
    ⟦(c : Int)⟧ * (⟦gainAt step lines c s⟧ + ⟦s⟧ * t) ≤ ⟦c⟧ * y := by
  have round (q) : (⟦if step = 0 then trim (placesFor 0) q else down step q⟧ : K) ≤ ⟦q⟧ := by
    split
    · exact trim_le ..
    · exact down_le ..
  have low := Std.le_trans (round _) (h.lower s); have high := Std.le_trans (round _) (h.upper (-s))
  clear round; unfold gainAt; dsimp only
  generalize (if step = 0 then trim _ (lines.lower.intercept s) else _) = a at *
  generalize (if step = 0 then trim _ (lines.upper.intercept (-s)) else _) = b at *
  split
  · subst c; simp [Lean.Grind.Semiring.zero_mul]
  split
  · exact mul_le_mul (Std.le_of_lt (cast_int_pos K ‹_›)) (by clear high; grind)
  · have := mul_le_mul (cast_nonneg K (Rat.intCast_nonneg.2 (show 0 ≤ -c by omega))) high
    simp only [Rat.intCast_neg, ofRat_neg] at this ⊢; clear low high; grind

def slopeAt (lines : Lines) (c : Int) (position : Option Rat) : Rat :=
  if c = 0 then 0 else if 0 < c then position.elim lines.lower.middle lines.lower.slope
  else -position.elim lines.upper.middle lines.upper.slope

def pull (site : At g v source f) (step : Rat) (b : Branch S) (choices : Choices) (c : Vec) :
    Check (Pulled S v c) := do
  let n := g.width v
  let ⟨pos⟩ ← need (0 ≤ c.scale) "a unit is negative"
  let ⟨all, _, h⟩ ← allLines site step b
  let given := choices.given n v
  let slope i := slopeAt (all.nth i) (c.integers.nth i) (given.nth i)
  let slopes : Vec := if step = 0 then .table n fun i => trim 64 (slope i) else
    let unit := slopeUnit (all.foldl (max · ·.steepest) 0)
    ⟨table n fun i => steps unit (slope i), unit⟩
  let gains := Vec.table n fun i => gainAt step (all.nth i) (c.integers.nth i) (slopes.nth i)
  let d : Vec := ⟨table n fun i => c.integers.nth i * slopes.integers.nth i, c.scale * slopes.scale⟩
  let m := choices.moved step n v c
  let rest := c.dot n gains +
    ∑ i < n, changeGain m.scale (m.integers.nth i) (all.nth i).left (all.nth i).right
  return ⟨(down step rest, [(source, d), (source, m)]), fun w hw => by
    have : ⟦rest⟧ + (dot n d.val (w.z source) + dot n m.val (w.z source)) ≤
        dot n c.val (w.z v) := by
      simp only [rest, ofRat_add, Vec.ofRat_dot, ofRat_sum, dot, ← sum_add]
      refine sum_le fun i hi => ?_
      have line := mul_le_mul (cast_nonneg w.K pos)
        (gainAt_le step (c.integers.nth i) (slopes.nth i) (h i hi w hw))
      have change := changeGain_le m.scale (m.integers.nth i) (h i hi w hw).inside
      rw [Vec.val_table _ hi]; generalize gainAt step _ _ _ = gain at *
      generalize changeGain _ _ _ _ = loss at *
      simp only [Vec.val, Vec.nth, d, nth_table _ hi, ofRat_mul, Rat.intCast_mul] at line change ⊢
      clear_value rest m d gains slopes; clear h; grind
    have := down_le w.K step rest
    simp only [Shares.value_cons, Shares.value_nil, site.same, n] at *
    clear_value rest d m; clear h; grind⟩

def kind (h : (g.nth v).operation = f.operation source)
    (stretch : At g v source f → ((u : Nat) → Check (Stretch g u)) →
      Check { square // g.Stretches 0 v square })
    (bounds : At g v source f → Rat → ∀ {p} {S : Run g p → Prop}, Branch S →
      Check (FirstBounds S v)) : Kind g v where
  step _ := default
  follows := none
  places _ := g.width v
  Fits := source < v ∧ g.width source = g.width v
  test _ := inferInstance
  laws inside fits :=
    have site : At g v source f := ⟨h, inside, fits.1, fits.2⟩
    .ofEnclosed site.enclosed site.isLocal (stretch site) fun step =>
      { bounds := fun b => do
          let first ← bounds site step b
          requireOnGrid step first.ends
          return first
        pull := pull site step
        outlines := fun b changed => if v ∈ changed ∨ source ∈ changed
          then some (table (g.width v) fun i => (outlineAt f source v step b i).1) else none }

end Unary
end Hullproof
