import Hullproof.Curves.Constants
import Hullproof.Curves.Corners
/-! The table of curves: each one's domain, values, shape and steepest slope. `bits` is the number
of binary places to which heights are right. -/
open Lean.Grind
namespace Hullproof
open Ball
variable {K : Type} [OrderedField K] [Lawful K] {f : Curve} {a b : Rat}

/-- It holds the interval from `a` to `b`. -/
def inDomain (f : Curve) (a b : Rat) : Bool := match f with
  | .exp => b ≤ 4096
  | .log => 0 < a
  | .sqrt => 0 ≤ a
  | .reciprocal => 0 < a || b < 0
  | _ => true

noncomputable def derivative (f : Curve) (t : K) : K := match f with
  | .exp => exp t
  | .log => t⁻¹
  | .sqrt => sqrt t⁻¹ / 2
  | .reciprocal => -(t⁻¹ ^ 2)
  | .square => 2 * t
  | .cube => 3 * t ^ 2
  | .sin => cos t
  | .cos => -sin t
  | .sigmoid => sigmoid' t
  | .tanh => 4 * sigmoid' (2 * t)
  | .erf => erf' t
  | .softplus => sigmoid t
  | .elu => elu' t
  | .silu => silu' t
  | .gelu => gelu' t

/-! ## Values and slopes -/
def Jet.exact (bits : Nat) (y slope : Rat) : Jet :=
  ⟨keepShort bits y, -keepShort bits (-y), slope, slope⟩
theorem Jet.Has.exact {bits} {y slope : Rat} {y' slope' : K} (h : ⟦y⟧ = y') (k : ⟦slope⟧ = slope') :
    (Jet.exact bits y slope).Has y' slope' := by
  have := keepShort_le K bits y; have := keepShort_le K bits (-y)
  simp only [Has, Jet.exact, ofRat_neg] at *; grind
def Jet.of {F} (bits : Nat) (y slope : Ball F) : Jet :=
  ⟨trim bits y.low, -trim bits (-y.high), slope.low, slope.high⟩
theorem Jet.Has.of {F bits} {y slope : Ball F} {y' slope' : K} (h : y.Has y')
    (k : slope.Has slope') : (Jet.of bits y slope).Has y' slope' := by
  refine ⟨⟨Std.le_trans (trim_le ..) h.ends.1, ?_⟩, k.ends⟩
  have := trim_le K bits (-y.high); have := h.ends.2; simp only [Jet.of, ofRat_neg] at *; grind

/-- Enough places for a height to keep `bits` of them, relative to 1 + |t|, and for a slope to keep
them all. -/
def Fixed.near (bits : Nat) (f : Curve) (t : Rat) : Fixed := .of <| match f with
  | .sin | .cos | .silu => bits + 2 * wholeBits t + 32
  | .log => bits + 2 * wholeBits (max t t⁻¹) + 32
  | .erf | .gelu => 2 * (bits + 20)
  | _ => bits + 48
/-- For a number that is to be multiplied by `t`. -/
def Fixed.times (F : Fixed) (t : Rat) : Fixed := .of (F.bits + wholeBits t)

def jetIn (k : Constants) (F : Fixed) (bits : Nat) (f : Curve) (t : Rat) : Jet := match f with
  | .exp => let y : Ball F := .exp t; .of bits y y
  | .log => let slope : Ball F := .of t⁻¹; .of bits (.log (.of t) slope) slope
  | .sqrt => .of (F := F) bits (root t) (scale (1 / 2) (root t⁻¹))
  | .reciprocal => let step := mkRat 1 (2 ^ bits)
    ⟨down step t⁻¹, up step t⁻¹, -(t⁻¹ ^ 2), -(t⁻¹ ^ 2)⟩
  | .square => .exact bits (t ^ 2) (2 * t)
  | .cube => .exact bits (t * t ^ 2) (3 * t ^ 2)
  | .sin => let both := waves (F := F) t; .of bits both.1 both.2
  | .cos => let both := waves (F := F) t; .of bits both.2 (-both.1)
  | .sigmoid => let y : Ball F := .sigmoid t; .of bits y (y * (1 - y))
  | .tanh => let y : Ball F := .sigmoid (2 * t); .of bits (scale 2 y - 1) (scale 4 (y * (1 - y)))
  | .erf => .of bits (scale 2 (normalOf (k.top F) (scale t (root 2 : Ball (F.times t)))) - 1)
    (scale 2 (root 2) * (k.top F * .exp (-(t ^ 2))))
  | .softplus => .of (F := F) bits (.softplus t) (.sigmoid t)
  | .elu => if 0 < t then .exact bits t 1 else let y : Ball F := .exp t; .of bits (y - 1) y
  | .silu => let y : Ball F := .sigmoid t; .of bits (scale t y) (y + scale t (y * (1 - y)))
  | .gelu => let y := Ball.normal (k.top F) t
    .of bits (scale t y) (y + (scale t (.density (k.top (F.times t)) t)).moved)

theorem jetIn_has (k F bits) {t : Rat} (domain : inDomain f a b) (after : a ≤ t) :
    (jetIn k F bits f t).Has (curve f (⟦t⟧ : K)) (derivative f ⟦t⟧) := by
  have top := k.has_top F K
  have s (t) := Has.sigmoid (K := K) (F := F) t
  have s' (t) := (s t).mul (Has.one.sub (s t))
  cases f <;> simp only [jetIn, derivative]
  case exp => exact .of (.exp t) (.exp t)
  case log =>
    have inverse := ofRat_inv (K := K) t ▸ Has.of (F := F) t⁻¹
    exact .of ((Has.of t).log inverse
      (cast_pos K (Std.lt_of_lt_of_le (of_decide_eq_true domain) after))) inverse
  case sqrt =>
    have pos : 0 ≤ t := Rat.le_trans (of_decide_eq_true domain) after
    exact .of (.root pos) (((Has.root (Field.IsOrdered.inv_nonneg_iff.2 pos)).scale _).congr (by
      simp only [ofRat_inv, ofRat_div, ofRat_one, ofRat_two]
      generalize sqrt (⟦t⟧ : K)⁻¹ = r; clear s s'; grind))
  case reciprocal =>
    have := down_le K (mkRat 1 (2 ^ bits)) t⁻¹; have := le_up K (mkRat 1 (2 ^ bits)) t⁻¹; clear s s'
    simp only [Jet.Has, curve, ofRat_neg, ofRat_inv, ofRat_sq, Field.div_eq_mul_inv] at *
    generalize (⟦t⟧ : K)⁻¹ = r at *; grind
  case square => exact .exact (ofRat_sq t) (by simp)
  case cube =>
    exact .exact (by simp [curve]; clear s s'; grind) (by rw [ofRat_mul, ofRat_sq, ofRat_numeral 3])
  case sin => exact .of (Has.waves t).1 (Has.waves t).2
  case cos => exact .of (Has.waves t).2 (Has.waves t).1.neg
  case sigmoid => exact .of (s t) (s' t)
  case tanh =>
    exact .of ((((s _).scale 2).sub .one).congr (by simp [curve]))
      (((s' _).scale 4).congr (by rw [ofRat_numeral 4, ofRat_mul, ofRat_two]; rfl))
  case erf =>
    exact .of ((((top.normalOf (Has.rootTwo.scale t)).scale 2).sub .one).congr
        (by simp [curve, CommSemiring.mul_comm (sqrt 2 : K)]))
      (((Has.rootTwo.scale 2).mul (top.mul (.exp _))).congr (by simp [erf', density_root_two]))
  case softplus => exact .of (.softplus t) (s t)
  case elu =>
    simp only [curve, elu']
    by_cases pos : 0 < t
    · simp only [pos, cast_pos K pos, if_true]; exact .exact rfl ofRat_one
    · simp only [pos, Std.not_lt.2 (cast_nonpos K (Rat.not_lt.1 pos)), if_false]
      exact .of ((Has.exp t).sub .one) (.exp t)
  case silu => exact .of ((s t).scale t) ((s t).add ((s' t).scale t))
  case gelu =>
    exact .of ((top.normal t).scale t)
      ((top.normal t).add (((k.has_top _ K).density t).scale t).moved)

def jetAt (k : Constants) (bits : Nat) (f : Curve) (t : Rat) : Jet :=
  jetIn k (.near bits f t) bits f t

/-! ## Shapes -/
/-- Estimates of the inflections from `a` to `b`, in order. An irrational one is given by two close
fractions, and so is the vertical tangent of `sqrt`. -/
def cuts (bits : Nat) (f : Curve) (a b : Rat) : List Rat :=
  let step := mkRat 1 (2 ^ bits)
  let around (x : Rat) := let near := down step x; [near - 4 * step, near + 4 * step]
  match f with
  | .cube | .sigmoid | .tanh | .erf => [0]
  | .sqrt => if a = 0 then [b * step ^ 2] else []
  | .silu => around (-siluInner) ++ around siluInner
  | .gelu => let x := (root 2 : Ball (.of bits)).low; around (-x) ++ around x
  | .sin | .cos =>
    let half := estimatePi (bits + wholeBits a + 8)
    let first : Rat := (a / half).floor - if f = .sin then 0 else 1 / 2
    (List.range 8).flatMap fun (n : Nat) => around ((first + n) * half)
  | _ => []

def isConvex (k : Constants) (jet : Rat → Jet) (f : Curve) (a b : Rat) : Bool := match f with
  | .exp | .square | .softplus | .elu => true
  | .log | .sqrt => false
  | .reciprocal => 0 < a
  | .cube => 0 ≤ a
  | .sigmoid | .tanh | .erf => b ≤ 0
  | .sin | .cos => b - a ≤ k.piBelow ∧ (jet a).high ≤ 0 ∧ (jet b).high ≤ 0
  | .silu => -siluInner ≤ a ∧ b ≤ siluInner
  | .gelu => a ^ 2 ≤ 2 ∧ b ^ 2 ≤ 2
def isConcave (k : Constants) (jet : Rat → Jet) (f : Curve) (a b : Rat) : Bool := match f with
  | .exp | .square | .softplus | .elu => false
  | .log | .sqrt => 0 < a
  | .reciprocal => b < 0
  | .cube => b ≤ 0
  | .sigmoid | .tanh | .erf => 0 ≤ a
  | .sin | .cos => b - a ≤ k.piBelow ∧ 0 ≤ (jet a).low ∧ 0 ≤ (jet b).low
  | .silu => siluOuter ≤ a ∨ b ≤ -siluOuter
  | .gelu => 0 ≤ a ∧ 2 ≤ a ^ 2 ∨ b ≤ 0 ∧ 2 ≤ b ^ 2

theorem bends_tanh {sign l u : K} (h : Bends sign sigmoid sigmoid' (2 * l) (2 * u)) :
    Bends sign (curve .tanh) (derivative .tanh) l u := fun x y _ _ => by
  have := h (2 * x) (2 * y) (by clear h; grind) (by clear h; grind)
  simp only [curve, derivative]; clear h; grind
theorem short_arc (k : Constants) (h : b - a ≤ k.piBelow) : (⟦b⟧ - ⟦a⟧ : K) < pi :=
  Std.lt_of_le_of_lt (ofRat_sub (K := K) .. ▸ cast_le K h) (k.below_pi K)

variable {k : Constants} {jet : Rat → Jet}
theorem convex_of_test (h : isConvex k jet f a b) (left : curve f (⟦a⟧ : K) ≤ ⟦(jet a).high⟧)
    (right : curve f (⟦b⟧ : K) ≤ ⟦(jet b).high⟧) :
    Bends (1 : K) (curve f) (derivative f) ⟦a⟧ ⟦b⟧ := by
  have wave {w'} (wave : Wave (curve (K := K) f) w')
      (h : b - a ≤ k.piBelow ∧ (jet a).high ≤ 0 ∧ (jet b).high ≤ 0) :=
    wave.bends (sign := 1) (short_arc k h.1)
      ((Semiring.one_mul (α := K) _).symm ▸ Std.le_trans left (cast_nonpos K h.2.1))
      ((Semiring.one_mul (α := K) _).symm ▸ Std.le_trans right (cast_nonpos K h.2.2))
  clear left right
  cases f <;> simp only [isConvex, decide_eq_true_eq, Bool.false_eq_true] at h
  case sin => exact wave wave_sin h
  case cos => exact wave wave_sin.next h
  all_goals clear wave
  case exp => exact bends_exp
  case square => exact bends_square
  case softplus => exact bends_softplus
  case elu => exact bends_elu
  case reciprocal => have := cast_pos K h; exact bends_reciprocal (by grind)
  case cube => have := cast_nonneg K h; exact bends_cube (by grind)
  case sigmoid => exact convex_sigmoid (cast_nonpos K h)
  case tanh => have := cast_nonpos K h; exact bends_tanh (convex_sigmoid (by grind))
  case erf => have := cast_nonpos K h; exact bends_erf (by grind)
  case silu =>
    exact convex_silu (k.silu_turns K).1 (ofRat_neg (K := K) _ ▸ cast_le K h.1) (cast_le K h.2)
  case gelu => exact convex_gelu (by simpa using cast_le K h.1) (by simpa using cast_le K h.2)

theorem concave_of_test (h : isConcave k jet f a b) (left : ⟦(jet a).low⟧ ≤ curve f (⟦a⟧ : K))
    (right : ⟦(jet b).low⟧ ≤ curve f (⟦b⟧ : K)) :
    Bends (-1 : K) (curve f) (derivative f) ⟦a⟧ ⟦b⟧ := by
  have wave {w'} (wave : Wave (curve (K := K) f) w')
      (h : b - a ≤ k.piBelow ∧ 0 ≤ (jet a).low ∧ 0 ≤ (jet b).low) :=
    wave.bends (sign := -1) (short_arc k h.1)
      (by have := cast_nonneg K h.2.1; clear h; grind)
      (by have := cast_nonneg K h.2.2; clear h; grind)
  clear left right
  cases f <;> simp only [isConcave, decide_eq_true_eq, Bool.false_eq_true] at h
  case sin => exact wave wave_sin h
  case cos => exact wave wave_sin.next h
  all_goals clear wave
  case log => exact bends_log (cast_pos K h)
  case sqrt => exact bends_sqrt (cast_pos K h)
  case reciprocal => have := cast_neg K h; exact bends_reciprocal (by grind)
  case cube => have := cast_nonpos K h; exact bends_cube (by grind)
  case sigmoid => exact concave_sigmoid (cast_nonneg K h)
  case tanh => have := cast_nonneg K h; exact bends_tanh (concave_sigmoid (by grind))
  case erf => have := cast_nonneg K h; exact bends_erf (by grind)
  case silu =>
    exact concave_silu (k.silu_turns K).2 (cast_nonneg K (by decide +kernel))
      (h.imp (cast_le K) (ofRat_neg (K := K) _ ▸ cast_le K ·))
  case gelu =>
    have square {x : Rat} (h : 2 ≤ x ^ 2) : (2 : K) ≤ ⟦x⟧ ^ 2 := by simpa using cast_le K h
    exact concave_gelu (h.imp (.imp (cast_nonneg K) square) (.imp (cast_nonpos K) square))

def steepest (k : Constants) :
    (f : Curve) → Option { L : Rat // Always K, Gentle (curve (K := K) f) ⟦L⟧ }
  | .sin => some ⟨1, fun K _ _ => ofRat_one (K := K) ▸ wave_sin.gentle⟩
  | .cos => some ⟨1, fun K _ _ => ofRat_one (K := K) ▸ wave_sin.next.gentle⟩
  | .sigmoid => some ⟨1 / 4, fun K _ _ => by
    rw [ofRat_div, ofRat_one, ofRat_numeral 4]; exact gentle_sigmoid⟩
  | .tanh => some ⟨1, fun K _ _ x y _ => by
    have := gentle_sigmoid (2 * x) (2 * y) (by grind)
    simp only [curve, Near, ofRat_one] at *; grind⟩
  | .erf => some ⟨113 / 100, k.erf⟩
  | .softplus => some ⟨1, fun K _ _ => ofRat_one (K := K) ▸ gentle_softplus⟩
  | .elu => some ⟨1, fun K _ _ => ofRat_one (K := K) ▸ gentle_elu⟩
  | .silu => some ⟨11 / 10, fun K _ _ => by
    rw [ofRat_div, ofRat_numeral 11, ofRat_numeral 10]; exact k.silu K⟩
  | .gelu => some ⟨113 / 100, k.gelu⟩
  | _ => none

def neverNegative (f : Curve) : Bool := f matches .exp | .sqrt | .square | .sigmoid | .softplus
theorem curve_nonneg {t : K} (h : neverNegative f) (domain : inDomain f a b) (after : ⟦a⟧ ≤ t) :
    0 ≤ curve f t := by
  cases f <;> simp only [neverNegative, Bool.false_eq_true] at h
  case exp => exact Std.le_of_lt (exp_pos t)
  case sqrt => exact sqrt_nonneg (Std.le_trans (cast_nonneg K (of_decide_eq_true domain)) after)
  case square => exact sq_nonneg t
  case sigmoid => exact Std.le_of_lt (sigmoid_pos t)
  case softplus => exact softplus_nonneg t

end Hullproof
