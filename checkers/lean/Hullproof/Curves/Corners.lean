import Hullproof.Algebra.Grid
import Hullproof.Analysis.Smooth
/-! Corners: a few points whose hull holds the graph of a function. -/
open Lean.Grind
namespace Hullproof
variable {K : Type} [OrderedField K] {t y : K}

/-- Each line below all of these points is below (`t`, `y`). -/
def Over (points : List (Rat × Rat)) (t y : K) : Prop :=
  ∀ s m : Rat, (∀ point ∈ points, m ≤ point.2 - s * point.1) → ⟦m⟧ ≤ y - ⟦s⟧ * t
theorem Over.mono {points more} (h : Over points t y) (sub : ∀ p ∈ points, p ∈ more) :
    Over more t y := fun s m below => h s m fun p hp => below p (sub p hp)
/-- By a line of slope `d` through (`t`, `y`) that passes above both points. -/
theorem Over.segment {a b ya yb : Rat} (d : K) (inside : ⟦a⟧ ≤ t ∧ t ≤ ⟦b⟧)
    (left : ⟦ya⟧ ≤ y + d * (⟦a⟧ - t)) (right : ⟦yb⟧ ≤ y + d * (⟦b⟧ - t)) :
    Over [(a, ya), (b, yb)] t y := fun s m below => by
  have first := cast_le K (below (a, ya) (by simp))
  have second := cast_le K (below (b, yb) (by simp))
  simp only [ofRat_sub, ofRat_mul] at first second; clear below
  rcases Std.le_total (a := d) (b := ⟦s⟧) with le | le
  · have := mul_le_mul (show 0 ≤ ⟦s⟧ - d by grind) inside.2; grind
  · have := mul_le_mul (show 0 ≤ d - ⟦s⟧ by grind) inside.1; grind

/-- The upper corners have their heights negated, so that one rule serves both sides. -/
structure Corners where (lower upper : List (Rat × Rat))
namespace Corners
def Cover (c : Corners) (t y : K) : Prop := Over c.lower t y ∧ Over c.upper t (-y)
def append (c d : Corners) : Corners := ⟨c.lower ++ d.lower, c.upper ++ d.upper⟩
theorem Cover.left {c : Corners} (h : c.Cover t y) (d) : (c.append d).Cover t y :=
  h.imp (·.mono fun _ => List.mem_append_left _) (·.mono fun _ => List.mem_append_left _)
theorem Cover.right {d : Corners} (h : d.Cover t y) (c : Corners) : (c.append d).Cover t y :=
  h.imp (·.mono fun _ => List.mem_append_right _) (·.mono fun _ => List.mem_append_right _)
def flip (c : Corners) : Corners := ⟨c.upper, c.lower⟩
theorem Cover.flip {c : Corners} (h : c.Cover t (-y)) : c.flip.Cover t y :=
  ⟨AddCommGroup.neg_neg y ▸ h.2, h.1⟩
def box (a b low high : Rat) : Corners := ⟨[(a, low), (b, low)], [(a, -high), (b, -high)]⟩
theorem Cover.box {a b low high : Rat} (across : ⟦a⟧ ≤ t ∧ t ≤ ⟦b⟧) (h : ⟦low⟧ ≤ y ∧ y ≤ ⟦high⟧) :
    (box a b low high).Cover t y :=
  ⟨.segment 0 across (by grind) (by grind),
    .segment 0 across (by rw [ofRat_neg]; grind) (by rw [ofRat_neg]; grind)⟩
end Corners

/-- `q` if it is a short fraction, and else `q` rounded down to `bits` binary places. -/
def trim (bits : Nat) (q : Rat) : Rat :=
  if q.den.log2 ≤ bits then q else down (mkRat 1 (2 ^ bits)) q
theorem trim_le (K : Type) [OrderedField K] (bits q) : (⟦trim bits q⟧ : K) ≤ ⟦q⟧ := by
  unfold trim; split
  · exact Std.le_refl _
  · exact down_le ..

/-- A short fraction stays as it is, and a long one is rounded down. -/
def keepShort (bits : Nat) (q : Rat) : Rat :=
  if bitLength q.num.natAbs + bitLength q.den ≤ 512 then q else trim bits q
theorem keepShort_le (K : Type) [OrderedField K] (bits q) : (⟦keepShort bits q⟧ : K) ≤ ⟦q⟧ := by
  unfold keepShort; split
  · exact Std.le_refl _
  · exact trim_le ..

/-- Bounds on a function's value and on its slope, at one place. -/
structure Jet where (low high least most : Rat)
def Jet.Has (j : Jet) (y slope : K) : Prop :=
  (⟦j.low⟧ ≤ y ∧ y ≤ ⟦j.high⟧) ∧ ⟦j.least⟧ ≤ slope ∧ slope ≤ ⟦j.most⟧
def Jet.neg (j : Jet) : Jet := ⟨-j.high, -j.low, -j.most, -j.least⟩
theorem Jet.Has.neg {j : Jet} {d : K} (h : j.Has y d) : j.neg.Has (-y) (-d) := by
  simp only [Has, Jet.neg, ofRat_neg] at *; grind

/-- A point below both tangents, near where they meet. -/
def meet (bits : Nat) (a b : Rat) (p q : Jet) : Rat × Rat :=
  let turn := q.most - p.least
  let x := if turn ≤ 0 then a else
    clamp (trim (bits + turn.ceil.toNat.log2) (a + (p.low - q.low + q.most * (b - a)) / turn)) a b
  (x, trim bits (min (p.low + p.least * (x - a)) (q.low + q.most * (x - b))))

variable {f f' : K → K}
theorem Over.tangents {a b : Rat} {p q : Jet} {l u : K} (bits) (convex : Bends 1 f f' l u)
    (hl : l ≤ ⟦a⟧) (hu : ⟦b⟧ ≤ u) (hp : p.Has (f ⟦a⟧) (f' ⟦a⟧)) (hq : q.Has (f ⟦b⟧) (f' ⟦b⟧))
    (inside : ⟦a⟧ ≤ t ∧ t ≤ ⟦b⟧) : Over [(a, p.low), meet bits a b p q, (b, q.low)] t (f t) := by
  have left := convex ⟦a⟧ t (by clear hp hq; grind) (by clear hp hq; grind)
  have right := convex ⟦b⟧ t (by clear hp hq; grind) (by clear hp hq; grind)
  have := mul_le_mul (show 0 ≤ t - ⟦a⟧ by clear hp hq left right; grind) hp.2.1
  have := mul_le_mul (show 0 ≤ ⟦b⟧ - t by clear hp hq left right this; grind) hq.2.2
  have := hp.1.1; have := hq.1.1; clear convex hp hq hl hu
  obtain ⟨x, e⟩ : ∃ x, meet bits a b p q =
    (x, trim bits (min (p.low + p.least * (x - a)) (q.low + q.most * (x - b)))) := ⟨_, rfl⟩
  have first := Std.le_trans (trim_le K bits _) (cast_le K (Std.min_le_left
    (a := p.low + p.least * (x - a)) (b := q.low + q.most * (x - b))))
  have second := Std.le_trans (trim_le K bits _) (cast_le K (Std.min_le_right
    (a := p.low + p.least * (x - a)) (b := q.low + q.most * (x - b))))
  rw [e]; clear e; generalize trim bits _ = height at *
  simp only [ofRat_add, ofRat_mul, ofRat_sub] at first second
  rcases Std.le_total (a := t) (b := ⟦x⟧) with le | le
  · exact (Over.segment (ya := p.low) (yb := height) ⟦p.least⟧ ⟨inside.1, le⟩ (by grind)
      (by grind)).mono (by simp)
  · exact (Over.segment (ya := height) (yb := q.low) ⟦q.most⟧ ⟨le, inside.2⟩ (by grind)
      (by grind)).mono (by simp)

/-- For a convex arc, in four equal parts. -/
def Corners.arc (bits : Nat) (jet : Rat → Jet) (a b : Rat) : Corners :=
  let (x₁, x₂, x₃) := ((3 * a + b) / 4, (a + b) / 2, (a + 3 * b) / 4)
  let (j₀, j₁, j₂, j₃, j₄) := (jet a, jet x₁, jet x₂, jet x₃, jet b)
  ⟨[(a, j₀.low), meet bits a x₁ j₀ j₁, (x₁, j₁.low), meet bits x₁ x₂ j₁ j₂, (x₂, j₂.low),
    meet bits x₂ x₃ j₂ j₃, (x₃, j₃.low), meet bits x₃ b j₃ j₄, (b, j₄.low)],
    [(a, -j₀.high), (b, -j₄.high)]⟩
theorem Corners.Cover.arc {jet : Rat → Jet} {a b : Rat} (bits) (convex : Bends 1 f f' ⟦a⟧ ⟦b⟧)
    (jets : ∀ x, a ≤ x ∧ x ≤ b → (jet x).Has (f ⟦x⟧) (f' ⟦x⟧)) (inside : ⟦a⟧ ≤ t ∧ t ≤ ⟦b⟧) :
    (Corners.arc bits jet a b).Cover t (f t) := by
  have le := le_of_cast (Std.le_trans inside.1 inside.2)
  constructor
  · have part (p q : Rat) (h : (a ≤ p ∧ p ≤ b) ∧ a ≤ q ∧ q ≤ b) :=
      Over.tangents (t := t) bits convex (cast_le K h.1.1) (cast_le K h.2.2) (jets p h.1)
        (jets q h.2)
    clear jets convex
    rcases Std.le_total (a := t) (b := ⟦(3 * a + b) / 4⟧) with first | first
    · exact (part _ _ (by clear part inside first; grind) ⟨inside.1, first⟩).mono
        (by simp [Corners.arc])
    rcases Std.le_total (a := t) (b := ⟦(a + b) / 2⟧) with second | second
    · exact (part _ _ (by clear part inside first second; grind) ⟨first, second⟩).mono
        (by simp [Corners.arc])
    rcases Std.le_total (a := t) (b := ⟦(a + 3 * b) / 4⟧) with third | third
    · exact (part _ _ (by clear part inside first second third; grind) ⟨second, third⟩).mono
        (by simp [Corners.arc])
    · exact (part _ _ (by clear part inside first second third; grind) ⟨third, inside.2⟩).mono
        (by simp [Corners.arc])
  · have atEnd (x : Rat) (h : a ≤ x ∧ x ≤ b) : ⟦-(jet x).high⟧ ≤ -f t + -f' t * (⟦x⟧ - t) := by
      have := convex t ⟦x⟧ inside (h.imp (cast_le K) (cast_le K)); have := (jets x h).1.2
      rw [ofRat_neg]; clear jets convex h le; grind
    exact .segment _ inside (atEnd a ⟨Rat.le_refl, le⟩) (atEnd b ⟨le, Rat.le_refl⟩)

end Hullproof
