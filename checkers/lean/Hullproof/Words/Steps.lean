import Hullproof.Algebra.Grid
import Hullproof.Words.Layout
/-! Between fractions and steps of a grid, which has `bits` binary places. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {bits n : Nat} {x : K}

def ofSteps (bits : Nat) (count : Int) : Rat := mkRat count (1 <<< bits)
theorem power_mul_ofSteps (count) : (⟦power bits⟧ : K) * ⟦ofSteps bits count⟧ = ⟪count⟫ := by
  rw [← ofRat_mul, ofSteps, Rat.mkRat_eq_div, Nat.one_shiftLeft, Rat.mul_comm, Rat.natCast_pow]
  exact cast_eq K (Rat.div_mul_cancel (Rat.ne_of_gt (Rat.pow_pos (by decide))))
theorem ofSteps_le {count} : ⟦ofSteps bits count⟧ ≤ x ↔ ⟪count⟫ ≤ ⟦power bits⟧ * x :=
  power_mul_ofSteps (K := K) count ▸ ⟨mul_le_mul (power_nonneg ..), le_of_mul_le (power_pos ..)⟩
theorem le_ofSteps {count} : x ≤ ⟦ofSteps bits count⟧ ↔ ⟦power bits⟧ * x ≤ ⟪count⟫ :=
  power_mul_ofSteps (K := K) count ▸ ⟨mul_le_mul (power_nonneg ..), le_of_mul_le (power_pos ..)⟩

def stepsBelow (bits : Nat) (q : Rat) : Int := (q.num <<< bits) / q.den
theorem stepsBelow_near (K : Type) [OrderedField K] (bits q) :
    (⟪stepsBelow bits q⟫ : K) ≤ ⟦power bits⟧ * ⟦q⟧ ∧
      ⟦power bits⟧ * ⟦q⟧ ≤ (⟪stepsBelow bits q⟫ : K) + 1 := by
  have pos : (0 : Int) < q.den := Int.natCast_pos.2 q.den_pos
  have low := ofInt_le K (Int.mul_ediv_self_le (x := q.num <<< bits) (Int.ne_of_gt pos))
  have high := ofInt_le K (Int.le_of_lt (Int.lt_mul_ediv_self_add (x := q.num <<< bits) pos))
  have pos : (0 : K) < ⟪q.den⟫ := cast_int_pos K pos
  have num : (⟪q.num⟫ : K) = ⟪q.den⟫ * ⟦q⟧ := by rw [ofInt, num_eq, ofRat_mul]; rfl
  rw [← stepsBelow] at low high
  simp only [Int.shiftLeft_eq, ofInt_mul, ofInt_add, num] at low high
  rw [power_of_sum (Int.zero_add _).symm, power_zero, ofRat_one]; clear num
  exact ⟨le_of_mul_le pos (by grind), le_of_mul_le pos (by grind)⟩

/-- Rounded down. -/
def wordBelow (bits : Nat) (q : Rat) : Check { word : Int64 // word.toInt = stepsBelow bits q } :=
  match Wide.toWord? { long := stepsBelow bits q } with
  | some word => .ok ⟨word, by simpa using word.2⟩
  | none => .error tooLarge
/-- A table of words, each with its property. -/
@[inline] def Words.collect (n : Nat) {P : Nat → Int64 → Prop}
    (make : ∀ i, i < n → Check { word // P i word }) :
    Check { a : Words // ∀ i < n, P i (a.at i) } :=
  (fun found => ⟨found.1, found.2.2⟩) <$>
    loop n (fun k (a : Words) => a.size = k ∧ ∀ i < k, P i (a.at i))
      ⟨.emptyWithCapacity n, rfl, nofun⟩ fun k hk ⟨a, before⟩ => do
      let ⟨word, h⟩ ← make k hk
      return ⟨a.push (.of word), by simp only [Words.at_push]; grind⟩

def lowerWord (bits : Nat) (q : Rat) : Check { word : Int64 //
    ∀ (K : Type) [OrderedField K] (x : K), ⟦q⟧ ≤ x → ⟪word.toInt⟫ ≤ ⟦power bits⟧ * x } := do
  let ⟨word, h⟩ ← wordBelow bits q
  return ⟨word, fun K _ _ le =>
    h ▸ Std.le_trans (stepsBelow_near K bits q).1 (mul_le_mul (power_nonneg ..) le)⟩
def upperWord (bits : Nat) (q : Rat) : Check { word : Int64 //
    ∀ (K : Type) [OrderedField K] (x : K), x ≤ ⟦q⟧ → ⟦power bits⟧ * x ≤ ⟪word.toInt⟫ } := do
  let some ⟨word, h⟩ := Wide.toWord? { long := -stepsBelow bits (-q) } | throw tooLarge
  return ⟨word, fun K _ _ le => by
    have := (stepsBelow_near K bits (-q)).1; have := mul_le_mul (power_nonneg K bits) le
    rw [h, Wide.value_long, ofInt_neg]; rw [ofRat_neg] at *; clear h; grind⟩
/-- Bounds, rounded outwards. -/
def Ends.outwards (bits n : Nat) (ends : Array (Rat × Rat)) :
    Check { e : Ends // ∀ (K : Type) [OrderedField K] (x : Nat → K),
      (∀ j < n, ⟦(ends.nth j).1⟧ ≤ x j ∧ x j ≤ ⟦(ends.nth j).2⟧) →
      e.Holds n fun j => ⟦power bits⟧ * x j } := do
  let ⟨lower, low⟩ ← Words.collect n fun j _ => lowerWord bits (ends.nth j).1
  let ⟨upper, high⟩ ← Words.collect n fun j _ => upperWord bits (ends.nth j).2
  return ⟨.of n lower upper, fun K _ _ h =>
    Ends.of_holds fun j hj => (h j hj).imp (low j hj K _) (high j hj K _)⟩
/-- Errors, rounded up. Where there are none, there are no words. -/
def errorWords (bits n : Nat) (errors : Vec) :
    Check { words : Words // ∀ (K : Type) [OrderedField K], ∀ i < n, ∀ a b : K,
      Near a b (errors.val i) →
      Near (⟦power bits⟧ * a) (⟦power bits⟧ * b) ⟪(words.at i).toInt⟫ } := do
  have scaled {K : Type} [OrderedField K] {a b e r : K} (h : Near a b e)
      (le : ⟦power bits⟧ * e ≤ r) : Near (⟦power bits⟧ * a) (⟦power bits⟧ * b) r := by
    have := mul_le_mul (power_nonneg K bits) h.1; have := mul_le_mul (power_nonneg K bits) h.2
    unfold Near; grind
  if none : errors.integers.size = 0 then
    return ⟨#[], fun K _ i _ a b h => scaled h (by
      simp [Vec.val, Vec.nth, nth_eq, none, Words.at, Lean.Grind.Semiring.mul_zero])⟩
  let ⟨words, h⟩ ← Words.collect n fun i _ => upperWord bits (errors.nth i)
  return ⟨words, fun K _ i hi a b near => scaled near (h i hi K _ (Std.le_refl _))⟩

/-- Of a power of two. -/
def exponentOf (q : Rat) : Int := q.num.natAbs.log2 - q.den.log2

/-- The coefficients as words, if their scale is a power of two. -/
def Share.ofVec (node n : Nat) (c : Vec) : Check { s : Share // ∀ (K : Type) [OrderedField K]
    (z : Nat → Nat → K), s.value z = Hullproof.dot n c.val (z node) } := do
  let exponent := exponentOf c.scale
  let count := min n c.integers.size
  let ⟨h⟩ ← need (c.scale = power exponent ∧
    allBelow (fun j => -2 ^ 62 ≤ c.integers.nth j ∧ c.integers.nth j < 2 ^ 62) count) tooLarge
  return ⟨.build node exponent count id fun j => .ofInt (c.integers.nth j), fun K _ z => by
    rw [value, dot_build, node_build, exponent_build, mul_sum, Hullproof.dot,
      sum_window (n := n) 0 count (by omega) fun j _ beyond => by
        simp [Vec.val, Vec.nth, nth_eq, show c.integers.size ≤ j by omega,
          Lean.Grind.Semiring.zero_mul]]
    refine sum_ext fun j hj => ?_
    have fits := of_decide_eq_true (allBelow_iff.1 h.2 j hj)
    rw [Int64.toInt_ofInt_of_le (by omega) (by omega), Nat.zero_add, Vec.val, Vec.nth, ofRat_mul,
      ← h.1, Lean.Grind.Semiring.mul_assoc]; rfl⟩

end Hullproof
