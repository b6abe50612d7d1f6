import Hullproof.Curves.Chords
import Hullproof.Operations.Curve
import Hullproof.Operations.Product
/-! f(t + Δ) − f(t) for each pair t, Δ of an earlier node's values. -/
namespace Hullproof.Difference
open Json
variable {K : Type} [OrderedField K] {g : Graph} {v source : Nat} {f : Option Curve}

def reader : Reader := ⟨"difference", 3, fun _ g json => do
  json.allow "difference function"
  let ⟨source, _⟩ ← json.field "difference" (index g.size)
  require (g.width source % 2 = 0) "the source's width is odd"
  let k ← constants.get
  let gentle := Curve.names.filter fun (_, f) => (steepest k f).isSome
  let f ← json.field "function"
    (oneOf (("relu", none) :: gentle.map fun (name, f) => (name, some f)))
  return ⟨g.width source / 2, .difference source f⟩⟩

structure At (g : Graph) (v source : Nat) (f : Option Curve) : Prop where
  kind : (g.nth v).operation = .difference source f
  inside : g.Inner v
  before : source < v
  twice : g.width source = 2 * g.width v

namespace At
variable (site : At g v source f)
include site
theorem exact (z : Nat → Nat → K) (i) : g.exact (g.nth v) z i =
    bend f (z source (2 * i) + z source (2 * i + 1)) - bend f (z source (2 * i)) := by
  simp only [Graph.exact, site.kind]
theorem unrounded : (g.nth v).affine? = none := by simp only [Node.affine?, site.kind]
theorem enclosed : (g.nth v).enclosed := by simp [Node.enclosed, Node.encloses, site.kind]
theorem pair {i} (hi : i < g.width v) : 2 * i < g.width source ∧ 2 * i + 1 < g.width source := by
  have := site.twice; omega
theorem isLocal : g.Local v := fun K _ z z' h i hi => by
  rw [site.exact, site.exact, h _ site.before _ (site.pair hi).1,
    h _ site.before _ (site.pair hi).2]
theorem lawful (K : Type) [FieldFor g K] (h : f.isSome) : Lawful K := FieldFor.lawful <| by
  obtain ⟨own, rfl⟩ := Option.isSome_iff_exists.1 h
  exact ⟨v, source, .inl ⟨own, .inr site.kind⟩⟩
end At

variable {p : Option Precision} {S : Run g p → Prop}
def unit : Rat := mkRat 1 (2 ^ 29)

/-- A value is a slope within the first pair of ends, times a Δ within the second. -/
abbrev Sectors (S : Run g p → Prop) (v source : Nat) :=
  { all : Array ((Rat × Rat) × Rat × Rat) // all.size = g.width v ∧ ∀ i < g.width v, ∀ w, S w →
    (⟦(all.nth i).2.1⟧ ≤ w.z source (2 * i + 1) ∧ w.z source (2 * i + 1) ≤ ⟦(all.nth i).2.2⟧) ∧
    ∃ s, (⟦(all.nth i).1.1⟧ ≤ s ∧ s ≤ ⟦(all.nth i).1.2⟧) ∧ w.z v i = s * w.z source (2 * i + 1) }
def sectors (site : At g v source f) (b : Branch S) : Check (Sectors S v source) := do
  let ⟨r, holds⟩ ← b.range source
  collect (g.width v) (P := fun i (own : (Rat × Rat) × Rat × Rat) => ∀ w, S w →
      (⟦own.2.1⟧ ≤ w.z source (2 * i + 1) ∧ w.z source (2 * i + 1) ≤ ⟦own.2.2⟧) ∧
      ∃ s, (⟦own.1.1⟧ ≤ s ∧ s ≤ ⟦own.1.2⟧) ∧ w.z v i = s * w.z source (2 * i + 1)) fun i hi => do
    let low := r.lower.nth (2 * i + 1); let high := r.upper.nth (2 * i + 1)
    let ⟨ends, h⟩ ← slopesBetween 56 unit f (r.lower.nth (2 * i) + min low 0)
      (r.upper.nth (2 * i) + max high 0)
    return ⟨(ends, low, high), fun w hw => by
      have t := (holds w hw).inside _ (site.pair hi).1
      have moved : ⟦low⟧ ≤ _ ∧ _ ≤ ⟦high⟧ := (holds w hw).inside _ (site.pair hi).2
      have least := min_cases w.K low 0; have most := max_cases w.K high 0
      rw [ofRat_zero] at least most
      obtain ⟨s, inside, same⟩ := h w.K (site.lawful w.K) (w.z source (2 * i))
        (w.z source (2 * i) + w.z source (2 * i + 1))
        (by simp only [ofRat_add]; clear h holds; grind)
        (by simp only [ofRat_add]; clear h holds; grind)
      refine ⟨moved, s, inside, ?_⟩
      rw [w.exact site.inside site.unrounded hi, site.exact, same]
      clear h holds t moved least most inside same; grind⟩

def bounds (site : At g v source f) (step : Rat) (b : Branch S) : Check (FirstBounds S v) := do
  let ⟨all, _, h⟩ ← sectors site b
  let ends := table (g.width v) fun i =>
    Product.pairEnds step (all.nth i).1.1 (all.nth i).1.2 (all.nth i).2.1 (all.nth i).2.2
  return .exact site.inside site.unrounded ends fun w hw i hi => by
    obtain ⟨moved, s, inside, same⟩ := h i hi w hw
    simp only [ends, nth_table _ hi, same]; exact Product.pairEnds_spec step inside moved

/-- The slope of the chord of the least of s · Δ. -/
def chord (s moved : Rat × Rat) : Rat :=
  if 0 ≤ moved.1 then s.1 else if moved.2 ≤ 0 then s.2
  else down unit (s.1 + (s.2 - s.1) * moved.1 / (moved.1 - moved.2))

def planes (site : At g v source f) (step : Rat) (b : Branch S) : Check (Planes S v) := do
  let ⟨r, holds⟩ ← b.range source
  let ⟨all, _, h⟩ ← sectors site b
  let slope i (isNegated : Bool) := let (s, moved) := all.nth i
    down unit (if isNegated then -chord (-s.2, -s.1) moved else chord s moved)
  let rests i (s : Rat) := Product.pairEnds step ((all.nth i).1.1 - s) ((all.nth i).1.2 - s)
    (all.nth i).2.1 (all.nth i).2.2
  return { source, unit, first := (2 * ·), member := id
           plane i isNegated _ := let s := slope i isNegated
             if isNegated then ⟨-(rests i s).2, [(2 * i + 1, -s)]⟩
               else ⟨(rests i s).1, [(2 * i + 1, s)]⟩
           ends j := (r.lower.nth j, r.upper.nth j)
           inside w hw := (holds w hw).inside
           below w hw i hi isNegated _ := by
             obtain ⟨moved, t, inside, same⟩ := h i hi w hw
             dsimp only; generalize slope i isNegated = s
             have rest : ⟦(rests i s).1⟧ ≤ (t - ⟦s⟧) * _ ∧ (t - ⟦s⟧) * _ ≤ ⟦(rests i s).2⟧ :=
               Product.pairEnds_spec step
               (by simp only [ofRat_sub]; clear h holds same moved; grind) moved
             generalize rests i s = found at rest; rw [same]; clear h holds same moved inside
             cases isNegated <;> simp [Plane.Holds] <;> grind }

def kind (h : (g.nth v).operation = .difference source f) : Kind g v where
  step _ := default
  follows := none
  places _ := 2 * g.width v
  Fits := source < v ∧ g.width source = 2 * g.width v
  test _ := inferInstance
  laws inside fits :=
    have site : At g v source f := ⟨h, inside, fits.1, fits.2⟩
    .ofEnclosed site.enclosed site.isLocal
      (fun _ => throw "a difference has no stretch") fun step =>
      .ofPlanes (bounds site step) (planes site step)

end Hullproof.Difference
