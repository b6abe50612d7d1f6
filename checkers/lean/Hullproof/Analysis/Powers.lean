import Hullproof.Analysis.Smooth
/-! The shapes of the square, the cube, the reciprocal and the square root. -/
open Lean.Grind
namespace Hullproof
variable {K : Type} [OrderedField K] {a b x y sign : K}

theorem bends_square : Bends 1 (curve .square) (2 * ·) a b := fun x y _ _ => by
  have := sq_nonneg (y - x); simp only [curve]; grind
theorem bends_cube (h : ∀ x, a ≤ x ∧ x ≤ b → 0 ≤ sign * x) :
    Bends sign (curve .cube) (3 * · ^ 2) a b := fun x y hx hy => by
  have := mul_nonneg (sq_nonneg (y - x)) (h x hx); have := mul_nonneg (sq_nonneg (y - x)) (h y hy)
  simp only [curve]; clear h; grind
theorem bends_reciprocal (h : ∀ x, a ≤ x ∧ x ≤ b → 0 < sign * x) :
    Bends sign (curve .reciprocal) (fun x => -(x⁻¹ ^ 2)) a b := fun x y hx hy => by
  have one (t : K) (ht) : t * t⁻¹ = 1 := Field.mul_inv_cancel fun zero => by
    have := h t ht; rw [zero] at this; clear h; grind
  have pos := mul_nonneg (Std.le_of_lt (h y hy)) (sq_nonneg (y⁻¹ - x⁻¹))
  have := one x hx; have := one y hy
  simp only [curve, Field.div_eq_mul_inv]; clear h one hx hy
  generalize x⁻¹ = p, y⁻¹ = q at *
  exact Std.le_trans pos (Std.le_of_eq (by clear pos; grind))

variable [Lawful K]
theorem sqrt_nonneg (h : 0 ≤ x) : 0 ≤ sqrt x := (Lawful.sqrt_spec x h).1
theorem sq_sqrt (h : 0 ≤ x) : sqrt x ^ 2 = x := (Lawful.sqrt_spec x h).2
theorem le_sqrt (h : y ^ 2 ≤ x) : y ≤ sqrt x :=
  have pos := Std.le_trans (sq_nonneg y) h; le_of_sq_le (sqrt_nonneg pos) ((sq_sqrt pos).symm ▸ h)
theorem sqrt_le_sqrt (hx : 0 ≤ x) (h : x ≤ y) : sqrt x ≤ sqrt y := le_sqrt ((sq_sqrt hx).symm ▸ h)
theorem sqrt_pos (h : 0 < x) : 0 < sqrt x := by
  have square := sq_sqrt (Std.le_of_lt h); have := sqrt_nonneg (Std.le_of_lt h)
  have : sqrt x ≠ 0 := fun zero => by rw [zero] at square; grind
  grind
theorem sqrt_mul_inv (h : 0 < x) : sqrt x * sqrt x⁻¹ = 1 := by
  have square : (sqrt x * sqrt x⁻¹) ^ 2 = 1 ^ 2 := by
    rw [CommSemiring.mul_pow, sq_sqrt (Std.le_of_lt h), sq_sqrt (Std.le_of_lt (inv_pos h)),
      mul_inv h, Semiring.one_pow]
  exact Std.le_antisymm (le_of_sq_le OrderedRing.zero_le_one (Std.le_of_eq square))
    (le_of_sq_le (Std.le_of_lt (mul_pos (sqrt_pos h) (sqrt_pos (inv_pos h))))
      (Std.le_of_eq square.symm))
theorem bends_sqrt (pos : 0 < a) : Bends (-1) sqrt (fun x => sqrt x⁻¹ / 2) a b :=
    fun x y hx hy => by
  have px : 0 < x := Std.lt_of_lt_of_le pos hx.1
  have rest := mul_nonneg (sqrt_nonneg (Std.le_of_lt (inv_pos px))) (sq_nonneg (sqrt y - sqrt x))
  have := sqrt_mul_inv px; have := sq_sqrt (Std.le_of_lt px)
  have := sq_sqrt (Std.le_trans (Std.le_of_lt pos) hy.1)
  rw [show sqrt x⁻¹ * (sqrt y - sqrt x) ^ 2 = sqrt x⁻¹ * (y - x) - 2 * (sqrt y - sqrt x) by
    clear rest hx hy px pos; generalize sqrt x⁻¹ = r, sqrt x = p, sqrt y = q at *; grind] at rest
  rename_i p q r; clear p q r; dsimp only; generalize sqrt x⁻¹ = r at *; grind

end Hullproof
