/-! # The numbers, and the functions that a network may apply to them

This is where the meaning of every statement begins. It imports nothing but Lean's core, which has
no real numbers. So exp and its kin are names for any functions on a field, and `Lawful` lists all
that is assumed of them. The reals, with the functions of these names, are lawful. -/
open Lean.Grind Std
namespace Hullproof

/-- `normal` is Φ, the standard normal distribution function. -/
class Functions (K : Type) where
  (exp log sqrt sin cos normal : K → K) (floor : K → Int) (pi : K)
export Functions (exp log sqrt sin cos normal floor pi)
/-- A linearly ordered field. Its `Functions` are arbitrary, so every such field is one. -/
class OrderedField (K : Type) extends
  Field K, LE K, LT K, IsLinearOrder K, LawfulOrderLT K, OrderedRing K, Functions K
variable {K : Type} [OrderedField K]

attribute [local instance] Ring.intCast in
/-- A fraction as an element of `K`, written `⟦q⟧`. -/
def ofRat (q : Rat) : K := (q.num : K) / ((q.den : Int) : K)
notation "⟦" q "⟧" => ofRat q
/-- |a − b| ≤ e -/
def Near (a b e : K) : Prop := a - b ≤ e ∧ b - a ≤ e

open Classical in noncomputable def relu (t : K) : K := if 0 ≤ t then t else 0
/-- The largest of `f` 0, …, `f` (`n` − 1). -/
@[specialize] def maxOf {α} [LE α] [DecidableLE α] (n : Nat) (f : Nat → α) : α :=
  n.fold (fun k _ most => if most ≤ f k then f k else most) (f 0)

def density (t : K) : K := exp (-(t ^ 2 / 2)) / sqrt (2 * pi)
class Lawful (K : Type) [OrderedField K] : Prop where
  floor_spec (t : K) : ⟦floor t⟧ ≤ t ∧ t < ⟦floor t⟧ + 1
  exp_add (s t : K) : exp (s + t) = exp s * exp t
  le_exp (t : K) : 1 + t ≤ exp t
  exp_log (t : K) : 0 < t → exp (log t) = t
  sqrt_spec (t : K) : 0 ≤ t → 0 ≤ sqrt t ∧ sqrt t ^ 2 = t
  sin_add (s t : K) : sin (s + t) = sin s * cos t + cos s * sin t
  cos_add (s t : K) : cos (s + t) = cos s * cos t - sin s * sin t
  sin_sq_add_cos_sq (t : K) : sin t ^ 2 + cos t ^ 2 = 1
  sin_near (t : K) : Near (sin t) t (t ^ 2)
  cos_near (t : K) : Near (cos t) 1 (t ^ 2)
  three_lt_pi : (3 : K) < pi
  sin_pos (t : K) : 0 < t → t < 2 * pi → (0 < sin t ↔ t < pi)
  normal_neg (t : K) : normal (-t) = 1 - normal t
  normal_le_one (t : K) : normal t ≤ 1
  /-- The mean value theorem. -/
  normal_mean (a b : K) : a < b → ∃ t, a ≤ t ∧ t ≤ b ∧ normal b - normal a = density t * (b - a)

inductive Curve
  | exp | log | sqrt | reciprocal | square | cube | sin | cos
  | sigmoid | tanh | erf | softplus | elu | silu | gelu
deriving DecidableEq
def sigmoid (t : K) : K := 1 / (1 + exp (-t))
open Classical in
/-- No claim is accepted that reads `log`, `sqrt` or `reciprocal` outside its domain. -/
noncomputable def curve (f : Curve) (t : K) : K := match f with
  | .exp => exp t
  | .log => log t
  | .sqrt => sqrt t
  | .reciprocal => 1 / t
  | .square => t ^ 2
  | .cube => t ^ 3
  | .sin => sin t
  | .cos => cos t
  | .sigmoid => sigmoid t
  | .tanh => 2 * sigmoid (2 * t) - 1
  | .erf => 2 * normal (sqrt 2 * t) - 1
  | .softplus => log (1 + exp t)
  | .elu => if 0 < t then t else exp t - 1
  | .silu => t * sigmoid t
  | .gelu => t * normal t

/-- A curve, or else the rectifier. -/
noncomputable def bend : Option Curve → K → K | none => relu | some f => curve f

inductive Staircase | floor | round | step | sign
deriving DecidableEq
open Classical in
noncomputable def staircase (f : Staircase) (t : K) : Int := match f with
  | .floor => floor t
  | .round => let up := floor (t + 1 / 2); if ⟦up⟧ = t + 1 / 2 ∧ up % 2 = 1 then up - 1 else up
  | .step => if 0 < t then 1 else 0
  | .sign => if 0 < t then 1 else if t < 0 then -1 else 0

end Hullproof
