import Hullproof.Analysis.Normal
import Hullproof.Analysis.Waves
import Hullproof.Curves.Polynomials
/-! exp, log, sin, cos and Φ at a fraction. -/
open Lean.Grind
namespace Hullproof
variable {K : Type} [OrderedField K] [Lawful K] {F : Fixed}

/-- A number of bits that the whole part of `t` does not exceed. -/
def wholeBits (t : Rat) : Nat := t.abs.ceil.toNat.log2 + 1
theorem le_wholeBits (t : Rat) : t ≤ 2 ^ wholeBits t := by
  have : t.abs.ceil ≤ (2 ^ wholeBits t : Nat) := by
    have := Nat.lt_log2_self (n := t.abs.ceil.toNat); unfold wholeBits; omega
  have := Rat.ceil_le_iff.1 this
  rw [Rat.intCast_natCast, Rat.natCast_pow] at this
  exact Rat.le_trans (by rw [abs_def]; clear this; grind) this

/-- An estimate of `one` · (z ± z³/3 + z⁵/5 ± …), which is artanh z or arctan z. -/
def oddSeries (one : Int) (terms : Nat) (sign : Int) (z : Rat) : Int :=
  let start := one * z.num / z.den
  let square := sign * start * start / one
  (terms.fold (init := (0, start)) fun k _ (total, power) =>
    (total + power / (2 * k + 1), power * square / one)).1
/-- By Machin's formula. -/
def estimatePi (bits : Nat) : Rat :=
  let arctan := oddSeries (2 ^ (bits + 32)) (bits / 4 + 4) (-1)
  mkRat (16 * arctan (1 / 5) - 4 * arctan (1 / 239)) (2 ^ (bits + 32))
def estimateLog (F : Fixed) (x : Rat) : Rat :=
  let power : Int := (x.num.natAbs.log2 : Int) - x.den.log2
  let rest := x / 2 ^ power
  let artanh := oddSeries F.one (F.bits / 6 + 2) 1
  (2 * (power * artanh (1 / 3) + artanh ((rest - 1) / (rest + 1))) : Int) / F.one

namespace Ball
/-- From a value at `t` / 2ⁿ to that at `t`. -/
@[specialize] def doubled {α} (double : α → α) : Nat → α → α
  | 0, a => a
  | n + 1, a => doubled double n (double a)
theorem doubled_spec {α} {double : α → α} (P : α → K → Prop)
    (step : ∀ a t, P a t → P (double a) (t + t)) (n : Nat) {a} {t : Rat} (h : P a ⟦t / 2 ^ n⟧) :
    P (doubled double n a) ⟦t⟧ := by
  induction n generalizing a with
  | zero => rwa [show t / 2 ^ 0 = t by clear h step; grind] at h
  | succ n ih =>
    have := step _ _ h
    rw [← ofRat_add, show t / 2 ^ (n + 1) + t / 2 ^ (n + 1) = t / 2 ^ n by
      rw [Rat.pow_succ, Rat.div_def, Rat.div_def, Rat.inv_mul_rev]
      clear h step ih this; generalize ((2 : Rat) ^ n)⁻¹ = r; grind] at this
    exact ih this
/-- A polynomial is taken at a number below 2 to the minus this power. -/
def depth (F : Fixed) : Nat := F.bits.sqrt / 2
def halvings (F : Fixed) (t : Rat) : Nat := wholeBits t + depth F + 1
def degree (F : Fixed) : Nat := F.bits / (depth F + 3) + 3
theorem halved_le (F : Fixed) (t : Rat) : 2 * (t / 2 ^ halvings F t) ≤ 1 := by
  have pos (n : Nat) : (0 : Rat) < 2 ^ n := Rat.pow_pos (by decide)
  have large : (1 : Rat) ≤ 2 ^ depth F := by exact_mod_cast Nat.one_le_two_pow
  have := mul_le_mul (Rat.le_of_lt (pos (wholeBits t))) large; have := le_wholeBits t
  refine le_of_mul_le (pos (halvings F t)) ?_
  rw [Rat.mul_comm, Rat.mul_assoc, Rat.div_mul_cancel (Rat.ne_of_gt (pos _)), halvings,
    Rat.pow_succ, Semiring.pow_add]
  clear pos large; generalize (2 : Rat) ^ wholeBits t = p, (2 : Rat) ^ depth F = q at *
  grind

/-- Far below 0, a few squarings of [0, 1/2] leave nothing. -/
def exp (t : Rat) : Ball F :=
  let few := F.bits.log2 + 1
  if t / 2 ^ few ≤ -1 then doubled (fun a => a * a) few (hull 0 (of (1 / 2))) else
  let n := halvings F t
  doubled (fun a => a * a) n (polynomial (fun _ => 1) (degree F) (t / 2 ^ n))
theorem Has.exp (t : Rat) : (exp t : Ball F).Has (Functions.exp (⟦t⟧ : K)) := by
  unfold Ball.exp; dsimp only
  split <;> refine doubled_spec (K := K) (fun (a : Ball F) t => a.Has (Functions.exp t))
    (fun _ _ h => (h.mul h).congr (Lawful.exp_add ..)) _ ?_
  · rename_i far
    refine Has.zero.hull (.of _) ⟨Std.le_of_lt (exp_pos _), ?_⟩
    generalize t / 2 ^ (F.bits.log2 + 1) = r at *
    simpa using exp_le_half (x := (⟦r⟧ : K)) (by simpa using cast_le K far)
  · have small := cast_le K (halved_le F t); rw [ofRat_mul, ofRat_two, ofRat_one] at small
    exact .polynomial (fun _ => Functions.exp) (fun _ => smooth_exp) (by simp [exp_zero])
      fun _ pos le => exp_le_two small pos le

/-- The derivatives at 0 of a wave with this value and slope there. -/
def waveAtZero (value slope : Int) : Nat → Int
  | 0 => value
  | 1 => slope
  | k + 2 => -waveAtZero value slope k
theorem Has.wave {w w' : K → K} (wave : Wave w w') {value slope : Int} (first : w 0 = ⟦value⟧)
    (second : w' 0 = ⟦slope⟧) (n h) :
    (Ball.polynomial (waveAtZero value slope) n h : Ball F).Has (w ⟦h⟧) :=
  .polynomial (alternate w w') (fun k => (wave.derivatives k).smooth)
    (fun k => by fun_induction waveAtZero value slope k <;> simp [alternate, *])
    fun _ _ _ => mag_le.2 (((wave.derivatives n).small _).mono (by clear first second; grind))

/-- sin and cos. -/
def waves (t : Rat) : Ball F × Ball F :=
  let n := halvings F t; let h := t / 2 ^ n
  doubled (fun (s, c) => let half := s * c; (half + half, c * c - s * s)) n
    (polynomial (waveAtZero 0 1) (degree F) h, polynomial (waveAtZero 1 0) (degree F) h)
theorem Has.waves (t : Rat) :
    (waves (F := F) t).1.Has (sin (⟦t⟧ : K)) ∧ (waves (F := F) t).2.Has (cos (⟦t⟧ : K)) :=
  doubled_spec (K := K) (fun (a : Ball F × Ball F) t => a.1.Has (sin t) ∧ a.2.Has (cos t))
    (fun _ _ ⟨s, c⟩ => ⟨((s.mul c).add (s.mul c)).congr (by rw [Lawful.sin_add]; grind),
      ((c.mul c).sub (s.mul s)).congr (Lawful.cos_add ..)⟩) _
    ⟨.wave wave_sin (by simp [sin_zero]) (by simp [cos_zero]) _ _,
      .wave wave_sin.next (by simp [cos_zero]) (by simp [sin_zero, AddCommGroup.neg_zero]) _ _⟩

/-- Between two steps of Newton's method, one from each side. -/
def log (a inverse : Ball F) : Ball F :=
  let y := estimateLog F a.high
  hull (of y + 1 - exp y * inverse) (of y - 1 + a * exp (-y))
theorem Has.log {a b : Ball F} {x : K} (h : a.Has x) (k : b.Has x⁻¹) (pos : 0 < x) :
    (log a b).Has (Functions.log x) :=
  .hull (((Has.of _).add .one).sub ((Has.exp _).mul k)) (((Has.of _).sub .one).add (h.mul (.exp _)))
    (by rw [ofRat_neg]; exact log_between pos _)

/-- exp is taken only where it is small. -/
def sigmoid (t : Rat) : Ball F := if 0 ≤ t then (1 + exp (-t)).inverse else 1 - (1 + exp t).inverse
theorem Has.logistic (t : Rat) :
    (1 + Ball.exp t : Ball F).inverse.Has (1 + Functions.exp (⟦t⟧ : K))⁻¹ :=
  (Has.one.add (.exp t)).inverse (by have := exp_pos (⟦t⟧ : K); grind)
theorem Has.sigmoid (t : Rat) : (sigmoid t : Ball F).Has (Hullproof.sigmoid (⟦t⟧ : K)) := by
  unfold Ball.sigmoid; split
  · exact (Has.logistic _).congr (by rw [sigmoid_eq, ofRat_neg])
  · refine (Has.one.sub (.logistic _)).congr ?_
    rw [← AddCommGroup.neg_neg (⟦t⟧ : K), sigmoid_neg, sigmoid_eq]

def softplus (t : Rat) : Ball F :=
  let near (t : Rat) : Ball F := let sum := 1 + exp t; log sum sum.inverse
  if 0 ≤ t then of t + near (-t) else near t
theorem Has.softplus (t : Rat) : (softplus t : Ball F).Has (curve .softplus (⟦t⟧ : K)) := by
  have near (t : Rat) := (Has.one.add (.exp t)).log (Has.logistic (K := K) (F := F) t)
    (by have := exp_pos (⟦t⟧ : K); grind)
  unfold Ball.softplus; dsimp only; split
  · exact ((Has.of t).add (near (-t))).congr (by rw [softplus_neg, ofRat_neg]; rfl)
  · exact near t

/-- The `u` and `s` of a `Series`, which goes on until `u` is negligible. -/
def series (t : Ball F) (negligible : Int) : (fuel n : Nat) → (u s : Ball F) → Ball F × Ball F
  | 0, _, u, s => (u, s)
  | fuel + 1, n, u, s =>
    if u.middle < negligible then (u, s) else
    let term := (t * u).scale (2 * n + 1 : Rat)⁻¹
    series t negligible fuel (n + 1) (t * term) (s + term)
theorem series_spec {t u s : Ball F} {x : K} (ht : t.Has x) (negligible fuel) {n : Nat}
    (h : ∃ U S, Series ⟦n⟧ x U S ∧ u.Has U ∧ s.Has S) : ∃ m U S, Series m x U S ∧
    (series t negligible fuel n u s).1.Has U ∧ (series t negligible fuel n u s).2.Has S := by
  induction fuel generalizing n u s with
  | zero => exact ⟨_, h⟩
  | succ fuel ih =>
    unfold series; split
    · exact ⟨_, h⟩
    obtain ⟨U, S, sofar, hu, hs⟩ := h
    have term := (ht.mul hu).scale (2 * n + 1 : Rat)⁻¹
    have pos : (0 : K) < 2 * ⟦n⟧ + 1 := by
      have := cast_nonneg K (Rat.natCast_nonneg (a := n)); clear ih; grind
    refine ih ⟨_, _, ?_, ht.mul term, hs.add term⟩
    simpa using sofar.next (Std.le_of_lt (inv_pos pos))
      ((CommSemiring.mul_comm ..).trans (mul_inv pos))

/-- `top` has the density at 0, here and below. -/
def density (top : Ball F) (t : Rat) : Ball F := top * exp (-(t ^ 2 / 2))
variable {top : Ball F}
theorem Has.density (h : top.Has (peak : K)) (t : Rat) :
    (density top t).Has (Hullproof.density (⟦t⟧ : K)) :=
  (h.mul (.exp _)).congr (by rw [density_eq]; simp)

def normalBySeries (top : Ball F) (t : Rat) : Ball F :=
  let found := series (of t) (2 ^ (F.bits / 2)) (4 * F.bits) 0 1 0
  (of (1 / 2) + density top t * found.2).widen (of t * found.1)
theorem Has.normalBySeries (h : top.Has (peak : K)) {t : Rat} (pos : 0 ≤ t) :
    (normalBySeries top t).Has (normal (⟦t⟧ : K)) := by
  obtain ⟨_, _, _, sofar, hu, hs⟩ := series_spec (Has.of (K := K) (F := F) t) (2 ^ (F.bits / 2))
    (4 * F.bits) (n := 0) ⟨1, 0, by simpa using Series.start _, .one, .zero⟩
  exact ((Has.of _).add ((h.density t).mul hs)).widen ((Has.of t).mul hu)
    (by simpa using sofar.near (cast_nonneg K pos))

/-- About half of the bits are right. Far out, Φ lies between an earlier value and 1. -/
def normal (top : Ball F) (t : Rat) : Ball F :=
  let far : Rat := ((3 * F.bits / 4).sqrt : Nat)
  let right (t : Rat) := if t ≤ far then normalBySeries top t else hull (normalBySeries top far) 1
  if 0 ≤ t then right t else 1 - right (-t)
theorem Has.normal (h : top.Has (peak : K)) (t : Rat) :
    (normal top t).Has (Functions.normal (⟦t⟧ : K)) := by
  have right (far : Nat) (t : Rat) (pos : 0 ≤ t) : (if t ≤ far then Ball.normalBySeries top t
      else Ball.hull (Ball.normalBySeries top far) 1).Has (Functions.normal (⟦t⟧ : K)) := by
    split
    · exact h.normalBySeries pos
    · exact (h.normalBySeries Rat.natCast_nonneg).hull .one
        ⟨normal_le (cast_le K (by grind)), Lawful.normal_le_one _⟩
  unfold Ball.normal; dsimp only; split
  · exact right _ t ‹_›
  · exact (Has.one.sub (right _ (-t) (by clear right; grind))).congr
      (by rw [ofRat_neg, Lawful.normal_neg]; clear right; grind)

/-- Φ of a number that is itself known within a radius. -/
def normalOf {G} (top : Ball F) (a : Ball G) : Ball F :=
  (normal top a.low).widen (of (a.high - a.low))
theorem Has.normalOf (h : top.Has (peak : K)) {G} {a : Ball G} {x : K} (k : a.Has x) :
    (normalOf top a).Has (Functions.normal x) :=
  (h.normal _).widen (.of _) ((gentle_normal _ _ k.ends.1).mono (by
    have := k.ends.2; rw [ofRat_sub]; grind))
theorem Has.rootTwo : (Ball.root 2 : Ball F).Has (sqrt (2 : K)) :=
  ofRat_two (K := K) ▸ Has.root (by decide)

end Ball
end Hullproof
