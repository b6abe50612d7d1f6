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
  cases f <;> simp [Node.enclosed, Node.encloses, site.kind, operation]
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
  let (r, own) := (b.rangeOf source, b.rangeOf v)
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
  let ⟨known⟩ ← need (source < b.ranges.size) (Branch.noBounds source)
  collect (g.width v) (P := fun i (lines : Lines) => ∀ w, S w → lines.Hold (w.z source i) (w.z v i))
    fun i hi => do
      let ⟨outline, same⟩ := outlineAt f source v step b i
      let ⟨lines, h⟩ ← within s!"value {i} of node {v}" outline.lines.get
      return ⟨lines, fun w hw => by
        have := site.lawful w.K
        have := h w.K _ (same ▸ site.has b known hi w hw)
        rw [same] at this; exact site.run w hi ▸ this⟩

/-- The line of the lower side, or of the upper one, whose heights are negated. -/
def lineOf (step unit : Rat) (lines : Lines) (isNegated : Bool) (position : Option Rat) :
    Rat × Rat :=
  let side := if isNegated then lines.upper else lines.lower
  let round s := if step = 0 then trim 64 s else down unit s
  let wanted := position.elim side.middle side.slope
  let s := if isNegated then -round (-wanted) else round wanted
  (if step = 0 then trim (placesFor 0) (side.intercept s) else down step (side.intercept s), s)

def planes (site : At g v source f) (step : Rat) (b : Branch S) : Check (Planes S v) := do
  let ⟨all, _, h⟩ ← allLines site step b
  let unit := slopeUnit (all.foldl (max · ·.steepest) 0)
  return { source, unit, first := id, member := id
           plane i isNegated given :=
             let (gain, s) := lineOf step unit (all.nth i) isNegated (given i); ⟨gain, [(i, s)]⟩
           ends j := ((all.nth j).left, (all.nth j).right)
           inside w hw j hj := (h j (site.same ▸ hj) w hw).inside
           below w hw i hi isNegated given := by
             have round (q) :
                 (⟦if step = 0 then trim (placesFor 0) q else down step q⟧ : w.K) ≤ ⟦q⟧ := by
               split
               · exact trim_le ..
               · exact down_le ..
             have line : ⟦(lineOf step unit (all.nth i) isNegated (given i)).1⟧ ≤
                 (if isNegated then -w.z v i else w.z v i) -
                   ⟦(lineOf step unit (all.nth i) isNegated (given i)).2⟧ * w.z source i := by
               cases isNegated
               · exact Std.le_trans (round _) ((h i hi w hw).lower _)
               · exact Std.le_trans (round _) ((h i hi w hw).upper _)
             simp only [Plane.Holds, total_cons, total_nil]
             generalize lineOf _ _ _ _ _ = found at line ⊢
             clear round h; grind }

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
      { RegionRule.ofPlanes (bounds site step) (planes site step) with
        outlines := fun b => table (g.width v) fun i => (outlineAt f source v step b i).1 }

end Unary
end Hullproof
