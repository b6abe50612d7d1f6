import Hullproof.Grid.Rule
import Hullproof.Operations.Affine
import Hullproof.Words.Weights
/-! An affine node on the grid, with its weights and its bias rounded. -/
namespace Hullproof
set_option compiler.extract_closed false
variable {K : Type} [OrderedField K] {g : Graph} {p : Option Precision} {S : Run g p → Prop}
  {bits m v : Nat} {node : Affine}

structure Map (g : Graph) (m : Nat) where
  (operand : Operand) (weights : Weights m (g.width operand.source) operand)
/-- Row `i` of the rounded weights times its source. -/
def Map.row (a : Map g m) (z : Nat → Nat → K) (i : Nat) : K :=
  ⟦power a.weights.exponent⟧ *
    a.weights.columns.row (a.weights.layout.spread (z a.operand.source)) i

structure Stage (g : Graph) (bits m : Nat) (node : Affine) where
  (bias : Words) (maps : List (Map g m))
  operands : maps.map (·.operand) = node.operands.toList
  below : ∀ i < m, (bias.at i).toInt = stepsBelow bits (node.bias.nth i)

def Stage.of (layouts : Layouts g) (bits m : Nat) (node : Affine) :
    Check (Stage g bits m node) := do
  let ⟨bias, below⟩ ← Words.collect m fun i _ => wordBelow bits (node.bias.nth i)
  let ⟨maps, operands⟩ ← all node.operands.toList
  return ⟨bias, maps, operands, below⟩
where all : (operands : List Operand) →
        Check { maps : List (Map g m) // maps.map (·.operand) = operands }
  | [] => return ⟨[], rfl⟩
  | a :: rest => do
    let (weights, maps) := (← Weights.of m a (← layouts a.source), ← all rest)
    return ⟨⟨a, weights⟩ :: maps.1, by simp [maps.2]⟩

/-- Takes from `start` the most that rounding the weights moves a value. -/
def Branch.lessDoubts (b : @& Branch S) (bits : Nat) (start : Wide) :
    (maps : @& List (Map g m)) → Check { less : Wide // ∀ w, S w → ∀ i < m,
      Near (total maps fun a =>
          a.operand.weights.apply (g.width a.operand.source) (w.steps bits a.operand.source) i)
        (total maps (·.row (w.steps bits) i)) (⟪start.value⟫ - ⟪less.value⟫) }
  | [] => return ⟨start, fun _ _ _ _ => by simp only [total_nil, Near]; grind⟩
  | a :: rest => do
    let ⟨t, holds⟩ ← b.heldAt bits a.operand.source
    let ⟨less, others⟩ ← b.lessDoubts bits (if a.weights.changes
      then start.addScaled t.ends.minusReach (a.weights.exponent - 1) else start) rest
    return ⟨less, fun w hw i hi => by
      refine ((a.weights.near w.K _ _ (holds w hw).ends i hi).add (others w hw i hi)).mono ?_
      have := start.addScaled_le w.K t.ends.minusReach (a.weights.exponent - 1)
      clear others holds; split <;> grind⟩

/-- Minus the most that rounding the weights and the bias moves a value. -/
@[inline] def Stage.minusSlack (stage : Stage g bits m node) (b : Branch S) :
    Check { less : Int64 // ∀ w, S w → ∀ i < m, Near (⟦power bits⟧ * node.value g w.z i)
      (⟪(stage.bias.at i).toInt⟫ + total stage.maps (·.row (w.steps bits) i))
      (-⟪less.toInt⟫) } := do
  let ⟨less, h⟩ ← b.lessDoubts bits (Wide.addProduct {} 1 (-1)) stage.maps
  let some ⟨word, same⟩ := less.toWord? | throw tooLarge
  return ⟨word, fun w hw i hi => by
    have near := h w hw i hi; have bias := stepsBelow_near w.K bits (node.bias.nth i)
    rw [← stage.below i hi] at bias
    simp only [Affine.value, Lean.Grind.Semiring.left_distrib]
    rw [← total_array node.operands fun a => a.weights.apply (g.width a.source) (w.z a.source) i,
      ← stage.operands, total_map, mul_total, same]
    simp only [Matrix.apply, w.dot_steps, Wide.value_addProduct, Wide.value_long, Int64.reduceToInt,
      Int.reduceMul, Int.reduceAdd, ofInt_neg, ofInt_one, Near] at near ⊢
    clear h same; grind⟩

/-- Bounds by slot. -/
def Layout.arrange {n} (L : Layout n) (ends : Words) : Words :=
  .table L.units.size fun s => if L.unit s < n then ends.at (L.unit s) else 0
theorem Layout.between {n} (L : Layout n) {lower upper} {x : Nat → K} (h : Between n lower upper x)
    (s) : ⟪((L.arrange lower).at s).toInt⟫ ≤ L.spread x s ∧
      L.spread x s ≤ ⟪((L.arrange upper).at s).toInt⟫ := by
  simp only [arrange, Words.at_table, spread]
  by_cases known : L.unit s < n
  · have : s < L.units.size := Nat.not_le.1 fun le => by simp [unit, le] at known
    simpa only [this, known, if_true] using h _ known
  · simp [known]

/-- For each value, adds the least of the operands' sum to one total, and that of its negative to
another. -/
def Branch.addSums (b : Branch S) (bits : Nat) (start : Array (Wide × Wide)) :
    (maps : List (Map g m)) → Check { sums : Array (Wide × Wide) // ∀ w, S w → ∀ i < m,
      ⟪(sums.nth i).1.value⟫ ≤ ⟪(start.nth i).1.value⟫ + total maps (·.row (w.steps bits) i) ∧
      ⟪(sums.nth i).2.value⟫ ≤ ⟪(start.nth i).2.value⟫ - total maps (·.row (w.steps bits) i) }
  | [] => return ⟨start, fun _ _ _ _ => by simp only [total_nil]; grind⟩
  | a :: rest => do
    let ⟨t, holds⟩ ← b.heldAt bits a.operand.source
    let A := a.weights.columns; let e := a.weights.exponent
    let lower := a.weights.layout.arrange t.ends.lower
    let upper := a.weights.layout.arrange t.ends.upper
    let ⟨sums, h⟩ ← b.addSums bits (table m fun i =>
      ((start.nth i).1.addScaled (A.least id lower upper i) e,
        (start.nth i).2.addScaled (A.least (-·) lower upper i) e)) rest
    return ⟨sums, fun w hw i hi => by
      have inside := a.weights.layout.between (holds w hw).ends.inside
      have low := mul_le_mul (power_nonneg w.K e)
        (A.least_le (sign := id) (factor := 1) i (by simp) inside)
      have high := mul_le_mul (power_nonneg w.K e) (A.least_le (sign := (-·)) (factor := -1) i
        (fun x _ => by rw [Int.neg_one_mul]; no_wrap) inside)
      have first := (start.nth i).1.addScaled_le w.K (A.least id lower upper i) e
      have second := (start.nth i).2.addScaled_le w.K (A.least (-·) lower upper i) e
      have later := h w hw i hi; rw [total_cons, Map.row]
      simp only [nth_table _ hi, ofInt_neg, ofInt_one, A, e, lower,
        upper] at low high first second later
      clear h holds inside; grind⟩

/-- The errors E of the grid, which are proposed here and tested against the model afterwards. -/
def Stage.gridErrors (stage : Stage g bits m node) (b : Branch S) (slack : Int) (p : Precision) :
    Check (Option (Array Rat)) := do
  if node.roundings = some 0 then return none
  let up := up (ofSteps bits 1)
  let k := node.roundings.getD 0 + (stage.maps.map (·.weights.terms)).sum
  require (2 * k ≤ 2 ^ p.digits) "a sum is too long for the precision"
  let (gamma, tiny) : Rat × Rat :=
    (Hullproof.up (1 / 2 ^ 62) (k / (2 ^ p.digits - k)), 8 * k * p.tiny)
  let mut (least, sizes) := (up tiny, table m fun i => (stage.bias.at i).toInt.natAbs + slack)
  for ⟨a, weights⟩ in stage.maps do
    let ends := (← b.heldAt bits a.source).1.ends
    let lower := weights.layout.arrange <| .table (g.width a.source) fun j =>
      minusReachOf (ends.lower.at j) (ends.upper.at j)
    let upper := Words.table lower.size (-lower.at ·)
    least := least + up (tiny * weights.terms * power (30 + weights.exponent)) +
      up (tiny * ofSteps bits (-ends.minusReach.value))
    sizes := sizes.mapIdx fun i size =>
      size - scaledDown (weights.columns.least id lower upper i).value weights.exponent
  require (sizes.all (· < 2 ^ 61)) tooLarge
  return some (sizes.map fun size => least + up (gamma * ofSteps bits size))

def Stage.bounds (site : Affine.At g v node) (stage : Stage g bits (g.width v) node)
    (b : Branch S) : Check (FirstHeld S bits v) := do
  let m := g.width v
  let ⟨next⟩ ← need (v = b.ranges.size) s!"node {v} is not the next"
  let ⟨less, moved⟩ ← stage.minusSlack b
  let ⟨errors, near, room⟩ ←
    b.errorsOf site (ofSteps bits 1) (stage.gridErrors b (-less.toInt)) next
  let ⟨words, scaled⟩ ← errorWords bits m errors
  let ⟨sums, between⟩ ← b.addSums bits (table m fun i =>
    let doubt := (Wide.addProduct {} 1 less).addProduct (-1) (words.at i)
    (doubt.addProduct 1 (stage.bias.at i), doubt.addProduct (-1) (stage.bias.at i))) stage.maps
  have inside (w) (hw : S w) (i) (hi : i < m) :
      ⟪(sums.nth i).1.value⟫ ≤ w.steps bits v i ∧ w.steps bits v i ≤ -⟪(sums.nth i).2.value⟫ := by
    have first := moved w hw i hi; have second := between w hw i hi
    have third := scaled w.K i hi _ _ (near w hw i hi); clear moved between scaled near room
    simp only [nth_table _ hi, Wide.value_addProduct, Wide.value_long, Int64.reduceToInt,
      Int.reduceNeg, ofInt_add, ofInt_mul, ofInt_neg, ofInt_one, ofInt_zero, Near,
      site.exact] at first second third
    rw [Run.steps]; grind
  let ⟨lower, low⟩ ← Words.collect m (P := fun i x => x.toInt = (sums.nth i).1.value) fun i _ =>
    (sums.nth i).1.toWord?.elim (throw tooLarge) pure
  let ⟨upper, high⟩ ←
      Words.collect m (P := fun i x => x.toInt = -(sums.nth i).2.value) fun i _ => do
    let some ⟨x, h⟩ := (sums.nth i).2.toWord? | throw tooLarge
    let some ⟨y, same⟩ := (Wide.addProduct {} (-1) x).toWord? | throw tooLarge
    return ⟨y, by simp [same, h]⟩
  return ⟨⟨.of m lower upper, words, #[], none⟩, ⟨errors, near, room⟩, fun w hw =>
      ⟨Ends.of_holds fun i hi => by
    rw [low i hi, high i hi, ofInt_neg]; exact inside w hw i hi,
    fun _ i hi => scaled w.K i hi _ _ (near w hw i hi), nofun⟩⟩

/-- Adds cᵀA for each operand to the shares. -/
def Branch.addShares (b : @& Branch S) (bits : Nat) (c : @& Share) (small : c.norm < 2147483648)
    (others : List Share) :
    (maps : @& List (Map g m)) → Check { all : List Share //
      ∀ w, S w → total all (·.value (w.steps bits)) = total others (·.value (w.steps bits)) +
      ⟦power c.exponent⟧ * c.dot fun i => total maps (·.row (w.steps bits) i) }
  | [] => return ⟨others, fun _ _ => by
    simp [Share.dot, Lean.Grind.Semiring.mul_zero, Lean.Grind.Semiring.add_zero]⟩
  | a :: rest => do
    let ⟨t, holds⟩ ← b.heldAt bits a.operand.source
    let ⟨s, node, exponent, same⟩ ← a.weights.columns.product a.weights.layout t.ends
      a.operand.source (c.exponent + a.weights.exponent) c small
    let ⟨all, h⟩ ← b.addShares bits c small (s :: others) rest
    return ⟨all, fun w hw => by
      have : (c.dot fun i => total (a :: rest) (·.row (w.steps bits) i)) =
          ⟦power a.weights.exponent⟧ * s.dot (w.steps bits a.operand.source) +
            c.dot fun i => total rest (·.row (w.steps bits) i) := by
        rw [same w.K _ (holds w hw).ends]; simp only [Share.dot, mul_sum, ← sum_add]
        exact sum_ext fun _ _ => by
          rw [total_cons, Map.row]; clear h same holds node exponent; grind
      rw [h w hw, this, total_cons, Share.value, node, exponent, power_add]
      clear h same holds this node exponent; grind⟩

/-- Adds c · b − |c| · E for coefficient `k`. -/
@[always_inline, inline] def addTerm (c : Share) (bias errors : Words) (k : Nat) (sum : Wide) :
    Wide :=
  let own := c.words.at k; let sum := sum.addProduct own (bias.at (c.units.nth k))
  if errors.size = 0 then sum
  else sum.addProduct (if own < 0 then own else -own) (errors.at (c.units.nth k))

/-- Hands back coefficients on values `y` that lie within the `errors` of the node's sums. -/
def Stage.through (stage : @& Stage g bits m node) (b : @& Branch S) (c : @& Share)
    (inside : c.Inside m) (errors : @& Words) (total : Wide) (others : List Share) :
    Check { after : Pass // ∀ w, S w → ∀ y : Nat → w.K,
      (∀ i < m, Near (y i) (⟦power bits⟧ * node.value g w.z i) ⟪(errors.at i).toInt⟫) →
      after.value (w.steps bits) ≤
        Pass.value ⟨total, others⟩ (w.steps bits) + ⟦power c.exponent⟧ * c.dot y } := do
  let ⟨less, moved⟩ ← stage.minusSlack b
  let norm := c.norm
  let ⟨small⟩ ← need (norm < 2147483648) tooLarge
  let ⟨all, shares⟩ ← b.addShares bits c small others stage.maps
  let gain :=
    c.size.fold (fun k _ => addTerm c stage.bias errors k) (Wide.addProduct {} (.ofNat norm) less)
  return ⟨⟨total.addScaled gain c.exponent, all⟩, fun w hw y near => by
    have gains : ⟪gain.value⟫ ≤ _ := Wide.value_fold (step := addTerm c stage.bias errors) _
        (term := fun k => ⟪(c.words.at k).toInt⟫ * y (c.units.nth k) -
        ⟪(c.words.at k).toInt⟫ * Hullproof.total stage.maps (·.row (w.steps bits) (c.units.nth k)) -
        ⟪(c.words.at k).toInt.natAbs⟫ * ⟪less.toInt⟫) fun k (hk : k < c.size) sum => by
      have close := (((near _ (inside k hk)).trans (moved w hw _ (inside k hk))).mul
        (Near.ofInt (a := (c.words.at k).toInt) (e := (c.words.at k).toInt.natAbs) (by omega))).2
      have short := c.le_norm hk
      have size : (if c.words.at k < 0 then c.words.at k else -c.words.at k).toInt =
          -(c.words.at k).toInt.natAbs := by
        have : (-c.words.at k).toInt = -(c.words.at k).toInt := by no_wrap
        simp only [Int64.lt_iff_toInt_lt, Int64.toInt_zero]; split <;> omega
      have : (addTerm c stage.bias errors k sum).value =
          sum.value + (c.words.at k).toInt * (stage.bias.at (c.units.nth k)).toInt +
          -(c.words.at k).toInt.natAbs * (errors.at (c.units.nth k)).toInt := by
        simp only [addTerm]; split
        · rw [show errors.at _ = 0 from dif_neg (by omega)]; simp
        · rw [Wide.value_addProduct, Wide.value_addProduct, size]
      simp only [this, ofInt_add, ofInt_mul, ofInt_neg]
      clear_value gain; clear this size short near moved shares inside small; grind
    rw [sum_sub, sum_sub, ← sum_mul, ← c.ofInt_norm, Wide.value_addProduct, Wide.value_long,
      Int64.toInt_ofNat_of_lt (by omega), Int.zero_add, ofInt_mul] at gains
    have := mul_le_mul (power_nonneg w.K c.exponent) gains
    have := total.addScaled_le w.K gain c.exponent
    simp only [Pass.value, shares w hw, Share.dot, norm] at *
    clear_value gain; clear gains near moved shares inside small; grind⟩

def Stage.pull (site : Affine.At g v node) (stage : @& Stage g bits (g.width v) node)
    (b : @& Branch S) (c : @& Share) (inside : c.Inside (g.width v)) (total : Wide)
    (others : List Share) : Check (Handed S bits v c total others) := do
  let ⟨own, holds⟩ ← b.heldAt bits v
  let ⟨after, h⟩ ← stage.through b c inside own.errors total others
  return ⟨after, fun w hw => h w hw _ fun i hi =>
    site.exact w.z i ▸ (holds w hw).near site.inside.2 i hi⟩

def Affine.onGrid (site : At g v node) (layouts : Layouts g) (bits : Nat) : GridRule g bits v :=
  match Stage.of layouts bits (g.width v) node with
  | .ok stage => ⟨stage.bounds site, fun b _ => stage.pull site b⟩
  | .error reason => .failing reason

end Hullproof
