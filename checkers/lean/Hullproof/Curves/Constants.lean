import Hullproof.Check
import Hullproof.Curves.Values
/-! The numerical facts that the curves need. They are tested once, when the first is needed. -/
open Lean.Grind
namespace Hullproof
open Ball

/-- `P` holds in every lawful field `K`. -/
macro "Always " K:ident ", " P:term : term =>
  `(∀ ($K : Type) [OrderedField $K] [Lawful $K], $P)

/-- On each side of the positive inflection of SiLU. -/
def siluInner : Rat := 2399357280515467667832739697282283888522917576837214 / 10 ^ 51
def siluOuter : Rat := siluInner + 1 / 10 ^ 51

structure Constants where
  (piBelow peakBelow peakAbove : Rat)
  below_pi : Always K, (⟦piBelow⟧ : K) < pi
  peak_between : Always K, (⟦peakBelow⟧ : K) ≤ peak ∧ peak ≤ (⟦peakAbove⟧ : K)
  silu_turns : Always K, siluTurn (⟦siluInner⟧ : K) ≤ 2 ∧ 2 ≤ siluTurn (⟦siluOuter⟧ : K)
  silu : Always K, Gentle (curve (K := K) .silu) (11 / 10)
  erf : Always K, Gentle (curve (K := K) .erf) ⟦113 / 100⟧
  gelu : Always K, Gentle (curve (K := K) .gelu) ⟦113 / 100⟧

variable {F : Fixed}
def Ball.atMost (a : Ball F) (q : Rat) :
    Test (∀ (K : Type) [OrderedField K] (x : K), a.Has x → x ≤ ⟦q⟧) := do
  let ⟨h⟩ ← need (a.high ≤ q) "a constant is too large"
  proved fun K _ _ has => Std.le_trans has.ends.2 (cast_le K h)
def Ball.atLeast (a : Ball F) (q : Rat) :
    Test (∀ (K : Type) [OrderedField K] (x : K), a.Has x → ⟦q⟧ ≤ x) := do
  let ⟨h⟩ ← need (q ≤ a.low) "a constant is too small"
  proved fun K _ _ has => Std.le_trans (cast_le K h) has.ends.1

/-- sin changes its sign between the two. -/
def bracketPi (F : Fixed) (low high : Rat) :
    Test (Always K, ⟦low⟧ < (pi : K) ∧ (pi : K) ≤ ⟦high⟧) := do
  let ⟨h⟩ ← need (0 < low ∧ low < 6 ∧ 0 < high ∧ 0 < (waves (F := F) low).1.low) "pi is missed"
  let ⟨negative⟩ ← (waves (F := F) high).1.atMost 0
  proved fun K _ _ => by
    have six := cast_lt K h.2.1; rw [ofRat_numeral 6] at six
    have := Lawful.three_lt_pi (K := K)
    refine ⟨(Lawful.sin_pos _ (cast_pos K h.1) (by clear h negative; grind)).1
      (Std.lt_of_lt_of_le (cast_pos K h.2.2.2) (Has.waves low).1.ends.1), ?_⟩
    have sign := negative K _ (Has.waves high).1; rw [ofRat_zero] at sign
    have := sin_pos_of_lt (cast_pos K h.2.2.1); clear h negative; grind

def bracketPeak (F : Fixed) (low high : Rat) (h : Always K, ⟦low⟧ < (pi : K) ∧ (pi : K) ≤ ⟦high⟧) :
    Check { ends : Rat × Rat // Always K, (⟦ends.1⟧ : K) ≤ peak ∧ peak ≤ (⟦ends.2⟧ : K) } := do
  let ends := ((root (2 * high)⁻¹ : Ball F).low, (root (2 * low)⁻¹ : Ball F).high)
  let ⟨close⟩ ← need (ends.1 ^ 2 * (2 * high) ≤ 1 ∧ 1 ≤ ends.2 ^ 2 * (2 * low) ∧ 0 ≤ ends.2)
    "the peak of the density is missed"
  return ⟨ends, fun K _ _ => by
    have first := cast_le K close.1; have second := cast_le K close.2.1
    simp only [ofRat_mul, ofRat_sq, ofRat_two, ofRat_one] at first second
    have pos : (0 : K) < 2 * pi := by have := Lawful.three_lt_pi (K := K); clear h close; grind
    have := mul_le_mul (sq_nonneg (⟦ends.1⟧ : K)) (h K).2
    have := mul_le_mul (sq_nonneg (⟦ends.2⟧ : K)) (Std.le_of_lt (h K).1)
    have := peak_sq (K := K)
    refine ⟨le_of_sq_le (Std.le_of_lt peak_pos) ?_, le_of_sq_le (cast_nonneg K close.2.2) ?_⟩ <;>
      refine le_of_mul_le pos ?_ <;> clear h close <;> clear_value ends <;> grind⟩

def Constants.find (F : Fixed) : Check Constants := do
  let below := down (1 / 2 ^ 200) (estimatePi 240)
  let ⟨onPi⟩ ← bracketPi F below (below + 1 / 2 ^ 200)
  let ⟨(low, high), onPeak⟩ ← bracketPeak F _ _ onPi
  let top : Ball F := hull (of low) (of high)
  have hasTop : Always K, top.Has (peak : K) := fun K _ _ => .hull (.of _) (.of _) (onPeak K)
  let turn (t : Rat) : Ball F := (scale 2 (Ball.sigmoid t) - 1).scale t
  have hasTurn (t) : Always K, (turn t).Has (siluTurn (⟦t⟧ : K)) := fun K _ _ =>
    ((((Has.sigmoid t).scale 2).sub .one).scale t).congr (by rw [ofRat_two]; rfl)
  let ⟨inner⟩ ← (turn siluInner).atMost 2
  let ⟨outer⟩ ← (turn siluOuter).atLeast 2
  let ⟨silu⟩ ← (Ball.exp (12 / 5) : Ball F).atLeast 11
  let ⟨erf⟩ ← (scale 2 (root 2) * top).atMost (113 / 100)
  let ⟨gelu⟩ ← (normalOf top (root 2 : Ball F) + root 2 * (top * Ball.exp (-1))).atMost (113 / 100)
  return ⟨below, low, high, fun K _ _ => (onPi K).1, onPeak,
    fun K _ _ => ofRat_two (K := K) ▸ ⟨inner K _ (hasTurn _ K), outer K _ (hasTurn _ K)⟩,
    fun K _ _ => gentle_silu (by
      simpa only [ofRat_div, ofRat_numeral 11, ofRat_numeral 12, ofRat_numeral 5]
        using silu K _ (.exp _)),
    fun K _ _ => gentle_erf (erf K _
      (((Has.rootTwo.scale 2).mul (hasTop K)).congr (by rw [ofRat_two]))),
    fun K _ _ => gentle_gelu (gelu K _ ((((hasTop K).normalOf .rootTwo).add
        (Has.rootTwo.mul ((hasTop K).mul (.exp (-1))))).congr (by
      have := density_root_two (1 : K); rw [Semiring.mul_one, Semiring.one_pow] at this
      rw [gelu', this, ofRat_neg, ofRat_one])))
      (ofRat_one (K := K) ▸ cast_le K (by decide +kernel))⟩

def constants : Thunk (Check Constants) := .mk fun _ => Constants.find (.of 512)

def Constants.top (k : Constants) (F : Fixed) : Ball F := hull (of k.peakBelow) (of k.peakAbove)
theorem Constants.has_top (k : Constants) (F : Fixed) : Always K, (k.top F).Has (peak : K) :=
  fun K _ _ => .hull (.of _) (.of _) (k.peak_between K)

end Hullproof
