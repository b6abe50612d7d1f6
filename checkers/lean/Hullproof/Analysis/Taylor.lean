import Hullproof.Algebra.Sum
import Hullproof.Analysis.Smooth
/-! Taylor's theorem at 0. -/
open Lean.Grind
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- xᵏ/k! -/
def taylorTerm (x : K) : Nat → K
  | 0 => 1
  | k + 1 => (⟦k⟧ + 1)⁻¹ * (x * taylorTerm x k)
def taylor (c : Nat → K) (n : Nat) (x : K) : K := ∑ k < n, c k * taylorTerm x k

theorem succ_mul_inv (k : Nat) : (⟦k⟧ + 1 : K) * (⟦k⟧ + 1)⁻¹ = 1 :=
  mul_inv (by have := cast_nonneg K (Rat.natCast_nonneg (a := k)); grind)
theorem taylorTerm_succ (x : K) (k : Nat) :
    (⟦k⟧ + 1) * taylorTerm x (k + 1) = x * taylorTerm x k := by
  rw [taylorTerm, ← Semiring.mul_assoc, succ_mul_inv, Semiring.one_mul]
theorem taylorTerm_zero (k) : taylorTerm (0 : K) (k + 1) = 0 := by
  rw [taylorTerm, Semiring.zero_mul, Semiring.mul_zero]
theorem taylorTerm_eq (x : K) (k) : taylorTerm x k = x ^ k * taylorTerm 1 k := by
  induction k with
  | zero => simp only [taylorTerm]; grind
  | succ k ih =>
    simp only [taylorTerm, ih, Semiring.pow_succ]; clear ih
    generalize (⟦k⟧ + 1 : K)⁻¹ = r, x ^ k = p; grind
theorem taylorTerm_nonneg (k) : (0 : K) ≤ taylorTerm 1 k := by
  induction k with
  | zero => exact OrderedRing.zero_le_one
  | succ k ih =>
    have := cast_nonneg K (Rat.natCast_nonneg (a := k))
    exact mul_nonneg (Std.le_of_lt (inv_pos (by grind))) (mul_nonneg OrderedRing.zero_le_one ih)

theorem smooth_taylorTerm (k) : Smooth (taylorTerm (K := K) · (k + 1)) (taylorTerm · k) := by
  induction k with
  | zero =>
    refine ((Smooth.self.mul (.const 1)).scale (⟦(0 : Nat)⟧ + 1)⁻¹).congr (fun _ => rfl) fun x => ?_
    simp [taylorTerm]; grind
  | succ k ih =>
    refine ((Smooth.self.mul ih).scale (⟦(k + 1 : Nat)⟧ + 1)⁻¹).congr (fun _ => rfl) fun x => ?_
    have one := succ_mul_inv (K := K) (k + 1)
    rw [← taylorTerm_succ]; generalize (⟦(k + 1 : Nat)⟧ + 1 : K)⁻¹ = r at *
    simp at one; clear ih; grind
theorem smooth_taylor (c : Nat → K) (n) :
    Smooth (taylor c (n + 1)) (taylor (fun k => c (k + 1)) n) ∧ taylor c (n + 1) 0 = c 0 := by
  induction n with
  | zero =>
    have same (x : K) : taylor c 1 x = c 0 := by simp [taylor, sum_succ, taylorTerm]; grind
    exact ⟨(Smooth.const (c 0)).congr same fun _ => rfl, same 0⟩
  | succ n ih =>
    refine ⟨(ih.1.add ((smooth_taylorTerm n).scale (c (n + 1)))).congr (fun _ => sum_succ)
      fun _ => sum_succ, ?_⟩
    rw [taylor, sum_succ, taylorTerm_zero, Semiring.mul_zero, Semiring.add_zero]; exact ih.2

variable [Lawful K]
/-- `D k` is the k-th derivative of `D 0`. -/
theorem taylor_le {sign M : K} (n : Nat) {D : Nat → K → K} (chain : ∀ k, Smooth (D k) (D (k + 1)))
    (bound : ∀ x, 0 ≤ x → x ≤ 1 → sign * D n x ≤ M) (x : K) (pos : 0 ≤ x) (le : x ≤ 1) :
    sign * (D 0 x - taylor (D · 0) n x) ≤ M * taylorTerm x n := by
  induction n generalizing D x with
  | zero =>
    have := bound x pos le; simp only [taylor, sum_zero, taylorTerm]; clear bound chain; grind
  | succ n ih =>
    have ⟨polynomial, start⟩ := smooth_taylor (D · 0) n
    have := (((smooth_taylorTerm n).scale M).add
      ((polynomial.scale sign).add ((chain 0).scale (-sign)))).rises pos fun t low high => by
        have := ih (D := fun k => D (k + 1)) (fun _ => chain _) bound t low (Std.le_trans high le)
        clear ih chain bound start; grind
    simp only [start, taylorTerm_zero] at this; clear ih chain bound start; grind

theorem taylor_near {B h : K} (n : Nat) {D : Nat → K → K} (chain : ∀ k, Smooth (D k) (D (k + 1)))
    (bound : ∀ x, 0 ≤ x → x ≤ 1 → mag (D n (h * x)) ≤ B) :
    Near (D 0 h) (taylor (D · 0) n h) (B * mag (taylorTerm h n)) := by
  have side (sign : K) (unit : mag sign = 1) :=
    taylor_le (sign := sign) (M := mag (h ^ n) * B) n (D := fun k x => h ^ k * D k (h * x))
      (fun k => (((chain k).comp (Smooth.self.scale h)).scale (h ^ k)).congr (fun _ => rfl)
        fun x => by rw [Semiring.pow_succ]; generalize h ^ k = p; clear bound chain; grind)
      (fun x low high => by
        have size := (mag_le.1 (Std.le_refl (mag (sign * (h ^ n * D n (h * x)))))).1
        rw [mag_mul, mag_mul, unit] at size
        have := mul_le_mul (mag_nonneg (h ^ n)) (bound x low high)
        generalize h ^ n = p at *; clear bound chain; grind)
      1 OrderedRing.zero_le_one (Std.le_refl _)
  have same : taylor (fun k => h ^ k * D k (h * 0)) n 1 = taylor (D · 0) n h :=
    sum_ext fun k _ => by
      rw [taylorTerm_eq h, Semiring.mul_zero]; dsimp only; generalize h ^ k = p
      clear side bound chain; grind
  have one := mag_of_nonneg (OrderedRing.zero_le_one (R := K))
  have above := side 1 one; have below := side (-1) ((mag_neg _).trans one)
  simp only [same, Semiring.pow_zero, Semiring.mul_one] at above below
  rw [taylorTerm_eq h, mag_mul, mag_of_nonneg (taylorTerm_nonneg n)]
  clear side same bound chain one; generalize mag (h ^ n) = p at *; unfold Near; grind

end Hullproof
