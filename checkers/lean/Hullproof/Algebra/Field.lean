import Hullproof.Meaning.Core
/-! Ordered fields, and the fractions within one. -/
open Lean.Grind Std
namespace Hullproof
variable {K : Type} [OrderedField K] {a b c d : K}

instance : OrderedField Rat where
  toFunctions := ⟨id, id, id, id, id, id, Rat.floor, 0⟩

theorem mul_nonneg (h : 0 ≤ a) (h' : 0 ≤ b) : 0 ≤ a * b := OrderedRing.mul_nonneg h h'
theorem mul_pos (h : 0 < a) (h' : 0 < b) : 0 < a * b := OrderedRing.mul_pos h h'
theorem sq_nonneg (a : K) : 0 ≤ a ^ 2 := OrderedRing.sq_nonneg
theorem mul_le_mul (h : 0 ≤ c) (h' : a ≤ b) : c * a ≤ c * b :=
  OrderedRing.mul_le_mul_of_nonneg_left h' h
theorem mul_le_mul_right (h : 0 ≤ c) (h' : a ≤ b) : a * c ≤ b * c :=
  OrderedRing.mul_le_mul_of_nonneg_right h' h
theorem mul_lt_mul (h : 0 < c) (h' : a < b) : c * a < c * b :=
  OrderedRing.mul_lt_mul_of_pos_left h' h
theorem le_of_mul_le (h : 0 < c) (h' : c * a ≤ c * b) : a ≤ b :=
  (Field.IsOrdered.mul_le_mul_iff_of_pos_left h).1 h'
theorem sq_le_sq (h : 0 ≤ a) (h' : a ≤ b) : a ^ 2 ≤ b ^ 2 := by
  have := mul_nonneg (a := b - a) (b := b + a) (by grind) (by grind); grind
theorem le_of_sq_le (hb : 0 ≤ b) (h : a ^ 2 ≤ b ^ 2) : a ≤ b :=
  Classical.byContradiction fun _ => by
    have := mul_pos (a := a - b) (b := a + b) (by grind) (by grind); grind
theorem eq_zero_of_sq (h : a ^ 2 ≤ 0) : a = 0 := Classical.byContradiction fun n => by
  have := OrderedRing.sq_pos n; grind
theorem relu_cases (a : K) : 0 ≤ a ∧ relu a = a ∨ a ≤ 0 ∧ relu a = 0 := by unfold relu; grind
theorem relu_neg (a : K) : relu (-a) = relu a - a := by unfold relu; grind

section
attribute [local instance] Ring.intCast
private theorem den_pos (q : Rat) : (0 : K) < ((q.den : Int) : K) :=
  OrderedRing.pos_intCast_of_pos _ (by have := q.den_pos; omega)
private theorem ofRat_mul_den (q : Rat) : (⟦q⟧ : K) * ((q.den : Int) : K) = (q.num : K) :=
  Field.div_mul_cancel (by have := den_pos (K := K) q; grind)
private theorem ofRat_eq {q : Rat} {n : Int} {m : Nat} (hm : m ≠ 0) (e : q = mkRat n m)
    (h : a * ((m : Int) : K) = (n : K)) : ⟦q⟧ = a := by
  have cross := (Rat.mkRat_eq_iff q.den_nz hm).1 ((Rat.mkRat_self q).trans e)
  have cross := congrArg (fun z : Int => (z : K)) cross
  simp only [Ring.intCast_mul] at cross
  have := ofRat_mul_den (K := K) q
  have pos := mul_pos (den_pos (K := K) q) (OrderedRing.pos_intCast_of_pos (m : Int) (by omega))
  generalize ((q.den : Int) : K) = u, ((m : Int) : K) = v, (q.num : K) = s, (n : K) = t at *
  have : (⟦q⟧ - a) * (u * v) = 0 := by grind
  rcases Field.of_mul_eq_zero this with h | h <;> grind

@[simp] theorem ofRat_add (p q : Rat) : (⟦p + q⟧ : K) = ⟦p⟧ + ⟦q⟧ := by
  refine ofRat_eq (Nat.mul_ne_zero p.den_nz q.den_nz) (Rat.add_def' p q) ?_
  simp only [Int.natCast_mul, Ring.intCast_mul, Ring.intCast_add, ← ofRat_mul_den (K := K)]; grind
@[simp] theorem ofRat_mul (p q : Rat) : (⟦p * q⟧ : K) = ⟦p⟧ * ⟦q⟧ := by
  refine ofRat_eq (Nat.mul_ne_zero p.den_nz q.den_nz) (Rat.mul_def' p q) ?_
  simp only [Int.natCast_mul, Ring.intCast_mul, ← ofRat_mul_den (K := K)]; grind
@[simp] theorem ofRat_one : (⟦1⟧ : K) = 1 :=
  ofRat_eq (n := 1) (m := 1) (by decide) rfl (by simp [Semiring.one_mul])
private theorem ofRat_pos {q : Rat} (h : 0 < q) : (0 : K) < ⟦q⟧ := by
  have := OrderedRing.pos_intCast_of_pos (R := K) q.num (by simpa [Rat.lt_iff] using h)
  rw [← ofRat_mul_den] at this
  have := OrderedRing.mul_pos_iff.1 this
  have := den_pos (K := K) q
  grind
end

@[simp] theorem ofRat_zero : (⟦0⟧ : K) = 0 := by
  have := ofRat_add (K := K) 0 0; rw [Rat.add_zero] at this; grind
@[simp] theorem ofRat_two : (⟦2⟧ : K) = 2 := by
  rw [show (2 : Rat) = 1 + 1 by grind, ofRat_add, ofRat_one]; grind
@[simp] theorem ofRat_sub (p q : Rat) : (⟦p - q⟧ : K) = ⟦p⟧ - ⟦q⟧ := by
  have := ofRat_add (K := K) (p - q) q; rw [Rat.sub_add_cancel] at this; grind
@[simp] theorem ofRat_neg (q : Rat) : (⟦-q⟧ : K) = -⟦q⟧ := by
  rw [show -q = 0 - q by grind, ofRat_sub, ofRat_zero]; grind
@[simp] theorem ofRat_sq (q : Rat) : (⟦q ^ 2⟧ : K) = ⟦q⟧ ^ 2 := by
  rw [show q ^ 2 = q * q by grind, ofRat_mul]; grind
@[simp] theorem ofRat_ite (P : Prop) [Decidable P] (p q : Rat) :
    (⟦if P then p else q⟧ : K) = if P then ⟦p⟧ else ⟦q⟧ := by split <;> rfl

variable (K) {p q : Rat}
theorem cast_lt (h : p < q) : (⟦p⟧ : K) < ⟦q⟧ := by
  have := ofRat_pos (K := K) (q := q - p) (by grind); rw [ofRat_sub] at this; grind
theorem cast_le (h : p ≤ q) : (⟦p⟧ : K) ≤ ⟦q⟧ := by
  rcases Rat.le_iff_lt_or_eq.1 h with h | h
  · have := cast_lt K h; grind
  · grind
theorem cast_eq (h : p = q) : (⟦p⟧ : K) = ⟦q⟧ := h ▸ rfl
theorem cast_nonneg (h : 0 ≤ q) : (0 : K) ≤ ⟦q⟧ := by simpa using cast_le K h
theorem cast_pos (h : 0 < q) : (0 : K) < ⟦q⟧ := by simpa using cast_lt K h
theorem cast_nonpos (h : q ≤ 0) : ⟦q⟧ ≤ (0 : K) := by simpa using cast_le K h
theorem cast_neg (h : q < 0) : ⟦q⟧ < (0 : K) := by simpa using cast_lt K h
theorem cast_int_le {m n : Int} (h : m ≤ n) : (⟦m⟧ : K) ≤ ⟦n⟧ :=
  cast_le K (Rat.intCast_le_intCast.2 h)
theorem cast_int_pos {n : Int} (h : 0 < n) : (0 : K) < ⟦n⟧ := cast_pos K (Rat.intCast_pos.2 h)
theorem min_cases (p q : Rat) :
    (⟦p⟧ : K) ≤ ⟦q⟧ ∧ (⟦min p q⟧ : K) = ⟦p⟧ ∨ (⟦q⟧ : K) ≤ ⟦p⟧ ∧ (⟦min p q⟧ : K) = ⟦q⟧ := by
  rw [Rat.min_def]; split
  · exact .inl ⟨cast_le K ‹_›, rfl⟩
  · exact .inr ⟨cast_le K (by grind), rfl⟩
theorem max_cases (p q : Rat) :
    (⟦p⟧ : K) ≤ ⟦q⟧ ∧ (⟦max p q⟧ : K) = ⟦q⟧ ∨ (⟦q⟧ : K) ≤ ⟦p⟧ ∧ (⟦max p q⟧ : K) = ⟦p⟧ := by
  rw [Rat.max_def]; split
  · exact .inl ⟨cast_le K ‹_›, rfl⟩
  · exact .inr ⟨cast_le K (by grind), rfl⟩
theorem abs_cases (q : Rat) :
    (0 : K) ≤ ⟦q⟧ ∧ (⟦q.abs⟧ : K) = ⟦q⟧ ∨ (⟦q⟧ : K) ≤ 0 ∧ (⟦q.abs⟧ : K) = -⟦q⟧ := by
  rcases Rat.le_total (a := 0) (b := q) with h | h
  · exact .inl ⟨cast_nonneg K h, by rw [Rat.abs_of_nonneg h]⟩
  · exact .inr ⟨cast_nonpos K h, by rw [Rat.abs_of_nonpos h, ofRat_neg]⟩
variable {K}

theorem le_of_cast (h : (⟦p⟧ : K) ≤ ⟦q⟧) : p ≤ q := Rat.not_lt.1 fun n => by
  have := cast_lt K n; grind
theorem eq_of_cast (h : (⟦p⟧ : K) = ⟦q⟧) : p = q :=
  Rat.le_antisymm (le_of_cast (K := K) (by grind)) (le_of_cast (K := K) (by grind))
@[simp] theorem ofRat_relu (q : Rat) : (⟦max q 0⟧ : K) = relu ⟦q⟧ := by
  have := max_cases K q 0; have := relu_cases (⟦q⟧ : K); simp only [ofRat_zero] at *; grind

theorem abs_def (q : Rat) : q.abs = if 0 ≤ q then q else -q := rfl
theorem abs_mul (p q : Rat) : (p * q).abs = p.abs * q.abs := by
  have := OrderedRing.mul_nonneg_iff (a := p) (b := q)
  have zero (a : Rat) (h : 0 ≤ a) (h' : a ≤ 0) := Rat.le_antisymm h' h
  simp only [abs_def]; split <;> split <;> split <;>
    first | grind | (rw [zero p ‹_› (by grind)]; grind) | (rw [zero q ‹_› (by grind)]; grind)
theorem abs_intCast (z : Int) : (z : Rat).abs = ((z.natAbs : Int) : Rat) := by
  simp only [abs_def, Rat.intCast_nonneg]; split
  · congr 1; omega
  · rw [← Rat.intCast_neg]; congr 1; omega

theorem Near.mono (h : Near a b c) (h' : c ≤ d) : Near a b d := by unfold Near at *; grind
theorem Near.add {a' b' : K} (h : Near a b c) (h' : Near a' b' d) :
    Near (a + a') (b + b') (c + d) := by
  unfold Near at *; grind
theorem Near.trans {e : K} (h : Near a b c) (h' : Near b e d) : Near a e (c + d) := by
  unfold Near at *; grind
theorem Near.abs (q : Rat) : Near (⟦q⟧ : K) 0 ⟦q.abs⟧ := by
  have := abs_cases K q; unfold Near; grind
theorem Near.of_abs {e : Rat} (h : (p - q).abs ≤ e) : Near (⟦p⟧ : K) ⟦q⟧ ⟦e⟧ := by
  have := (Near.abs (K := K) (p - q)).mono (cast_le K h)
  rw [ofRat_sub] at this; unfold Near at *; grind
theorem Near.mul {x r : K} (h : Near a b c) (h' : Near x 0 r) : Near (a * x) (b * x) (c * r) := by
  unfold Near at *
  have := mul_nonneg (a := c - (a - b)) (b := r - x) (by grind) (by grind)
  have := mul_nonneg (a := c - (a - b)) (b := r + x) (by grind) (by grind)
  have := mul_nonneg (a := c + (a - b)) (b := r - x) (by grind) (by grind)
  have := mul_nonneg (a := c + (a - b)) (b := r + x) (by grind) (by grind)
  grind
theorem Near.scale (q : Rat) (h : Near a b c) : Near (⟦q⟧ * a) (⟦q⟧ * b) (⟦q.abs⟧ * c) := by
  have := h.mul (Near.abs q); unfold Near at *; grind

end Hullproof
