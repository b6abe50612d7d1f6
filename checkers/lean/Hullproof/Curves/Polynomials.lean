import Hullproof.Analysis.Taylor
import Hullproof.Curves.Ball
/-! A Taylor polynomial at a fraction, with its remainder. It is summed exactly, then divided. -/
open Lean.Grind
namespace Hullproof
variable {K : Type} [OrderedField K] {F : Fixed}

/-- The sum so far and the next term without its coefficient, over one denominator. -/
structure PartialSum where (total term bottom : Int)
@[specialize] def PartialSum.of (c : Nat → Int) (h : Rat) : Nat → PartialSum
  | 0 => ⟨0, 1, 1⟩
  | k + 1 =>
    let s := of c h k; let factor : Int := (h.den * (k + 1) : Nat)
    ⟨(if c k = 0 then s.total else s.total + c k * s.term) * factor, s.term * h.num,
      s.bottom * factor⟩
theorem PartialSum.of_spec (c h n) : let s := of c h n
    0 < s.bottom ∧ (⟦s.total⟧ : K) = ⟦s.bottom⟧ * taylor (⟦c ·⟧) n ⟦h⟧ ∧
      (⟦s.term⟧ : K) = ⟦s.bottom⟧ * taylorTerm ⟦h⟧ n := by
  induction n with
  | zero => simp [of, taylor, taylorTerm]; grind
  | succ k ih =>
    obtain ⟨pos, total, term⟩ := ih
    have next := taylorTerm_succ (⟦h⟧ : K) k
    have always : (if c k = 0 then (of c h k).total else (of c h k).total + c k * (of c h k).term) =
      (of c h k).total + c k * (of c h k).term := by split <;> simp [*]
    refine ⟨Int.mul_pos pos (Int.natCast_pos.2 (Nat.mul_pos h.den_pos k.succ_pos)), ?_⟩
    rw [show taylor _ (k + 1) _ = taylor _ k _ + _ from sum_succ]
    simp only [of, always, Rat.intCast_mul, Rat.intCast_add, num_eq, Rat.intCast_natCast,
      Rat.natCast_mul, Rat.natCast_add, Rat.natCast_ofNat, ofRat_mul, ofRat_add, ofRat_one,
      total, term]
    clear pos total term always; grind

/-- For a function with the derivatives `c` at 0, whose n-th has a magnitude of at most 2. -/
@[inline] def Ball.polynomial (c : Nat → Int) (n : Nat) (h : Rat) : Ball F :=
  let s := PartialSum.of c h n
  .quotient (F.one * s.total) (2 * F.one * s.term.natAbs) s.bottom
theorem Ball.Has.polynomial [Lawful K] {c : Nat → Int} {n} {h : Rat} (D : Nat → K → K)
    (chain : ∀ k, Smooth (D k) (D (k + 1))) (start : ∀ k, D k 0 = ⟦c k⟧)
    (bound : ∀ x, 0 ≤ x → x ≤ 1 → mag (D n (⟦h⟧ * x)) ≤ 2) :
    (polynomial c n h : Ball F).Has (D 0 ⟦h⟧) := by
  obtain ⟨pos, total, term⟩ := PartialSum.of_spec (K := K) c h n
  refine .quotient pos ?_
  have near := taylor_near n chain bound; simp only [start] at near
  have unit := Std.le_of_lt (cast_int_pos K F.pos); have pos := Std.le_of_lt (cast_int_pos K pos)
  have size := mag_le.2 (Near.int (K := K) (PartialSum.of c h n).term)
  rw [term, mag_mul, mag_of_nonneg pos] at size
  have := mul_le_mul unit size
  have := mul_le_mul (mul_nonneg unit pos) near.1; have := mul_le_mul (mul_nonneg unit pos) near.2
  simp only [Near, Rat.intCast_mul, Rat.intCast_ofNat, ofRat_mul, ofRat_two, total]
  clear near size total term chain start bound; grind

end Hullproof
