import Hullproof.Regions.Intervals
/-! The lower bound of a linear form, by handing its coefficients back to the input. -/
namespace Hullproof
set_option compiler.extract_closed false
variable {g : Graph} {p : Option Precision} {S Region : Run g p → Prop}

/-- The sum of node `v`'s coefficients. -/
def Shares.sum (g : Graph) (v : Nat) :
    (shares : Shares) → { c : Vec // ∀ {K : Type} [OrderedField K] (z : Nat → Nat → K),
      shares.value g z = dot (g.width v) c.val (z v) + (shares.without v).value g z }
  | [] => ⟨⟨#[], 1⟩, fun z => by
    simp [dot, Vec.val, Vec.nth, nth_eq, without, Lean.Grind.Semiring.zero_mul]; grind⟩
  | (u, c) :: rest =>
    let ⟨others, h⟩ := sum g v rest
    if own : u = v then ⟨.mix (g.width v) 1 c 1 others, fun z => by
      subst own; simp +contextual [h, without, dot, Lean.Grind.Semiring.right_distrib, sum_add,
        Lean.Grind.Semiring.one_mul, Lean.Grind.Semiring.add_assoc]⟩
    else ⟨others, fun z => by simp [h, without, own]; clear h; grind⟩

/-- In fractions. It takes the nodes from `v` down to the input. -/
def Branch.pullBack (b : Branch S) (stages : Stages g) (shape : Option (Shape Region))
    (within : ∀ w, S w → Region w) (choices : Choices) (v : Nat) (shares : Shares) :
    Check { bound : Bound // ∀ w, S w → bound.Holds (g.width 0) (w.z 0) (shares.value g w.z) } := do
  let ⟨c, taken⟩ := shares.sum g v
  if input : v = 0 then
    let ⟨empty⟩ ← need (shares.without v).isEmpty "a node reads a later one"
    let ⟨bound, h⟩ ← Input.pull b 0 shape within
      (choices.passed (g.width 0) 0 · fun _ given => given.getD 1) c
    return ⟨bound, fun w hw => by
      rw [taken, List.isEmpty_iff.1 empty, Shares.value_nil, Lean.Grind.Semiring.add_zero]
      subst input; exact h w hw⟩
  else
    let ⟨(gain, passed), step⟩ ← (stages.get v).pull b choices c
    let ⟨bound, h⟩ ← b.pullBack stages shape within choices (v - 1) (passed ++ shares.without v)
    return ⟨bound.add gain, fun w hw => (h w hw).add (by
      have := step w hw; rw [taken, Shares.value_append]; clear taken step h; grind)⟩

/-- Takes the shares of node `v` out of a pass. -/
@[inline] def Pass.take (pass : Pass) {n} (L : Layout n) (ends : Ends) (least : Int) (v : Nat) :
    Check { found : Gathered × List Share // found.1.form.node = v ∧ found.1.form.Inside n ∧
      ∀ (K : Type) [OrderedField K] (z : Nat → Nat → K), ends.Holds n (z v) →
      Pass.value ⟨found.1.total, found.2⟩ z + found.1.form.value z ≤ pass.value z } :=
  let general (total : Wide) (shares : List Share) :
      Check { found : Gathered × List Share // found.1.form.node = v ∧ found.1.form.Inside n ∧
      ∀ (K : Type) [OrderedField K] (z : Nat → Nat → K), ends.Holds n (z v) →
      Pass.value ⟨found.1.total, found.2⟩ z + found.1.form.value z ≤
        Pass.value ⟨total, shares⟩ z } := do
    let ⟨found, node, inside, h⟩ ← gatherAll L ends v least ⟨total, shares.filter (·.node == v)⟩
    return ⟨(found, shares.filter (!·.node == v)), node, inside, fun K _ z holds => by
      have := h K z holds; simp only [Pass.value] at this ⊢
      rw [Hullproof.total_split (·.node == v) shares]; clear h node inside; grind⟩
  match pass with
  | ⟨total, [s]⟩ =>
    if own : s.node = v then do
      let ⟨found, node, inside, h⟩ ← gatherOne L ends least total s
      return ⟨(found, []), node.trans own, inside, fun K _ z holds => by
        simpa only [Pass.value, total_nil, Lean.Grind.Semiring.add_zero] using h K z (own ▸ holds)⟩
    else general total [s]
  | ⟨total, shares⟩ => general total shares

/-- A total and coefficients on the input, in steps. -/
structure AtInput (g : Graph) where (total : Wide) (form : Share) (inside : form.Inside (g.width 0))
def AtInput.value (found : AtInput g) (w : Run g p) (bits : Nat) : w.K :=
  ⟪found.total.value⟫ + ⟦power found.form.exponent⟧ * found.form.dot (w.steps bits 0)

/-- On the grid. It takes the nodes from `v` down to the one after the input. -/
def Branch.handBack (b : @& Branch S) (grid : @& Grid g) (choices : @& Choices) (v : Nat)
    (pass : Pass) :
    Check { found : AtInput g //
      ∀ w, S w → found.value w grid.bits ≤ pass.value (w.steps grid.bits) } := do
  if _passes : v ≠ 0 ∧ pass.shares.all (·.node != v) ∧ choices.changes.all (·.1 != v) then
    return ← b.handBack grid choices (v - 1) pass
  let node := grid.get v
  let ⟨own, holds⟩ ← b.heldAt grid.bits v
  let ⟨(found, others), at_v, inside, h⟩ ←
    pass.take (← node.layout) own.ends (choices.leastExponent v) v
  have taken (w) (hw : S w) : Pass.value ⟨found.total, others⟩ (w.steps grid.bits) +
      ⟦power found.form.exponent⟧ * found.form.dot (w.steps grid.bits v) ≤
        pass.value (w.steps grid.bits) := at_v ▸ h w.K _ (holds w hw).ends
  if input : v = 0 then
    let ⟨empty⟩ ← need others.isEmpty "a node reads a later one"
    return ⟨⟨found.total, found.form, input ▸ inside⟩, fun w hw => by
      simpa only [AtInput.value, List.isEmpty_iff.1 empty, Pass.value, total_nil,
        Lean.Grind.Semiring.add_zero, input] using taken w hw⟩
  else
    let ⟨after, step⟩ ← node.rule.pull b choices found.form inside found.total others
    let ⟨found, h⟩ ← b.handBack grid choices (v - 1) after
    return ⟨found, fun w hw => Std.le_trans (h w hw) (Std.le_trans (step w hw) (taken w hw))⟩

namespace AtInput
/-- The bound with its remainder, in fractions. -/
def bound (found : AtInput g) (bits : Nat) (b : Branch S) (shape : Option (Shape Region))
    (within : ∀ w, S w → Region w) (choices : Choices) :
    Check { bound : Bound // ∀ w, S w → ∀ y, found.value w bits ≤ ⟦power bits⟧ * y →
      bound.Holds (g.width 0) (w.z 0) y } := do
  let ⟨bound, h⟩ ← Input.pull b (ofSteps bits 1) shape within
    (choices.toShape (g.width 0) found.form.exponent) (found.form.toVec (g.width 0))
  return ⟨bound.add (ofSteps bits found.total.value), fun w hw y le => (h w hw).add <|
    le_of_mul_le (power_pos w.K bits) <| by
      rw [Lean.Grind.Semiring.left_distrib, power_mul_ofSteps, ← w.dot_steps,
        Share.dot_toVec found.inside]
      exact le⟩

/-- The bound alone, in steps. -/
def least (found : AtInput g) (bits : Nat) (b : @& Branch S) (shape : @& Option (Shape Region))
    (within : ∀ w, S w → Region w) (choices : @& Choices) :
    Check { least : Wide // ∀ w, S w → ⟪least.value⟫ ≤ found.value w bits } := do
  if shape.isSome then
    let ⟨bound, h⟩ ← found.bound bits b shape within choices
    return ⟨{ long := stepsBelow bits bound.least }, fun w hw => by
      have same := Lean.Grind.Field.div_mul_cancel (x := found.value w bits)
        (Std.ne_of_lt (power_pos w.K bits)).symm
      rw [Lean.Grind.CommSemiring.mul_comm] at same; rw [Wide.value_long, ← same]
      exact Std.le_trans (stepsBelow_near ..).1
        (mul_le_mul (power_nonneg ..) (h w hw _ (Std.le_of_eq same.symm)).le)⟩
  let c := found.form
  let ⟨box, holds⟩ ← b.heldAt bits 0
  let step k (sum : Wide) := sum.addLeast (c.words.at k) (box.ends.lower.at (c.units.nth k))
    (box.ends.upper.at (c.units.nth k))
  return ⟨found.total.addScaled (c.size.fold (fun k _ => step k) {}) c.exponent, fun w hw => by
    have := mul_le_mul (power_nonneg w.K c.exponent)
      (Wide.value_fold (n := c.size) (step := step) {} fun k hk sum =>
        sum.addLeast_le _ ((holds w hw).ends.inside _ (found.inside k hk)))
    refine Std.le_trans (found.total.addScaled_le ..) ?_
    rw [Wide.value_long, ofInt_zero, Lean.Grind.AddCommMonoid.zero_add] at this
    exact (Lean.Grind.OrderedAdd.add_le_right_iff _).1 this⟩
end AtInput

end Hullproof
