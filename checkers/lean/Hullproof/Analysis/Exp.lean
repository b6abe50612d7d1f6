import Hullproof.Analysis.Smooth
/-! What follows from the two laws of exp, for it and for the curves that are made from it. -/
open Lean.Grind
namespace Hullproof
open Lawful
variable {K : Type} [OrderedField K] [Lawful K] {a b x y : K}

theorem exp_zero : exp (0 : K) = 1 := by
  have twice := exp_add (0 : K) 0; rw [Semiring.add_zero] at twice
  have := le_exp (0 : K)
  have := mul_inv (show 0 < exp (0 : K) by grind); grind
theorem exp_mul_neg (x : K) : exp x * exp (-x) = 1 := by
  rw [← exp_add, show x + -x = 0 by grind, exp_zero]
theorem exp_pos (x : K) : 0 < exp x := by
  have half := exp_add (x / 2) (x / 2); rw [show x / 2 + x / 2 = x by grind] at half
  have := sq_nonneg (exp (x / 2)); have := exp_mul_neg x
  have : exp x ≠ 0 := fun h => by rw [h] at this; grind
  grind
theorem exp_tangent (x y : K) : exp x * (1 + (y - x)) ≤ exp y := by
  have := mul_le_mul (Std.le_of_lt (exp_pos x)) (le_exp (y - x))
  rwa [← exp_add, show x + (y - x) = y by grind] at this
theorem exp_le (h : x ≤ y) : exp x ≤ exp y := by
  have := exp_tangent x y
  have := mul_nonneg (Std.le_of_lt (exp_pos x)) (show 0 ≤ y - x by grind); grind
theorem le_of_exp_le (h : exp x ≤ exp y) : x ≤ y :=
  le_of_mul_le (exp_pos y) (by have := exp_tangent y x; grind)
theorem exp_le_one (h : x ≤ 0) : exp x ≤ 1 := exp_zero (K := K) ▸ exp_le h
theorem exp_le_half (h : x ≤ -1) : exp x ≤ 1 / 2 := by
  have tangent := exp_tangent x 0; rw [exp_zero] at tangent
  have := mul_le_mul (Std.le_of_lt (exp_pos x)) h; grind
theorem exp_le_two (h : 2 * a ≤ 1) (pos : 0 ≤ x) (le : x ≤ 1) : mag (exp (a * x)) ≤ 2 := by
  have small : 2 * (a * x) ≤ 1 := by have := mul_le_mul pos h; grind
  generalize a * x = t at *
  have tangent := exp_tangent t 0; rw [exp_zero] at tangent
  have := mul_le_mul (Std.le_of_lt (exp_pos t)) small
  rw [mag_of_nonneg (Std.le_of_lt (exp_pos t))]; grind

theorem smooth_exp : Smooth (exp (K := K)) exp := by
  have size : Small 0 fun x _ : K => exp x := fun M =>
    ⟨exp M, Std.le_of_lt (exp_pos M), fun x _ h _ => by
      have := exp_le (show x ≤ M by have := mag_cases x; grind)
      rw [mag_of_nonneg (Std.le_of_lt (exp_pos x))]; grind⟩
  refine ⟨((size.add size.swap).mul (Small.gap.mul .gap)).of_le fun x y => ?_, size, size⟩
  have := exp_tangent x y; have := exp_tangent y x
  have := mul_nonneg (Std.le_of_lt (exp_pos x)) (sq_nonneg (y - x))
  have := mul_nonneg (Std.le_of_lt (exp_pos y)) (sq_nonneg (y - x))
  rw [mag_of_nonneg (by grind), mag_of_nonneg (by grind)]
  rcases Std.le_total (a := x) (b := y) with le | le
  · have := mul_le_mul (show 0 ≤ y - x by grind) (exp_tangent y x); grind
  · have := mul_le_mul (show 0 ≤ x - y by grind) (exp_tangent x y); grind
theorem bends_exp : Bends 1 exp exp a b := fun x y _ _ => by have := exp_tangent x y; grind

/-! ## The logarithm -/
theorem log_between (pos : 0 < x) (y : K) :
    y + 1 - exp y * x⁻¹ ≤ log x ∧ log x ≤ y - 1 + x * exp (-y) := by
  have above := le_exp (log x + -y); rw [exp_add, exp_log x pos] at above
  have below := mul_le_mul (Std.le_of_lt (inv_pos pos)) (exp_tangent (log x) y)
  rw [exp_log x pos, ← Semiring.mul_assoc, CommSemiring.mul_comm x⁻¹ x, mul_inv pos] at below
  generalize x⁻¹ = r at *; grind
theorem bends_log (pos : 0 < a) : Bends (-1) log (·⁻¹) a b := fun x y hx hy => by
  have px : 0 < x := by grind
  have := (log_between px (log y)).1; rw [exp_log y (by grind)] at this
  have one := mul_inv px
  rw [show x⁻¹ * (y - x) = y * x⁻¹ - x * x⁻¹ by generalize x⁻¹ = r; grind, one]
  clear one; generalize x⁻¹ = r at *; grind

/-! ## The sigmoid -/
theorem sigmoid_eq (x : K) : sigmoid x = (1 + exp (-x))⁻¹ := by
  rw [sigmoid, Field.div_eq_mul_inv, Semiring.one_mul]
theorem sigmoid_mul (x : K) : sigmoid x * (1 + exp (-x)) = 1 := by
  rw [sigmoid_eq, CommSemiring.mul_comm, mul_inv (by have := exp_pos (-x); grind)]
theorem sigmoid_pos (x : K) : 0 < sigmoid x :=
  sigmoid_eq x ▸ inv_pos (by have := exp_pos (-x); grind)
theorem sigmoid_neg (x : K) : sigmoid (-x) = 1 - sigmoid x := by
  have other := sigmoid_mul (-x); rw [AddCommGroup.neg_neg] at other
  have := sigmoid_mul x; have := exp_mul_neg x; grind
theorem sigmoid_lt (x : K) : sigmoid x < 1 := by
  have := sigmoid_pos (-x); rw [sigmoid_neg] at this; grind
theorem sigmoid_zero : 2 * sigmoid (0 : K) = 1 := by
  have := sigmoid_neg (0 : K); rw [AddCommGroup.neg_zero] at this; grind

def sigmoid' (x : K) : K := sigmoid x * (1 - sigmoid x)
theorem sigmoid'_pos (x : K) : 0 < sigmoid' x :=
  mul_pos (sigmoid_pos x) (by have := sigmoid_lt x; grind)
theorem smooth_sigmoid : Smooth (sigmoid (K := K)) sigmoid' := by
  have bottom : Smooth (fun x : K => 1 + exp (-x)) fun x => -exp (-x) :=
    ((Smooth.const 1).add (smooth_exp.comp (Smooth.self.scale (-1)))).congr (by grind) (by grind)
  refine (bottom.inverse sigmoid_mul (.bounded 1 fun x _ => ?_)).congr (fun _ => rfl) fun x => ?_
  · exact Std.le_of_lt ((mag_of_nonneg (Std.le_of_lt (sigmoid_pos x))).symm ▸ sigmoid_lt x)
  · have := sigmoid_mul x; unfold sigmoid'; grind
theorem smooth_sigmoid' : Smooth (sigmoid' (K := K)) fun x => sigmoid' x * (1 - 2 * sigmoid x) :=
  (smooth_sigmoid.mul ((Smooth.const 1).add (smooth_sigmoid.scale (-1)))).congr
    (by unfold sigmoid'; grind) (by grind)
theorem sigmoid_le (h : x ≤ y) : sigmoid x ≤ sigmoid y :=
  smooth_sigmoid.rises h fun t _ _ => Std.le_of_lt (sigmoid'_pos t)
theorem convex_sigmoid (h : b ≤ 0) : Bends 1 sigmoid sigmoid' a b :=
  smooth_sigmoid.bends smooth_sigmoid' fun x _ le => by
    have := sigmoid_le (Std.le_trans le h); have := sigmoid_zero (K := K)
    have := mul_nonneg (Std.le_of_lt (sigmoid'_pos x)) (show 0 ≤ 1 - 2 * sigmoid x by grind); grind
theorem concave_sigmoid (h : 0 ≤ a) : Bends (-1) sigmoid sigmoid' a b :=
  smooth_sigmoid.bends smooth_sigmoid' fun x le _ => by
    have := sigmoid_le (Std.le_trans h le); have := sigmoid_zero (K := K)
    have := mul_nonneg (Std.le_of_lt (sigmoid'_pos x)) (show 0 ≤ 2 * sigmoid x - 1 by grind); grind
theorem gentle_sigmoid : Gentle (sigmoid (K := K)) (1 / 4) := smooth_sigmoid.gentle fun x => by
  have := sigmoid'_pos x; have := sq_nonneg (2 * sigmoid x - 1); unfold Near sigmoid' at *; grind

/-! ## Softplus and ELU -/
theorem exp_softplus (x : K) : exp (curve .softplus x) = 1 + exp x :=
  exp_log _ (by have := exp_pos x; grind)
theorem softplus_neg (x : K) : curve .softplus x = x + curve .softplus (-x) := by
  have : exp (curve .softplus x) = exp (x + curve .softplus (-x)) := by
    rw [exp_add, exp_softplus, exp_softplus]; have := exp_mul_neg x; grind
  exact Std.le_antisymm (le_of_exp_le (Std.le_of_eq this)) (le_of_exp_le (Std.le_of_eq this.symm))
theorem softplus_nonneg (x : K) : 0 ≤ curve .softplus x :=
  le_of_exp_le (by rw [exp_zero, exp_softplus]; have := exp_pos x; grind)
theorem bends_softplus : Bends 1 (curve .softplus) sigmoid a b := fun x y _ _ => by
  have weight : sigmoid x * (1 + exp x) = exp x := by
    have := sigmoid_mul x; have := exp_mul_neg x; grind
  have : curve .softplus x + sigmoid x * (y - x) ≤ curve .softplus y := le_of_exp_le <| by
    have first := exp_tangent (sigmoid x * (y - x)) 0
    have second := exp_tangent (x + sigmoid x * (y - x)) y
    rw [exp_zero] at first; rw [exp_add] at second; rw [exp_add, exp_softplus, exp_softplus]
    generalize exp (sigmoid x * (y - x)) = e at *
    have : e * (1 + (0 - sigmoid x * (y - x))) + exp x * e * (1 + (y - (x + sigmoid x * (y - x))))
      = (1 + exp x) * e := by clear first second; grind
    clear weight; grind
  clear weight; grind
theorem gentle_softplus : Gentle (curve (K := K) .softplus) 1 :=
  .of_bends (fun _ _ => bends_softplus) fun x => by
    have := sigmoid_pos x; have := sigmoid_lt x; unfold Near; grind

open Classical in noncomputable def elu' (x : K) : K := if 0 < x then 1 else exp x
theorem bends_elu : Bends 1 (curve .elu) elu' a b := fun x y _ _ => by
  simp only [curve, elu']; split <;> split
  · grind
  · have := exp_tangent x 0; rw [exp_zero] at this
    have := mul_le_mul (show 0 ≤ y by grind) (exp_le_one (show x ≤ 0 by grind)); grind
  · have := le_exp y; grind
  · have := exp_tangent x y; grind
theorem gentle_elu : Gentle (curve (K := K) .elu) 1 := .of_bends (fun _ _ => bends_elu) fun x => by
  have := exp_pos x; have := @exp_le_one K _ _ x; unfold Near elu'; grind

/-! ## SiLU -/
def silu' (x : K) : K := sigmoid x + x * sigmoid' x
/-- t · tanh(t/2). SiLU is convex where this is at most 2. -/
def siluTurn (x : K) : K := x * (2 * sigmoid x - 1)
theorem smooth_silu : Smooth (curve (K := K) .silu) silu' :=
  (Smooth.self.mul smooth_sigmoid).congr (fun _ => rfl) (by unfold silu'; grind)
theorem smooth_silu' : Smooth (silu' (K := K)) fun x => sigmoid' x * (2 - siluTurn x) :=
  (smooth_sigmoid.add (Smooth.self.mul smooth_sigmoid')).congr (fun _ => rfl)
    (by unfold siluTurn; grind)
theorem siluTurn_le (h : mag x ≤ mag y) : siluTurn x ≤ siluTurn y := by
  have even (t : K) : siluTurn t = siluTurn (mag t) := by
    rcases mag_cases t with ⟨_, e⟩ | ⟨_, e⟩ <;> rw [e]
    simp only [siluTurn, sigmoid_neg]; grind
  rw [even x, even y]; clear even
  have := sigmoid_le (mag_nonneg x); have := sigmoid_le h; have := sigmoid_zero (K := K)
  exact mul_le_mul_both (mag_nonneg x) (by grind) h (by grind)
theorem convex_silu {r : K} (turn : siluTurn r ≤ 2) (ha : -r ≤ a) (hb : b ≤ r) :
    Bends 1 (curve .silu) silu' a b := smooth_silu.bends smooth_silu' fun x _ _ => by
  have := siluTurn_le (x := x) (y := r) (by unfold mag; grind)
  have := mul_nonneg (Std.le_of_lt (sigmoid'_pos x)) (show 0 ≤ 2 - siluTurn x by grind); grind
theorem concave_silu {r : K} (turn : 2 ≤ siluTurn r) (pos : 0 ≤ r) (h : r ≤ a ∨ b ≤ -r) :
    Bends (-1) (curve .silu) silu' a b := smooth_silu.bends smooth_silu' fun x _ _ => by
  have := siluTurn_le (x := r) (y := x) (by unfold mag; grind)
  have := mul_nonneg (Std.le_of_lt (sigmoid'_pos x)) (show 0 ≤ siluTurn x - 2 by grind); grind

/-- By the tangents of exp(t) and of exp(−t) at 12/5. -/
theorem gentle_silu (large : (11 : K) ≤ exp (12 / 5)) :
    Gentle (curve (K := K) .silu) (11 / 10) := by
  have top (x : K) : 10 * silu' x ≤ 11 := by
    have eleven : exp (log (11 : K)) = 11 := exp_log _ (by grind)
    have small := le_of_exp_le (eleven ▸ large)
    have first := exp_tangent (log 11) x
    have second := mul_le_mul (Std.le_of_lt (exp_pos (log (11 : K))))
      (exp_tangent (-log 11) (-x))
    rw [← Semiring.mul_assoc, exp_mul_neg] at second; rw [eleven] at first second
    have sum : 10 * x ≤ 12 + exp x + 11 * exp (-x) := by clear large eleven; grind
    have scaled := mul_le_mul (Std.le_of_lt (sigmoid'_pos x)) sum
    clear large eleven small first second sum
    rw [show sigmoid' x * (12 + exp x + 11 * exp (-x)) = 11 - 10 * sigmoid x by
      clear scaled; have := sigmoid_mul x; have := exp_mul_neg x; unfold sigmoid'; grind] at scaled
    unfold silu'; grind
  refine smooth_silu.gentle fun x => ?_
  have := top x; have other := top (-x); clear top
  simp only [silu', sigmoid', sigmoid_neg, Near] at *; grind

end Hullproof
