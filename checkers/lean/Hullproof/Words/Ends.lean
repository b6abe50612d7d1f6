import Hullproof.Words.Wide
/-! The bounds of one node's values, in steps of the grid. -/
namespace Hullproof
set_option compiler.extract_closed false
variable {K : Type} [OrderedField K] {n : Nat} {x : Nat → K}

structure Ends where
  (lower upper : Words)
  /-- Minus the sum of the reaches, so that rounding a multiple of it down makes a charge larger. -/
  minusReach : Wide

@[always_inline, inline] def minusReachOf (lower upper : Int64) : Int64 :=
  let other := if upper < 0 then 0 else -upper
  if lower < other then lower else other
theorem toInt_minusReachOf (lower upper : Int64) :
    (minusReachOf lower upper).toInt = min lower.toInt (min (-upper.toInt) 0) := by
  have := toInt_range upper
  have (h : ¬ upper.toInt < 0) : (-upper).toInt = -upper.toInt := by no_wrap
  simp only [minusReachOf, Int64.lt_iff_toInt_lt, Int64.toInt_zero]
  have := Int64.toInt_zero; split <;> split <;> omega

/-- The largest magnitude of value `j`. -/
def Ends.reach (e : Ends) (j : Nat) : K := -⟪(minusReachOf (e.lower.at j) (e.upper.at j)).toInt⟫
theorem Ends.reach_nonneg (e : Ends) (j) : (0 : K) ≤ e.reach j := by
  rw [reach, ← ofInt_neg]; exact ofInt_nonneg K (by rw [toInt_minusReachOf]; omega)

def Ends.leastMinusReach (e : @& Ends) (n : Nat) : Int64 := n.fold (init := 0) fun j _ least =>
  let own := minusReachOf (e.lower.at j) (e.upper.at j); if own < least then own else least
theorem Ends.reach_le (e : Ends) {j} (hj : j < n) :
    (e.reach j : K) ≤ ⟪-(e.leastMinusReach n).toInt⟫ := by
  rw [reach, ← ofInt_neg]; refine ofInt_le K ?_
  induction n with
  | zero => omega
  | succ n ih =>
    rw [leastMinusReach, Nat.fold_succ, ← leastMinusReach]; simp only [Int64.lt_iff_toInt_lt]
    rcases Nat.lt_succ_iff_lt_or_eq.1 hj with h | rfl
    · have := ih h; split <;> omega
    · split <;> omega

abbrev Between (n : Nat) (lower upper : Words) (x : Nat → K) : Prop :=
  ∀ j < n, ⟪(lower.at j).toInt⟫ ≤ x j ∧ x j ≤ ⟪(upper.at j).toInt⟫
structure Ends.Holds (e : Ends) (n : Nat) (x : Nat → K) : Prop where
  inside : Between n e.lower e.upper x
  total : (⟪e.minusReach.value⟫ : K) = -sum n e.reach
theorem Ends.Holds.small {e : Ends} (h : e.Holds n x) (j) (hj : j < n) :
    Near (x j) 0 (e.reach j) := by
  have own := toInt_minusReachOf (e.lower.at j) (e.upper.at j)
  unfold reach; generalize (minusReachOf _ _).toInt = r at *
  have low := ofInt_le K (show r ≤ (e.lower.at j).toInt by omega)
  have high := ofInt_le K (show (e.upper.at j).toInt ≤ -r by omega)
  have := h.inside j hj; rw [ofInt_neg] at high; clear own; unfold Near; grind

def Ends.of (n : Nat) (lower upper : Words) : Ends :=
  ⟨lower, upper, n.fold (fun j _ w => w.addProduct 1 (minusReachOf (lower.at j) (upper.at j))) {}⟩
theorem Ends.of_holds {lower upper} (h : Between n lower upper x) :
    (Ends.of n lower upper).Holds n x := by
  refine ⟨h, ?_⟩; clear h; unfold reach; simp only [of]
  induction n with
  | zero => simp; grind
  | succ n ih => simp only [Nat.fold_succ, Wide.value_addProduct, ofInt_add, ih, sum_succ,
      Int64.toInt_one, Int.one_mul]; grind

/-- Whether value `j` can be other than 0. -/
@[always_inline, inline] def Ends.isLive (e : Ends) (j : Nat) : Bool :=
  0 < e.upper.at j || e.lower.at j < 0
theorem Ends.Holds.dead {e : Ends} (h : e.Holds n x) (j) (hj : j < n) (dead : e.isLive j = false) :
    x j = 0 := by
  simp only [isLive, Bool.or_eq_false_iff, decide_eq_false_iff_not, Int64.lt_iff_toInt_lt,
    Int64.toInt_zero, Int.not_lt] at dead
  have := ofInt_nonpos K dead.1; have := ofInt_nonneg K dead.2; have := h.inside j hj
  clear dead; grind

/-- Bounds and biases stay below this, as in `hullproof-check`. -/
@[always_inline, inline] def isOnGrid (x : Int64) : Bool := isWithin x 2305843009213693951
def tooLarge := "a number is too large for the grid"
/-- The value as a word. -/
@[inline] def Wide.toWord? (w : Wide) : Option { x : Int64 // x.toInt = w.value } :=
  let x := w.clamped
  if h : isOnGrid x then some ⟨x, by
    simp only [isOnGrid, isWithin_iff, Int64.reduceToInt] at h
    have : x.toInt = _ := w.toInt_clamped; omega⟩ else none

end Hullproof
