import Hullproof.Analysis.Exp
import Hullproof.Analysis.Powers
/-! Φ: its series, and the shapes of erf and GELU. -/
open Lean.Grind
namespace Hullproof
open Lawful
variable {K : Type} [OrderedField K] [Lawful K] {a b x y sign : K}

/-- The density at 0. -/
def peak : K := (sqrt (2 * pi))⁻¹
theorem peak_pos : (0 : K) < peak := inv_pos (sqrt_pos (by have := three_lt_pi (K := K); grind))
theorem peak_sq : (peak : K) ^ 2 * (2 * pi) = 1 := by
  have pos : (0 : K) < 2 * pi := by have := three_lt_pi (K := K); grind
  have := mul_inv (sqrt_pos pos); have := sq_sqrt (Std.le_of_lt pos)
  unfold peak; clear pos; generalize (sqrt (2 * pi : K))⁻¹ = r at *; grind
theorem density_eq (x : K) : density x = peak * exp (-(x ^ 2 / 2)) := by
  rw [density, Field.div_eq_mul_inv (exp _), CommSemiring.mul_comm]; rfl
theorem density_pos (x : K) : 0 < density x := density_eq x ▸ mul_pos peak_pos (exp_pos _)
theorem density_le_peak (x : K) : density x ≤ peak := by
  have := mul_le_mul (Std.le_of_lt peak_pos)
    (exp_le_one (x := -(x ^ 2 / 2)) (by have := sq_nonneg x; grind))
  rwa [← density_eq, Semiring.mul_one] at this
theorem density_le_one (x : K) : density x ≤ 1 := Std.le_trans (density_le_peak x) <| by
  have := mul_le_mul (sq_nonneg (peak : K)) (Std.le_of_lt (three_lt_pi (K := K)))
  have := peak_sq (K := K); have := sq_nonneg (peak : K)
  exact le_of_sq_le OrderedRing.zero_le_one (by grind)
theorem density_neg (x : K) : density (-x) = density x := by
  rw [density, density, show (-x) ^ 2 = x ^ 2 by grind]
theorem smooth_density : Smooth (density (K := K)) fun x => -x * density x := by
  have e (x : K) : density x = peak * exp (-1 / 2 * (x * x)) := by
    rw [density_eq]; congr 2; grind
  exact ((smooth_exp.comp ((Smooth.self.mul .self).scale (-1 / 2))).scale peak).congr e
    fun x => by rw [e]; generalize exp (-1 / 2 * (x * x)) = t; clear e; grind

theorem normal_zero : 2 * normal (0 : K) = 1 := by
  have := normal_neg (0 : K); rw [AddCommGroup.neg_zero] at this; grind
theorem normal_nonneg (x : K) : 0 ≤ normal x := by
  have := normal_le_one (-x); rw [normal_neg] at this; grind
theorem smooth_normal : Smooth (normal (K := K)) density := by
  refine ⟨fun M => ?_, .bounded 1 fun x _ => (mag_of_nonneg (normal_nonneg x)).symm ▸
    normal_le_one x, smooth_density.value⟩
  obtain ⟨C, pos, change⟩ := (smooth_density (K := K)).change M
  refine ⟨C, pos, fun x y hx hy => ?_⟩
  obtain ⟨t, inside, close, e⟩ : ∃ t, mag t ≤ M ∧ mag (t - x) ≤ mag (y - x) ∧
      normal y - normal x = density t * (y - x) := by
    clear change
    by_cases lt : x < y
    · obtain ⟨t, _, _, e⟩ := normal_mean x y lt
      exact ⟨t, by clear e; unfold mag at *; grind, by clear e hx hy; unfold mag; grind, e⟩
    by_cases gt : y < x
    · obtain ⟨t, _, _, e⟩ := normal_mean y x gt
      exact ⟨t, by clear e; unfold mag at *; grind, by clear e hx hy; unfold mag; grind, by grind⟩
    obtain rfl : x = y := by grind
    exact ⟨x, hx, Std.le_refl _, by grind⟩
  have near := change x t hx inside; rw [Semiring.pow_one] at near
  have := mul_le_mul_right (mag_nonneg (y - x)) (Std.le_trans near (mul_le_mul pos close))
  rw [Semiring.mul_assoc, ← Semiring.pow_two, ← mag_mul] at this
  dsimp only; rw [e]; clear change near e
  rwa [show density t * (y - x) - density x * (y - x) = (density t - density x) * (y - x) by grind]
theorem normal_le (h : x ≤ y) : normal x ≤ normal y :=
  smooth_normal.rises h fun t _ _ => Std.le_of_lt (density_pos t)
theorem gentle_normal : Gentle (normal (K := K)) 1 := smooth_normal.gentle fun x => by
  have := density_pos x; have := density_le_one x; unfold Near; grind

/-- `s` is the sum of the first `n` terms of Φ(t) = 1/2 + density(t) · (t + t³/3 + t⁵/(3 · 5) + …),
and `u` is t times the last of them. What is left of Φ has the derivative density · `u`. -/
def Series (n t u s : K) : Prop := ∃ U U' S : K → K, U t = u ∧ S t = s ∧ S 0 = 0 ∧ Smooth U U' ∧
  (∀ x, x * U' x = 2 * n * U x) ∧ (∀ x, 0 ≤ x → x ≤ t → 0 ≤ U x ∧ U x ≤ U t) ∧
  Smooth (fun x => normal x - density x * S x) fun x => density x * U x
theorem Series.start (t : K) : Series 0 t 1 0 :=
  ⟨fun _ => 1, fun _ => 0, fun _ => 0, rfl, rfl, rfl, .const 1, by grind, by grind,
    smooth_normal.congr (by grind) (by grind)⟩
theorem Series.next {n t u s r : K} (h : Series n t u s) (pos : 0 ≤ r) (one : r * (2 * n + 1) = 1) :
    Series (n + 1) t (t * (r * (t * u))) (s + r * (t * u)) := by
  obtain ⟨U, U', S, rfl, rfl, zero, smooth, power, rises, rest⟩ := h
  have term := (Smooth.self.mul smooth).scale r
  refine ⟨fun x => x * (r * (x * U x)), _, fun x => S x + r * (x * U x), rfl, rfl,
    by clear power rises; grind, Smooth.self.mul term, fun x => ?_, fun x low high => ?_,
    (rest.add ((smooth_density.mul term).scale (-1))).congr (by clear power rises; grind)
      fun x => ?_⟩
  · have := power x; clear power rises; grind
  · have ⟨nonneg, le⟩ := rises x low high
    have inner := mul_nonneg pos (mul_nonneg low nonneg)
    exact ⟨mul_nonneg low inner, mul_le_mul_both low inner high
      (mul_le_mul pos (mul_le_mul_both low nonneg high le))⟩
  · have := power x; clear power rises; grind
theorem Series.near {n t u s : K} (h : Series n t u s) (pos : 0 ≤ t) :
    Near (normal t) (1 / 2 + density t * s) (t * u) := by
  obtain ⟨U, U', S, rfl, rfl, zero, _, power, rises, rest⟩ := h; clear power
  have low := rest.rises pos fun x p q => mul_nonneg (Std.le_of_lt (density_pos x)) (rises x p q).1
  have high := rest.mean (-1) (-U t) pos fun x p q => by
    have := mul_le_mul_both (Std.le_of_lt (density_pos x)) (rises x p q).1 (density_le_one x)
      (rises x p q).2
    clear rises; grind
  have := normal_zero (K := K); simp only [zero] at low high; clear rises; unfold Near; grind

/-! ## erf -/
def erf' (x : K) : K := 2 * sqrt 2 * density (sqrt 2 * x)
theorem root_two : (0 : K) ≤ sqrt 2 ∧ sqrt (2 : K) ^ 2 = 2 := sqrt_spec 2 (by grind)
theorem density_root_two (x : K) : density (sqrt 2 * x) = peak * exp (-(x ^ 2)) := by
  rw [density_eq, CommSemiring.mul_pow, root_two.2]; congr 2; grind
theorem erf'_nonneg (x : K) : 0 ≤ erf' x :=
  mul_nonneg (mul_nonneg (by grind) root_two.1) (Std.le_of_lt (density_pos _))
theorem smooth_erf : Smooth (curve (K := K) .erf) erf' :=
  (((smooth_normal.comp (Smooth.self.scale (sqrt 2))).scale 2).add (.const (-1))).congr
    (by simp only [curve]; grind) (by unfold erf'; grind)
theorem bends_erf (h : ∀ x, a ≤ x ∧ x ≤ b → sign * x ≤ 0) : Bends sign (curve .erf) erf' a b := by
  have second : Smooth (erf' (K := K)) fun x => -2 * x * erf' x :=
    ((smooth_density.comp (Smooth.self.scale (sqrt 2))).scale (2 * sqrt 2)).congr (fun _ => rfl)
      (by have := (root_two (K := K)).2; unfold erf'; clear h; grind)
  exact smooth_erf.bends second fun x p q => by
    have := mul_le_mul (erf'_nonneg x) (h x ⟨p, q⟩); clear h; grind
theorem gentle_erf {L : K} (top : 2 * sqrt 2 * peak ≤ L) : Gentle (curve .erf) L :=
  smooth_erf.gentle fun x => by
    have := erf'_nonneg x
    have := mul_le_mul (mul_nonneg (show (0 : K) ≤ 2 by grind) root_two.1)
      (density_le_peak (sqrt 2 * x))
    unfold Near erf' at *; grind

/-! ## GELU -/
def gelu' (x : K) : K := normal x + x * density x
theorem smooth_gelu : Smooth (curve (K := K) .gelu) gelu' :=
  (Smooth.self.mul smooth_normal).congr (fun _ => rfl) (by unfold gelu'; grind)
theorem smooth_gelu' : Smooth (gelu' (K := K)) fun x => density x * (2 - x ^ 2) :=
  (smooth_normal.add (Smooth.self.mul smooth_density)).congr (fun _ => rfl) (by grind)
theorem convex_gelu (ha : a ^ 2 ≤ 2) (hb : b ^ 2 ≤ 2) : Bends 1 (curve .gelu) gelu' a b :=
  smooth_gelu.bends smooth_gelu' fun x left right => by
    have : x ^ 2 ≤ 2 := by
      rcases Std.le_total (a := 0) (b := x) with sign | sign
      · exact Std.le_trans (sq_le_sq sign right) hb
      · have := sq_le_sq (a := -x) (b := -a) (by grind) (by grind); grind
    have := mul_le_mul (Std.le_of_lt (density_pos x)) this; grind
theorem concave_gelu (h : 0 ≤ a ∧ 2 ≤ a ^ 2 ∨ b ≤ 0 ∧ 2 ≤ b ^ 2) :
    Bends (-1) (curve .gelu) gelu' a b := smooth_gelu.bends smooth_gelu' fun x left right => by
  have : 2 ≤ x ^ 2 := by
    rcases h with h | h
    · exact Std.le_trans h.2 (sq_le_sq h.1 left)
    · have := sq_le_sq (a := -b) (b := -x) (by grind) (by grind); grind
  have := mul_le_mul (Std.le_of_lt (density_pos x)) this; clear h; grind
theorem gentle_gelu {L : K} (top : gelu' (sqrt 2) ≤ L) (one : 1 ≤ L) : Gentle (curve .gelu) L := by
  have ⟨pos, square⟩ := root_two (K := K)
  have most (x : K) : gelu' x ≤ L := by
    rcases Std.le_total (a := x) (b := 0) with sign | sign
    · have := mul_le_mul (Std.le_of_lt (density_pos x)) sign; have := normal_le_one x
      unfold gelu'; grind
    refine Std.le_trans ?_ top
    rcases Std.le_total (a := x) (b := sqrt 2) with le | le
    · exact smooth_gelu'.rises le fun t p q => mul_nonneg (Std.le_of_lt (density_pos t)) (by
        have := sq_le_sq (Std.le_trans sign p) q; grind)
    · have := smooth_gelu'.mean (-1) 0 le fun t p _ => by
        have := mul_le_mul (Std.le_of_lt (density_pos t)) (square ▸ sq_le_sq pos p :)
        clear square; grind
      clear square; grind
  refine smooth_gelu.gentle fun x => ?_
  have := most x; have other := most (-x); clear most square top
  simp only [gelu', normal_neg, density_neg, Near] at *; grind

end Hullproof
