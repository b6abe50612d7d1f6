import Hullproof.Curves.Ball
import Hullproof.Curves.Corners
/-! The levels and the corners of a staircase on an interval. -/
open Lean.Grind
namespace Hullproof
variable {K : Type} [OrderedField K] [Lawful K] {s t : K} {f : Staircase} {l u : Rat}

theorem le_floor {n : Int} (h : ⟦n⟧ ≤ t) : n ≤ floor t := Int.not_lt.1 fun (lt : _ + 1 ≤ n) => by
  have whole := cast_int_le K lt; have := (Lawful.floor_spec t).2
  rw [Rat.intCast_add, ofRat_add, Rat.intCast_one, ofRat_one] at whole; clear lt; grind
theorem floor_le_floor (h : s ≤ t) : floor s ≤ floor t :=
  le_floor (Std.le_trans (Lawful.floor_spec s).1 h)
theorem floor_ofRat (q : Rat) : floor (⟦q⟧ : K) = q.floor :=
  Int.le_antisymm (Rat.le_floor_iff.2 (le_of_cast (Lawful.floor_spec (⟦q⟧ : K)).1))
    (le_floor (cast_le K q.floor_le))

def levelAt (f : Staircase) (t : Rat) : Int := match f with
  | .floor => t.floor
  | .round => let up := (t + 1 / 2).floor; if up = t + 1 / 2 ∧ up % 2 = 1 then up - 1 else up
  | .step => if 0 < t then 1 else 0
  | .sign => if 0 < t then 1 else if t < 0 then -1 else 0
theorem staircase_ofRat (q : Rat) : staircase f (⟦q⟧ : K) = levelAt f q := by
  have lt (p q : Rat) : (⟦p⟧ : K) < ⟦q⟧ ↔ p < q :=
    ⟨fun h => Rat.not_le.1 fun le => Std.not_lt.2 (cast_le K le) h, cast_lt K⟩
  have pos := lt 0 q; have neg := lt q 0; rw [ofRat_zero] at pos neg
  have eq (p q : Rat) : (⟦p⟧ : K) = ⟦q⟧ ↔ p = q := ⟨eq_of_cast, cast_eq K⟩
  have half : (⟦q⟧ + 1 / 2 : K) = ⟦q + 1 / 2⟧ := by simp
  cases f <;> simp only [staircase, levelAt, half, floor_ofRat, pos, neg, eq]
theorem staircase_le (h : s ≤ t) : staircase f s ≤ staircase f t := by
  cases f <;> simp only [staircase]
  · exact floor_le_floor h
  · have := floor_le_floor (show s + 1 / 2 ≤ t + 1 / 2 by grind)
    have low := (Lawful.floor_spec (s + 1 / 2)).1
    by_cases same : floor (s + 1 / 2) = floor (t + 1 / 2)
    · rw [same] at low ⊢; clear same this; generalize floor (t + 1 / 2) = n at *
      split <;> split <;> try omega
      rename_i other tie; exact absurd ⟨by have := tie.1; clear other tie; grind, tie.2⟩ other
    · split <;> split <;> omega
  all_goals grind
theorem staircase_between (h : ⟦l⟧ ≤ t ∧ t ≤ ⟦u⟧) :
    levelAt f l ≤ staircase f t ∧ staircase f t ≤ levelAt f u := by
  simp only [← staircase_ofRat (K := K)]; exact h.imp staircase_le staircase_le

/-- For `floor` and `round`, where the tread of level 0 starts. -/
def offset (f : Staircase) : Rat := if f = .round then -(1 / 2) else 0
theorem even_tread (even : f = .floor ∨ f = .round) (t : K) :
    ⟦staircase f t + offset f⟧ ≤ t ∧ t ≤ ⟦staircase f t + offset f + 1⟧ := by
  rcases even with rfl | rfl <;> simp [staircase, offset]
  · have := Lawful.floor_spec t; grind
  · have := Lawful.floor_spec (t + 1 / 2)
    split <;> (try simp [Rat.intCast_sub]) <;> grind

/-- The ends of the tread of level `k`, held between `l` and `u`. -/
def tread (f : Staircase) (l u : Rat) (k : Int) : Rat × Rat :=
  let ends : Rat × Rat := match f with
    | .floor | .round => (k + offset f, k + offset f + 1)
    | .step => if 0 < k then (0, u) else (l, 0)
    | .sign => if 0 < k then (0, u) else if k < 0 then (l, 0) else (0, 0)
  (clamp ends.1 l u, clamp ends.2 l u)
theorem on_tread (h : ⟦l⟧ ≤ t ∧ t ≤ ⟦u⟧) :
    ⟦(tread f l u (staircase f t)).1⟧ ≤ t ∧ t ≤ ⟦(tread f l u (staircase f t)).2⟧ := by
  refine And.imp (clamp_le u · h.1) (le_clamp l · h.2) ?_
  cases f
  · exact even_tread (.inl rfl) t
  · exact even_tread (.inr rfl) t
  all_goals by_cases pos : 0 < t <;> by_cases neg : t < 0 <;> simp [staircase, pos, neg] <;> grind

/-- The ends of the first two and the last two treads, for the levels from `a` to `b`. -/
def treadEnds (f : Staircase) (l u : Rat) (a b : Int) : List (Rat × Rat) :=
  ([a, a + 1, b - 1, b].filter fun k => a ≤ k ∧ k ≤ b).flatMap fun k =>
    [((tread f l u k).1, k), ((tread f l u k).2, k)]

/-- A point with a height of `sign` times the level is over the ends, with their heights alike. -/
theorem over_treadEnds {a b : Int} (sign : Rat) (h : ⟦l⟧ ≤ t ∧ t ≤ ⟦u⟧) (first : levelAt f l ≤ a)
    (last : b ≤ max a (levelAt f u)) (level : a ≤ staircase f t ∧ staircase f t ≤ b) (s m : Rat)
    (below : ∀ p ∈ treadEnds f l u a b, m ≤ sign * p.2 - s * p.1) :
    ⟦m⟧ ≤ ⟦sign⟧ * ⟦staircase f t⟧ - ⟦s⟧ * t := by
  have onLevel (k : Int) (outer : k = a ∨ k = a + 1 ∨ k = b - 1 ∨ k = b) (_ : a ≤ k ∧ k ≤ b) (x : K)
      (inside : ⟦(tread f l u k).1⟧ ≤ x ∧ x ≤ ⟦(tread f l u k).2⟧) :
      ⟦m⟧ ≤ ⟦sign⟧ * ⟦k⟧ - ⟦s⟧ * x := by
    have member : k ∈ [a, a + 1, b - 1, b].filter fun k => a ≤ k ∧ k ≤ b :=
      List.mem_filter.2 ⟨by simpa using outer, by simpa⟩
    refine Over.segment (ya := sign * k) (yb := sign * k) 0 inside
      (by rw [ofRat_mul]; clear below member; grind) (by rw [ofRat_mul]; clear below member; grind)
      s m ?_
    simp only [List.forall_mem_cons]
    exact ⟨below (_, k) (List.mem_flatMap.2 ⟨k, member, by simp⟩),
      below (_, k) (List.mem_flatMap.2 ⟨k, member, by simp⟩), nofun⟩
  clear below
  by_cases outer : staircase f t = a ∨ staircase f t = a + 1 ∨ staircase f t = b - 1 ∨
    staircase f t = b
  · exact onLevel _ outer level t (on_tread h)
  have even : f = .floor ∨ f = .round := by
    clear onLevel h; cases f <;> simp [levelAt] at first last ⊢ <;> grind
  -- An inner tread is a mean of the second and the last but one, which are whole.
  have shifted (k : Int) (outer : k = a + 1 ∨ k = b - 1) :
      ⟦m⟧ ≤ ⟦sign⟧ * ⟦k⟧ - ⟦s⟧ * (t + ⟦k⟧ - ⟦staircase f t⟧) := by
    have left := le_of_cast (staircase_ofRat (K := K) l ▸ even_tread even (⟦l⟧ : K)).2
    have right := le_of_cast (staircase_ofRat (K := K) u ▸ even_tread even (⟦u⟧ : K)).1
    have after := Rat.intCast_le_intCast.2 (show levelAt f l + 1 ≤ k by omega)
    have before := Rat.intCast_le_intCast.2 (show k + 1 ≤ levelAt f u by omega)
    simp only [Rat.intCast_add, Rat.intCast_one] at after before
    have whole : tread f l u k = (k + offset f, k + offset f + 1) := by
      have held (x : Rat) (low : l ≤ x) (high : x ≤ u) : clamp x l u = x := by
        clear onLevel left right after before; unfold clamp; grind
      rw [← held (k + offset f + 1) (by clear onLevel held; grind) (by clear onLevel held; grind)]
      conv => rhs; lhs; rw [← held (k + offset f) (by clear onLevel held; grind)
        (by clear onLevel held; grind)]
      rcases even with rfl | rfl <;> rfl
    refine onLevel k (by omega) (by omega) _ ?_
    have own := even_tread even t
    rw [whole]; simp only [ofRat_add, ofRat_one] at own ⊢
    clear onLevel whole left right after before; grind
  have low := shifted _ (.inl rfl); have high := shifted _ (.inr rfl)
  have after := cast_int_le K (show a + 1 ≤ staircase f t by omega)
  have before := cast_int_le K (show staircase f t ≤ b - 1 by omega)
  clear onLevel shifted outer level first last even
  generalize (⟦(a + 1 : Int)⟧ : K) = p, (⟦(b - 1 : Int)⟧ : K) = q at *
  rcases Std.le_total (a := (⟦s⟧ : K)) (b := ⟦sign⟧) with le | le
  · have := mul_le_mul (show (0 : K) ≤ ⟦sign⟧ - ⟦s⟧ by grind) after; grind
  · have := mul_le_mul (show (0 : K) ≤ ⟦s⟧ - ⟦sign⟧ by grind) before; grind

end Hullproof
