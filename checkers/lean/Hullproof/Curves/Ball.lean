import Hullproof.Algebra.Grid
import Hullproof.Analysis.Powers
/-! Arithmetic in fixed point, on numbers that are known within a radius. -/
open Lean.Grind
namespace Hullproof
variable {K : Type} [OrderedField K] {x y z e : K}

/-- A number is stored as `one` times its value. `one` is about 2 to the power `bits`. -/
structure Fixed where (bits : Nat) (one : Int) (pos : 0 < one)
def Fixed.of (bits : Nat) : Fixed := ⟨bits, 2 ^ bits, Int.pow_pos (by decide)⟩
structure Ball (F : Fixed) where (middle radius : Int)

theorem Near.int (n : Int) : Near (⟦n⟧ : K) 0 ⟦(n.natAbs : Int)⟧ := abs_intCast n ▸ Near.abs _
@[simp] theorem ofRat_inv (q : Rat) : (⟦q⁻¹⟧ : K) = ⟦q⟧⁻¹ := by
  by_cases zero : q = 0
  · rw [zero, Rat.inv_zero, ofRat_zero, Field.inv_zero]
  have := cast_eq K (Rat.mul_inv_cancel q zero); rw [ofRat_mul, ofRat_one] at this; grind
@[simp] theorem ofRat_div (p q : Rat) : (⟦p / q⟧ : K) = ⟦p⟧ / ⟦q⟧ := by
  rw [Rat.div_def, ofRat_mul, ofRat_inv, Field.div_eq_mul_inv]
theorem ofRat_numeral (n : Nat) : (⟦OfNat.ofNat n⟧ : K) = OfNat.ofNat n := by
  induction n with
  | zero => exact ofRat_zero
  | succ n ih =>
    rw [Semiring.ofNat_succ (α := K), ← ih, ← ofRat_one, ← ofRat_add]
    exact cast_eq K (Semiring.ofNat_succ n)

namespace Ball
variable {F : Fixed} {a b : Ball F}
def Has (b : Ball F) (x : K) : Prop := Near (⟦F.one⟧ * x) ⟦b.middle⟧ ⟦b.radius⟧
theorem Has.congr (h : a.Has x) (same : y = x) : a.Has y := same ▸ h
attribute [local simp] Has Rat.intCast_add Rat.intCast_sub Rat.intCast_mul Rat.intCast_neg

instance : OfNat (Ball F) 1 := ⟨F.one, 0⟩
instance : OfNat (Ball F) 0 := ⟨0, 0⟩
instance : Add (Ball F) := ⟨fun a b => ⟨a.middle + b.middle, a.radius + b.radius⟩⟩
instance : Neg (Ball F) := ⟨fun a => ⟨-a.middle, a.radius⟩⟩
instance : Sub (Ball F) := ⟨fun a b => a + -b⟩
theorem Has.one : (1 : Ball F).Has (1 : K) := by
  show Has ⟨F.one, 0⟩ _; simp [Near]; grind
theorem Has.zero : (0 : Ball F).Has (0 : K) := by
  show Has ⟨0, 0⟩ _; simp [Near]; grind
theorem Has.add (h : a.Has x) (k : b.Has y) : (a + b).Has (x + y) := by
  show Has ⟨_, _⟩ _; simp [Near] at *; grind
theorem Has.neg (h : a.Has x) : (-a).Has (-x) := by show Has ⟨_, _⟩ _; simp [Near] at *; grind
theorem Has.sub (h : a.Has x) (k : b.Has y) : (a - b).Has (x - y) := (h.add k.neg).congr (by grind)

@[inline] def quotient (middle radius d : Int) : Ball F := ⟨middle / d, radius / d + 2⟩
theorem Has.quotient {m r d : Int} (pos : 0 < d) (h : Near (⟦d⟧ * (⟦F.one⟧ * x)) ⟦m⟧ ⟦r⟧) :
    (quotient m r d : Ball F).Has x := by
  have low := cast_int_le K (Int.mul_ediv_self_le (x := m) (Int.ne_of_gt pos))
  have high := cast_int_le K (Int.le_of_lt (Int.lt_mul_ediv_self_add (x := m) pos))
  have wide := cast_int_le K (Int.le_of_lt (Int.lt_mul_ediv_self_add (x := r) pos))
  have pos := cast_int_pos K pos
  simp [Ball.quotient, Near] at *
  constructor <;> exact le_of_mul_le pos (by grind)

instance : Mul (Ball F) := ⟨fun a b => quotient (a.middle * b.middle)
  (a.radius * (b.middle.natAbs + b.radius) + b.radius * a.middle.natAbs) F.one⟩
theorem Has.mul (h : a.Has x) (k : b.Has y) : (a * b).Has (x * y) := .quotient F.pos <| by
  have first := Near.mul h (Near.trans k (Near.int b.middle))
  have second := Near.mul k (Near.int a.middle)
  clear h k; simp only [Near, Rat.intCast_add, Rat.intCast_mul, ofRat_add, ofRat_mul] at *; grind

def scale (q : Rat) (a : Ball F) : Ball F :=
  quotient (a.middle * q.num) (a.radius * q.num.natAbs) q.den
theorem Has.scale (q : Rat) (h : a.Has x) : (a.scale q).Has (⟦q⟧ * x) :=
  .quotient (by have := q.den_pos; omega) <| by
    have := Near.mul h (Near.int q.num)
    simp only [Rat.intCast_mul, ofRat_mul]
    rwa [show ⟦(q.den : Int)⟧ * (⟦F.one⟧ * (⟦q⟧ * x)) = ⟦F.one⟧ * x * ⟦q.num⟧ by
      rw [num_eq, ofRat_mul]; clear this h; grind]
def of (q : Rat) : Ball F := scale q 1
theorem Has.of (q : Rat) : (of q : Ball F).Has (⟦q⟧ : K) := (Has.one.scale q).congr (by grind)

/-- Of a number that is at least 1. -/
def inverse (a : Ball F) : Ball F :=
  quotient (F.one * F.one) (a.radius * F.one) (max a.middle F.one)
theorem Has.inverse (h : a.Has x) (large : 1 ≤ x) : a.inverse.Has x⁻¹ :=
    .quotient (by have := F.pos; omega) <| by
  have pos := Std.le_of_lt (cast_int_pos K F.pos); have px : 0 < x := by grind
  have near : Near ⟦(max a.middle F.one : Int)⟧ (⟦F.one⟧ * x) ⟦a.radius⟧ := by
    have := mul_le_mul pos large
    rcases Int.le_total a.middle F.one with le | le
    · have := cast_int_le K le; rw [Int.max_eq_right le]; unfold Has Near at *; grind
    · rw [Int.max_eq_left le]; exact h.symm
  have small : Near (⟦F.one⟧ * x⁻¹) 0 ⟦F.one⟧ := by
    have nonneg := mul_nonneg pos (Std.le_of_lt (inv_pos px))
    have := mul_le_mul nonneg large
    rw [Semiring.mul_assoc _ _ x, CommSemiring.mul_comm _ x, mul_inv px] at this
    clear near h; generalize x⁻¹ = r at *; unfold Near; grind
  have := near.mul small
  simp only [Rat.intCast_mul, ofRat_mul]
  rwa [show ⟦F.one⟧ * x * (⟦F.one⟧ * x⁻¹) = ⟦F.one⟧ * ⟦F.one⟧ by
    have one := mul_inv px; clear this near small h; generalize x⁻¹ = r at *; grind] at this

/-- The numbers within one of `b` of one of `a`. -/
def widen (a b : Ball F) : Ball F := ⟨a.middle, a.radius + b.middle + b.radius⟩
theorem Has.widen (h : a.Has y) (k : b.Has e) (near : Near x y e) : (a.widen b).Has x := by
  have pos := Std.le_of_lt (cast_int_pos K F.pos)
  have := mul_le_mul pos near.1; have := mul_le_mul pos near.2
  clear near; simp [Ball.widen, Near] at *; grind
/-- The numbers from one of `a` to one of `b`. -/
def hull (a b : Ball F) : Ball F :=
  quotient (a.middle - a.radius + b.middle + b.radius) (b.middle + b.radius - a.middle + a.radius) 2
theorem Has.hull (h : a.Has x) (k : b.Has y) (between : x ≤ z ∧ z ≤ y) : (a.hull b).Has z :=
    .quotient (by decide) <| by
  have pos := Std.le_of_lt (cast_int_pos K F.pos)
  have := mul_le_mul pos between.1; have := mul_le_mul pos between.2
  clear between; simp [Near] at *; grind

def low (a : Ball F) : Rat := (a.middle - a.radius : Int) / F.one
def high (a : Ball F) : Rat := (a.middle + a.radius : Int) / F.one
theorem Has.ends (h : a.Has x) : ⟦a.low⟧ ≤ x ∧ x ≤ ⟦a.high⟧ := by
  have pos := cast_int_pos K F.pos
  have cancel (t : K) : ⟦F.one⟧ * (t / ⟦F.one⟧) = t := by
    rw [CommSemiring.mul_comm, Field.div_mul_cancel (by clear h; grind)]
  constructor <;> refine le_of_mul_le pos ?_ <;> simp only [low, high, ofRat_div, cancel] <;>
    clear cancel <;> simp [Near] at * <;> grind

/-- With other binary places. -/
def moved {G : Fixed} (a : Ball G) : Ball F := hull (of a.low) (of a.high)
theorem Has.moved {G : Fixed} {a : Ball G} (h : a.Has x) : (a.moved : Ball F).Has x :=
  .hull (.of _) (.of _) h.ends

def root (q : Rat) : Ball F := ⟨(q * (F.one * F.one : Int)).floor.toNat.sqrt, 1⟩
theorem Has.root [Lawful K] {q : Rat} (pos : 0 ≤ q) : (root q : Ball F).Has (sqrt (⟦q⟧ : K)) := by
  have low := cast_le K (Rat.floor_le (q * (F.one * F.one : Int)))
  have high := cast_lt K (Rat.lt_floor_add_one (q * (F.one * F.one : Int)))
  have nonneg : 0 ≤ (q * (F.one * F.one : Int)).floor :=
    Rat.le_floor_iff.2
      (mul_nonneg pos (Rat.intCast_nonneg.2 (Int.le_of_lt (Int.mul_pos F.pos F.pos))))
  have unit := Std.le_of_lt (cast_int_pos K F.pos)
  have square : (⟦F.one⟧ * sqrt ⟦q⟧ : K) ^ 2 = ⟦q * (F.one * F.one : Int)⟧ := by
    rw [CommSemiring.mul_pow, sq_sqrt (cast_nonneg K pos)]; clear low high; simp; grind
  rw [← square] at low high; clear square
  unfold Ball.root
  obtain ⟨n, e⟩ := Int.eq_ofNat_of_zero_le nonneg
  rw [e] at low high ⊢; rw [Int.toNat_natCast]
  have below := cast_int_le K (m := n.sqrt * n.sqrt) (n := n) (by exact_mod_cast n.sqrt_le)
  have above := cast_int_le K (m := n + 1) (n := (n.sqrt + 1) * (n.sqrt + 1))
    (by exact_mod_cast n.lt_succ_sqrt)
  have sign := cast_int_le K (Int.natCast_nonneg n.sqrt)
  clear e nonneg
  generalize (n.sqrt : Int) = r, (n : Int) = m at *
  simp [Near] at low high below above sign ⊢
  have := le_of_sq_le (a := ⟦r⟧) (mul_nonneg unit (sqrt_nonneg (cast_nonneg K pos))) (by grind)
  have := le_of_sq_le (a := (⟦F.one⟧ * sqrt ⟦q⟧ : K)) (b := ⟦r⟧ + 1) (by grind) (by grind)
  grind

end Ball
end Hullproof
