import Hullproof.Later
import Hullproof.Regions.Tokens
/-! The tokens that move the bounds of values. -/
namespace Hullproof
set_option compiler.extract_closed false
variable {K : Type} [OrderedField K] {g : Graph} {p : Option Precision}

/-- A region, and the cases that are to be ruled out in it. Their inequalities are the values of
`node`. -/
structure Problem (g : Graph) (p : Option Precision) where
  Region : Run g p → Prop
  (lower upper : Array Rat) (shape : Option (Shape Region))
  inBox : ∀ w, Region w → InBox (g.width 0) lower upper (w.z 0)
  (width : Nat) (node : Affine) (members : Array (List Nat)) (strict : List Nat)
  (grid exact : Stages g) (onGrid : Thunk (Check ((bits : Nat) × Stage g bits width node)))
  /-- Of the certificate. -/
  version : Nat

namespace Problem
variable (P : Problem g p) {S : Run g p → Prop}
def Met (k : Nat) (w : Run g p) : Prop :=
  ∀ i ∈ P.members.nth k, P.node.value g w.z i ≤ 0 ∧ (i ∈ P.strict → P.node.value g w.z i < 0)

/-- How many places each node has for choices. -/
def places (v : Nat) : Nat :=
  if v = 0 then (g.kind 0).places P.shape.isSome else P.grid.places.nth v

/-- A lower bound on one value, or with `sign` −1 on its negative, in steps. -/
def stepsOf (grid : @& Grid g) (b : @& Branch S) (within : ∀ w, S w → P.Region w)
    (choices : @& Choices) (v i : Nat) (sign : Int64) :
    Check { least : Wide //
      ∀ w, S w → ⟪least.value⟫ ≤ ⟦power grid.bits⟧ * (⟪sign.toInt⟫ * w.z v i) } := do
  let ⟨found, first⟩ ← b.handBack grid choices v ⟨{}, [⟨v, 0, #[i], #[.of sign], rfl⟩]⟩
  let ⟨least, second⟩ ← found.least grid.bits b P.shape within choices
  return ⟨least, fun w hw => Std.le_trans (second w hw) <| Std.le_trans (first w hw) <| by
    clear first second
    simp [Pass.value, Share.value, Share.dot, Share.size, sum_succ, Words.at, nth_eq, Run.steps]
    grind⟩

/-- The same as a fraction. Without a grid, the form has the given weight. -/
def endOf (b : Branch S) (within : ∀ w, S w → P.Region w) (choices : Choices) (v : Nat)
    (i : { i // i < g.width v }) (sign : Int64) (weight : Rat) :
    Check { least : Rat // ∀ w, S w → ⟦least⟧ ≤ ⟪sign.toInt⟫ * w.z v i } := do
  if let some grid := P.grid.grid then
    let ⟨least, h⟩ ← P.stepsOf grid b within choices v i sign
    return ⟨ofSteps grid.bits least.value, fun w hw => ofSteps_le.2 (h w hw)⟩
  let ⟨pos⟩ ← need (0 < weight) "a weight is 0"
  let ⟨bound, h⟩ ← b.pullBack P.grid P.shape within choices v
    [(v, .ofEntries (g.width v) 1 (fun _ => i) (fun _ => sign.toInt) weight)]
  return ⟨bound.least / weight, fun w hw => le_of_mul_le (cast_pos w.K pos) <| by
    have := (h w hw).le
    rw [Shares.value_cons, Vec.dot_ofEntries fun _ _ => i.2] at this
    rw [← ofRat_mul, Rat.mul_comm, Rat.div_mul_cancel (Rat.ne_of_gt pos)]
    simpa [sum_succ, Lean.Grind.Semiring.add_zero, Lean.Grind.AddCommMonoid.zero_add] using this⟩
def lowerEnd (b : Branch S) (within : ∀ w, S w → P.Region w) (choices : Choices) (v : Nat)
    (i : { i // i < g.width v }) (weight : Rat) :
    Check { least : Rat // ∀ w, S w → ⟦least⟧ ≤ w.z v i } := do
  let ⟨least, h⟩ ← P.endOf b within choices v i 1 weight
  return ⟨least, by simpa [Lean.Grind.Semiring.one_mul] using h⟩
def upperEnd (b : Branch S) (within : ∀ w, S w → P.Region w) (choices : Choices) (v : Nat)
    (i : { i // i < g.width v }) (weight : Rat) :
    Check { most : Rat // ∀ w, S w → w.z v i ≤ ⟦most⟧ } := do
  let ⟨least, h⟩ ← P.endOf b within choices v i (-1) weight
  return ⟨-least, fun w hw => by have := h w hw; clear h; simp at *; grind⟩

/-- Given an end, whether its value can be below 0, and whether it can be above. End 2i is the lower
one of value i, and 2i + 1 its upper one. -/
abbrev Chosen := Nat → Bool → Bool → Bool

def tightenFractions (b : Branch S) (within : ∀ w, S w → P.Region w) (chosen : Chosen) (v : Nat) :
    Check (Branch S) := do
  let ⟨r, holds⟩ ← b.range v
  let ⟨ends, h⟩ ← collect (g.width v) (P := fun i (ends : Rat × Rat) => ∀ w, S w →
      ⟦ends.1⟧ ≤ w.z v i ∧ w.z v i ≤ ⟦ends.2⟧) fun i hi => do
    let l := r.lower.nth i; let u := r.upper.nth i
    let ⟨least, above⟩ ← if chosen (2 * i) (l < 0) (0 < u)
      then P.lowerEnd b within {} v ⟨i, hi⟩ 1
      else pure ⟨l, fun w hw => ((holds w hw).inside i hi).1⟩
    let ⟨most, below⟩ ← if chosen (2 * i + 1) (l < 0) (0 < u)
      then P.upperEnd b within {} v ⟨i, hi⟩ 1
      else pure ⟨u, fun w hw => ((holds w hw).inside i hi).2⟩
    return ⟨(clamp least l u, clamp most (clamp least l u) u), fun w hw =>
      have inside := (holds w hw).inside i hi
      ⟨clamp_le _ (above w hw) inside.1, le_clamp _ (below w hw) inside.2⟩⟩
  b.narrow P.grid v ends fun w hw i hi => h.2 i hi w hw

structure _root_.Hullproof.Interval where (lower upper : Int64)
deriving Inhabited
/-- The bound as a word, unless it is too far below 0 to be of use. -/
@[inline] def usable (least : Wide) :
    Option { x : Int64 // x.toInt ≤ least.value ∧ (-x).toInt = -x.toInt } :=
  let x := least.clamped
  if h : -4611686018427387904 < x then some ⟨x, by
    have : x.toInt = _ := least.toInt_clamped
    simp only [Int64.lt_iff_toInt_lt, Int64.reduceToInt] at h
    exact ⟨by omega, by no_wrap⟩⟩ else none

def tightenValue (grid : @& Grid g) (b : @& Branch S) (within : ∀ w, S w → P.Region w) (v i : Nat)
    (isLower isUpper : Bool) (l u : Int64)
    (h : ∀ w, S w → ⟪l.toInt⟫ ≤ w.steps grid.bits v i ∧ w.steps grid.bits v i ≤ ⟪u.toInt⟫) :
    Check { t : Interval // ∀ w, S w → ⟪t.lower.toInt⟫ ≤ w.steps grid.bits v i ∧
      w.steps grid.bits v i ≤ ⟪t.upper.toInt⟫ } := do
  let ⟨l, low⟩ : { l : Int64 // ∀ w, S w → ⟪l.toInt⟫ ≤ w.steps grid.bits v i } ← (do
    if isLower then
      let ⟨least, found⟩ ← P.stepsOf grid b within {} v i 1
      if let some ⟨x, le, _⟩ := usable least then
        if l < x then return ⟨if u < x then u else x, fun w hw =>
          Std.le_trans (b := ⟪least.value⟫) (ofInt_le _ (by
          simp only [Int64.lt_iff_toInt_lt]; split <;> omega))
          (by simpa [Lean.Grind.Semiring.one_mul, Run.steps] using found w hw)⟩
    return ⟨l, fun w hw => (h w hw).1⟩)
  if isUpper then
    let ⟨least, found⟩ ← P.stepsOf grid b within {} v i (-1)
    if let some ⟨x, le, negated⟩ := usable least then
      if -x < u then return ⟨⟨l, if -x < l then l else -x⟩, fun w hw => ⟨low w hw,
        Std.le_trans (b := ⟪-least.value⟫) (by
          have := found w hw; simp only [Int64.reduceToInt, ofInt_neg, ofInt_one] at this ⊢
          rw [Run.steps]; clear found low h le negated; grind)
        (ofInt_le _ (by simp only [Int64.lt_iff_toInt_lt]; split <;> omega))⟩⟩
  return ⟨⟨l, u⟩, fun w hw => ⟨low w hw, (h w hw).2⟩⟩

/-- `t`, `u`, `w` and `x` on the ends of one node that are `chosen`. -/
def tighten (b : Branch S) (within : ∀ w, S w → P.Region w) (chosen : Chosen) (v : Nat) :
    Check (Branch S) := do
  let some grid := P.grid.grid | P.tightenFractions b within chosen v
  let ⟨old, holds⟩ ← b.heldAt grid.bits v
  let n := g.width v
  let ⟨ends, _, h⟩ ← collectInTasks n (if g.width 0 < 500 then 1024 else 32 + n / 256) fun i hi =>
    let l := old.ends.lower.at i; let u := old.ends.upper.at i
    P.tightenValue grid b within v i (chosen (2 * i) (l < 0) (0 < u))
      (chosen (2 * i + 1) (l < 0) (0 < u)) l u fun w hw => (holds w hw).ends.inside i hi
  b.narrowSteps P.grid grid.bits v (.of n (.table n fun i => (ends.nth i).lower)
    (.table n fun i => (ends.nth i).upper)) fun w hw => Ends.of_holds fun i hi => by
      simpa only [Words.at_table, n, hi, if_true] using h i hi w hw

end Problem
end Hullproof
