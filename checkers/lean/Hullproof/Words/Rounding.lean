import Hullproof.Meaning.Runs
import Hullproof.Words.Columns
import Hullproof.Words.Steps
/-! Rows of exact weights, rounded to the links of one site. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {y : Nat → K}

def isWord (w : @& Int) : Bool := -2 ^ 63 ≤ w && w < 2 ^ 63
/-- Floats have a power of two for their denominator, and then a shift does the division. -/
def shiftLong (w : @& Int) (s : Nat) : Int := (shiftNearest (.ofInt w) s).toInt
theorem near_shiftLong {q : Rat} {w s} (unit : q * (2 ^ s : Int) = 1 / 2) (fits : isWord w) :
    Near (⟦q * w⟧ : K) ⟪shiftLong w s⟫ ⟦1 / 2⟧ := by
  simp only [isWord, Bool.and_eq_true, decide_eq_true_eq] at fits
  have near := (near_shiftNearest (K := K) (.ofInt w) s).scale q
  rw [Int64.toInt_ofInt_of_le fits.1 fits.2, ← shiftLong] at near
  have positive : 0 ≤ q := le_of_mul_le (c := ((2 ^ s : Int) : Rat))
    (Rat.intCast_pos.2 (Int.pow_pos (by decide)))
    (by rw [Rat.mul_zero, Rat.mul_comm, unit]; decide +kernel)
  have twice := cast_eq K (show (1 / 2 : Rat) * 2 = 1 by decide +kernel)
  have unit := cast_eq K unit; rw [ofRat_mul] at unit twice ⊢; rw [ofRat_two, ofRat_one] at twice
  rwa [Rat.abs_of_nonneg positive, ← Lean.Grind.Semiring.mul_assoc,
    show ⟦q⟧ * ⟪2 ^ s⟫ = _ from unit, ← Lean.Grind.Semiring.mul_assoc, twice,
    Lean.Grind.Semiring.one_mul] at near

/-- Rounds a weight `scale` · w to a multiple of 2^`exponent`. -/
structure Rounder (scale : Rat) where
  (exponent : Int) (changes : Bool) (round : Int → Option Int)
  near : ∀ (K : Type) [OrderedField K] w r, round w = some r → Near (K := K) ⟦scale * w⟧
    (⟦power exponent⟧ * ⟪r⟫) (if changes then ⟦power (exponent - 1)⟧ else 0)

/-- The unit is the least power of two that leaves all weights of `stored` below 2³⁰. -/
def Rounder.of (stored : Matrix) : Rounder stored.scale :=
  let most := stored.rows.foldl (List.foldl fun most t => if most < t.2 then t.2 else most) 0
  let least := stored.rows.foldl (List.foldl fun least t => if t.2 < least then t.2 else least) 0
  let above := powerAbove (if most = least then 1 else stored.scale.abs * (max most (-least) : Int))
  let exponent := exponentOf above - 30
  let q := stored.scale / power exponent
  have scaled (K : Type) [OrderedField K] {w : Int} {r e : K} (h : Near ⟦q * w⟧ r e) :
      Near ⟦stored.scale * w⟧ (⟦power exponent⟧ * r) (⟦power exponent⟧ * e) := by
    have pos : 0 < power exponent := Rat.zpow_pos (by decide)
    have := h.scale (power exponent)
    rwa [Rat.abs_of_nonneg (Rat.le_of_lt pos), ← ofRat_mul, ← Rat.mul_assoc, Rat.mul_comm _ q,
      Rat.div_mul_cancel (Rat.ne_of_gt pos)] at this
  have half (K : Type) [OrderedField K] :
      (⟦power exponent⟧ : K) * ⟦1 / 2⟧ = ⟦power (exponent - 1)⟧ := by
    rw [Int.sub_eq_add_neg, power_add, show power (-1) = 1 / 2 by decide +kernel]
  if whole : q.den = 1 then ⟨exponent, false, fun w => nearest q w, fun K _ w _ h => by
    cases h; simpa [doubtOf, whole, Lean.Grind.Semiring.mul_zero, ofInt]
      using scaled K (near_nearest q w)⟩
  else if stored.rows.all (·.all fun t => t.2 % q.den = 0) then
    ⟨exponent, false, fun w => if q * w = nearest q w then nearest q w else none,
        fun K _ w r h => by
      obtain ⟨same, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 h
      have :=
        scaled K (w := w) (r := ⟪nearest q w⟫) (e := 0) (by rw [same]; unfold Near ofInt; grind)
      rwa [Lean.Grind.Semiring.mul_zero] at this⟩
  else
    let s := q.den.log2 - 1; let isShift := decide (q * (2 ^ s : Int) = 1 / 2)
    ⟨exponent, true, fun w => if w = 0 then some 0
        else some (if isShift && isWord w then shiftLong w s else nearest q w), fun K _ w r h => by
      rw [if_pos rfl, ← half]; refine scaled K ?_
      have pos := cast_pos K (show 0 < (1 / 2 : Rat) by decide +kernel)
      split at h <;> obtain rfl := Option.some.inj h
      · subst w; simp only [Rat.intCast_zero, Rat.mul_zero, ofRat_zero, ofInt_zero, Near]
        clear scaled half h; grind
      split
      · have fits := Bool.and_eq_true_iff.1 ‹(isShift && isWord w) = true›
        exact near_shiftLong (of_decide_eq_true fits.1) fits.2
      · simpa only [doubtOf, whole, if_false, ofInt] using near_nearest q w⟩

/-- Where a block stands among the sorted `keys`, if it is one of them. -/
def placeAmong (keys : @& Array Nat) (block : Nat) : Nat :=
  if keys.nth block = block ∧ block < keys.size then block else go keys 64 0 keys.size
where go (keys : @& Array Nat) : Nat → Nat → Nat → Nat
  | 0, low, _ => low
  | fuel + 1, low, high => let middle := (low + high) / 2
    if middle = low then low
    else if keys.nth middle ≤ block then go keys fuel middle high else go keys fuel low middle

/-- Adds a row to the sums for the slots of the blocks `keys`. It empties them if one is missing. -/
@[specialize] def addRow (keys : @& Array Nat) (slotOf : Nat → Nat) :
    @& Terms → Array Int → Array Int
  | [], sums => sums
  | (j, w) :: rest, sums =>
    let slot := slotOf j; let p := placeAmong keys (slot / 8)
    if p < keys.size ∧ keys.nth p = slot / 8 ∧ p * 8 + slot % 8 < sums.size then
      addRow keys slotOf rest
        (sums.modify (p * 8 + slot % 8) fun own => if own = 0 then w else own + w)
    else #[]
theorem addRow_spec (keys slotOf) (terms : Terms) (sums)
    (h : 0 < (addRow keys slotOf terms sums).size) :
    (∑ q < keys.size * 8,
        ⟪(addRow keys slotOf terms sums).nth q⟫ * y (keys.nth (q / 8) * 8 + q % 8)) =
      (∑ q < keys.size * 8, ⟪sums.nth q⟫ * y (keys.nth (q / 8) * 8 + q % 8)) +
        total terms fun t => ⟪t.2⟫ * y (slotOf t.1) := by
  induction terms generalizing sums with
  | nil => exact (Lean.Grind.Semiring.add_zero _).symm
  | cons t rest ih =>
    simp only [addRow] at h ⊢; split at h
    case isFalse => cases h
    rename_i found; rw [if_pos found, ih _ h, total_cons, ← Lean.Grind.Semiring.add_assoc]; congr 1
    generalize placeAmong keys _ = p at found; clear h ih
    have one := sum_single (n := keys.size * 8) (p * 8 + slotOf t.1 % 8)
      fun _ => ⟪t.2⟫ * y (slotOf t.1)
    rw [if_pos (by omega)] at one; rw [← one, ← sum_add]; refine sum_ext fun q _ => ?_
    rw [nth_modify]; by_cases same : p * 8 + slotOf t.1 % 8 = q
    · rw [if_pos (by omega), if_pos same, show q / 8 = p by omega, found.2.1,
        show slotOf t.1 / 8 * 8 + q % 8 = slotOf t.1 by omega, ← Lean.Grind.Semiring.right_distrib,
        ← ofInt_add]
      congr 2; omega
    · rw [if_neg (by omega), if_neg same, Lean.Grind.Semiring.add_zero]

/-- The sum of some numbers over the slots of the links. -/
def covered (links : Array Link) (e : Nat → K) : K :=
  total links.toList fun link => ∑ l < 8, e (link.block * 8 + l)
/-- With these links, the row `channel` comes near to `exact`, whatever the slots hold. -/
def Rounder.Gives {scale} (R : Rounder scale) (links : Array Link) (channel : Nat) (y e : Nat → K)
    (exact : K) : Prop :=
  Near exact (⟦power R.exponent⟧ * total links.toList (·.dot channel y))
    ((if R.changes then ⟦power (R.exponent - 1)⟧ else 0) * covered links e)

/-- The links to the blocks `keys` for some rows, whose columns lie in the slots `slotOf`. -/
@[specialize] def Rounder.links {scale} (R : Rounder scale) (keys : Array Nat) (slotOf : Nat → Nat)
    (height : Nat) (rows : Nat → Terms) :
    Check { links : Array Link // ∀ channel < height, ∀ (K : Type) [OrderedField K] (y e : Nat → K),
      (∀ s, Near (y s) 0 (e s)) → R.Gives links channel y e
        (total (rows channel) fun t => ⟦scale * t.2⟧ * y (slotOf t.1)) } := do
  let sumsOf channel := addRow keys slotOf (rows channel) (.replicate (keys.size * 8 + 1) 0)
  let ⟨rounded, _, h⟩ ← collect height (P := fun channel (row : Array Int) =>
      0 < (sumsOf channel).size ∧ ∀ q < keys.size * 8,
        R.round ((sumsOf channel).nth q) = some (row.nth q) ∧ (row.nth q).natAbs ≤ 2 ^ 30)
    fun channel _ => do
      let sums := sumsOf channel
      let row := table (keys.size * 8) fun q => (R.round (sums.nth q)).getD 1073741825
      let ⟨h⟩ ← need (0 < sums.size ∧ allBelow (fun q => (row.nth q).natAbs ≤ 1073741824)
        (keys.size * 8)) "a weight is badly rounded"
      return ⟨row, h.1, fun q hq => by
        have short := of_decide_eq_true (allBelow_iff.1 h.2 q hq)
        refine ⟨?_, short⟩; simp only [row, nth_table _ hq] at short ⊢
        cases found : R.round (sums.nth q) <;> simp [found] at short ⊢⟩
  return ⟨table keys.size fun p => ⟨keys.nth p, table height fun channel =>
      let row := rounded.nth channel; .ofFn fun l => .ofInt (row.nth (p * 8 + l))⟩,
    fun channel below K _ y e small => by
      have ⟨whole, each⟩ := h channel below
      have exact := addRow_spec (y := y) _ _ _ _ whole
      rw [sum_eq_zero (f := fun q => ⟪(Array.replicate _ (0 : Int)).nth q⟫ * _) fun q hq => by
        simp [nth_eq, Nat.lt_succ_of_lt hq, Lean.Grind.Semiring.zero_mul],
        Lean.Grind.AddCommMonoid.zero_add] at exact
      simp only [Gives, covered, ofRat_mul, Lean.Grind.Semiring.mul_assoc, ← mul_total]
      rw [show total (rows channel) (fun t => ⟦t.2⟧ * y (slotOf t.1)) = _ from exact.symm]
      simp only [total_array, size_table, sum_blocks, Link.dot, mul_sum]
      refine Near.sum fun p hp => Near.sum fun l hl => ?_
      have ⟨round, short⟩ := each _ (block_lt hp hl)
      simp only [nth_table _ hp, nth_table _ below, Eight.get_ofFn _ l hl, Int32.toInt_toInt64,
        block_div p hl, show (p * 8 + l) % 8 = l by omega, ← Lean.Grind.Semiring.mul_assoc]
      rw [Int32.toInt_ofInt_of_le (by omega) (by omega), ofInt, ← ofRat_mul]
      exact (R.near K _ _ round).mul (small _)⟩

end Hullproof
