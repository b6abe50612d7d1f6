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
theorem enclosed : (g.nth v).enclosed := by simp only [Node.enclosed, site.kind]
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
  requireOnGrid step ends
  return .exact site.inside site.unrounded ends fun w hw i hi => by
    obtain ⟨moved, s, inside, same⟩ := h i hi w hw
    simp only [ends, nth_table _ hi, same]; exact Product.pairEnds_spec step inside moved

/-- The slope of the chord of the least of s · Δ. -/
def chord (s moved : Rat × Rat) : Rat :=
  if 0 ≤ moved.1 then s.1 else if moved.2 ≤ 0 then s.2
  else down unit (s.1 + (s.2 - s.1) * moved.1 / (moved.1 - moved.2))

def pull (site : At g v source f) (step : Rat) (b : Branch S) (choices : Choices) (c : Vec) :
    Check (Pulled S v c) := do
  let n := g.width v
  let ⟨r, holds⟩ ← b.range source
  let ⟨all, _, h⟩ ← sectors site b
  let slopes : Vec := ⟨table n fun i => let (s, moved) := all.nth i
    steps unit (if 0 ≤ c.nth i then chord s moved else -chord (-s.2, -s.1) moved), unit⟩
  let rests i := Product.pairEnds step ((all.nth i).1.1 - slopes.nth i)
    ((all.nth i).1.2 - slopes.nth i) (all.nth i).2.1 (all.nth i).2.2
  let gain := ∑ i < n, c.nth i * if 0 ≤ c.nth i then (rests i).1 else (rests i).2
  let d : Vec := ⟨table (2 * n) fun k =>
    if k % 2 = 0 then 0 else c.integers.nth (k / 2) * slopes.integers.nth (k / 2),
    c.scale * slopes.scale⟩
  let m := choices.moved step (2 * n) v c
  let loss := ∑ k < 2 * n, changeGain m.scale (m.integers.nth k) (r.lower.nth k) (r.upper.nth k)
  return ⟨(down step (gain + loss), [(source, d), (source, m)]), fun w hw => by
    have lines : ⟦gain⟧ + dot (2 * n) d.val (w.z source) ≤ dot n c.val (w.z v) := by
      rw [dot, Product.sum_pairs (by omega), show 2 * n / 2 = n by omega]
      simp only [gain, ofRat_sum, dot, ← sum_add]; refine sum_le fun i hi => ?_
      obtain ⟨moved, s, inside, same⟩ := h i hi w hw
      have rest : ⟦(rests i).1⟧ ≤ (s - slopes.val i) * _ ∧ (s - slopes.val i) * _ ≤ ⟦(rests i).2⟧ :=
        Product.pairEnds_spec step (by
          simp only [ofRat_sub, Vec.ofRat_nth]; clear h holds same moved; grind) moved
      have even : d.val (K := w.K) (2 * i) = 0 := by
        simp [d, Vec.val, Vec.nth, show 2 * i < 2 * n by omega]
      have odd : d.val (K := w.K) (2 * i + 1) = c.val i * slopes.val i := by
        simp only [d, Vec.val, Vec.nth, nth_table _ (show 2 * i + 1 < 2 * n by omega),
          show ¬(2 * i + 1) % 2 = 0 by omega, show (2 * i + 1) / 2 = i by omega, if_false,
          Rat.intCast_mul, ofRat_mul]
        clear_value slopes; clear h holds rest even same moved inside; grind
      rw [even, odd, same, ofRat_mul, Vec.ofRat_nth]
      clear h holds even odd same moved inside; clear_value loss m d gain rests slopes
      split <;> rename_i sign
      · have := mul_le_mul (cast_nonneg w.K sign) rest.1; rw [Vec.ofRat_nth] at this; grind
      · have := mul_le_mul (cast_nonneg w.K (show 0 ≤ -c.nth i by grind)) rest.2
        rw [ofRat_neg, Vec.ofRat_nth] at this; grind
    have changes : ⟦loss⟧ + dot (2 * n) m.val (w.z source) ≤ 0 := by
      simp only [loss, ofRat_sum, dot, ← sum_add]
      exact Std.le_trans (sum_le fun k hk => changeGain_le _ _
        ((holds w hw).inside k (site.twice ▸ hk))) (Std.le_of_eq sum_const_zero)
    have low := down_le w.K step (gain + loss)
    simp only [Shares.value_cons, Shares.value_nil, site.twice, ofRat_add, n] at lines changes low ⊢
    clear_value loss m d gain rests slopes; clear h holds; grind⟩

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
      { bounds := bounds site step, pull := pull site step }

end Hullproof.Difference
