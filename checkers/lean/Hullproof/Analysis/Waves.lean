import Hullproof.Analysis.Smooth
/-! The shapes of sin and cos, from their addition formulas. -/
open Lean.Grind
namespace Hullproof
open Lawful
variable {K : Type} [OrderedField K] [Lawful K] {a b : K} {w w' : K → K}

/-- sin or cos or the negative of one, and its derivative. -/
structure Wave (w w' : K → K) : Prop where
  add : ∀ s t, w (s + t) = w s * cos t + w' s * sin t
  add' : ∀ s t, w' (s + t) = w' s * cos t - w s * sin t
  unit : ∀ t, w t ^ 2 + w' t ^ 2 = 1
theorem wave_sin : Wave (sin (K := K)) cos := ⟨sin_add, cos_add, sin_sq_add_cos_sq⟩

theorem sin_pos_of_lt (pos : 0 < a) (lt : a < pi) : 0 < sin a := (sin_pos a pos (by grind)).2 lt
theorem sin_nonneg (pos : 0 ≤ a) (lt : a < pi) : 0 ≤ sin a := by
  by_cases zero : a = 0
  · have := (sin_near (0 : K)).2; subst zero; grind
  · exact Std.le_of_lt (sin_pos_of_lt (by grind) lt)

/-- The k-th derivative of a wave. -/
def alternate (w w' : K → K) : Nat → K → K
  | 0 => w
  | 1 => w'
  | k + 2 => fun t => -alternate w w' k t
theorem sin_zero : sin (0 : K) = 0 := by have := sin_near (0 : K); unfold Near at this; grind
theorem cos_zero : cos (0 : K) = 1 := by have := cos_near (0 : K); unfold Near at this; grind

namespace Wave
variable (h : Wave w w')
include h
theorem next : Wave w' fun t => -w t :=
  ⟨fun s t => by rw [h.add']; grind, fun s t => by rw [h.add]; grind,
    fun t => by have := h.unit t; grind⟩
theorem small (t : K) : Near (w t) 0 1 := by
  have : w t ^ 2 ≤ 1 := by have := h.unit t; have := sq_nonneg (w' t); grind
  constructor <;> exact le_of_sq_le OrderedRing.zero_le_one (by grind)
theorem smooth : Smooth w w' := by
  have size : Small 0 fun x _ => w x := .bounded 1 fun x _ => mag_le.2 (h.small x)
  have size' : Small 0 fun x _ => w' x := .bounded 1 fun x _ => mag_le.2 (h.next.small x)
  have close (f g : K → K) (near : ∀ t, Near (f t) (g t) (t ^ 2)) :
      Small 2 fun x y => f (y - x) - g (y - x) := fun _ =>
    ⟨1, OrderedRing.zero_le_one, fun x y _ _ => mag_le.2 (by
      have := near (y - x); rw [mag_sq]; clear near; unfold Near at *; grind)⟩
  refine ⟨((size.mul (close cos _ cos_near)).add (size'.mul (close sin _ sin_near))).congr
    fun x y => ?_, size, size'⟩
  have := h.add x (y - x); rw [show x + (y - x) = y by grind] at this; clear close; grind
theorem derivatives : ∀ k, Wave (alternate w w' k) (alternate w w' (k + 1))
  | 0 => h
  | k + 1 => (derivatives k).next
theorem gentle : Gentle w 1 := h.smooth.gentle h.next.small

/-- Over less than π, it has the sign that it has at both ends. -/
theorem bends {sign : K} (short : b - a < pi) (left : sign * w a ≤ 0) (right : sign * w b ≤ 0) :
    Bends sign w w' a b := h.smooth.bends h.next.smooth fun x after before => by
  obtain ⟨p, rfl⟩ : ∃ p, x = a + p := ⟨x - a, by grind⟩
  obtain ⟨q, rfl⟩ : ∃ q, b = a + p + q := ⟨b - (a + p), by grind⟩
  by_cases zero : p = 0
  · rw [zero, Semiring.add_zero]; grind
  have mean : w (a + p) * sin (p + q) = w a * sin q + w (a + p + q) * sin p := by
    rw [h.add (a + p) q, h.add, h.add', sin_add]; have := sin_sq_add_cos_sq p
    clear short left right after before zero; grind
  have := mul_le_mul (sin_nonneg (a := q) (by grind) (by grind)) left
  have := mul_le_mul (sin_nonneg (a := p) (by grind) (by grind)) right
  refine le_of_mul_le (sin_pos_of_lt (a := p + q) (by grind) (by grind)) ?_
  rw [show sin (p + q) * (sign * -w (a + p)) = -sign * (w (a + p) * sin (p + q)) by
    clear mean; grind, mean]
  clear mean; grind
end Wave

end Hullproof
