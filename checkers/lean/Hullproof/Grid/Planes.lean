import Hullproof.Enclosed.Shared
import Hullproof.Grid.Rule
/-! An enclosed node on the grid. Its planes are found in fractions, once for each branch, and the
passes read them as words. -/
namespace Hullproof
set_option compiler.extract_closed false
variable {g : Graph} {p : Option Precision} {S : Run g p → Prop} {v : Nat}

def Plane.inWords (P : Plane) (bits : Nat) (unit : Rat) (exponent : Int) :
    Check { R : Row // ∀ (K : Type) [OrderedField K], unit = power exponent →
      ∀ isNegated (y : K) x, P.Holds isNegated y x →
      R.Holds exponent isNegated (⟦power bits⟧ * y) (⟦power bits⟧ * x ·) } := do
  let ⟨gain, below⟩ ← lowerWord bits P.gain
  let slopes := P.slopes.map fun t => (t.1, steps unit t.2)
  let ⟨⟨exact, short⟩⟩ ← need (P.slopes = slopes.map (fun t => (t.1, unit * t.2)) ∧
    ∀ t ∈ slopes, t.2.natAbs ≤ 2 ^ 31) tooLarge
  return ⟨⟨gain, slopes, short⟩, fun K _ same isNegated y x h => by
    have := below K _ (Std.le_refl _); have h := mul_le_mul (power_nonneg K bits) h
    rw [exact, total_map, same] at h
    simp only [Row.Holds, ofRat_mul, Lean.Grind.Semiring.mul_assoc, ← mul_total] at h ⊢
    rw [total_ext (g := fun t => ⟦power bits⟧ * (⟦t.2⟧ * x t.1)) fun t _ => by
      rw [ofInt]; clear h this below exact short same; grind, ← mul_total]
    clear below exact short same
    cases isNegated <;> simp only [Bool.false_eq_true, if_true, if_false] at h ⊢ <;> grind⟩

/-- A plane that does not fit words gives way to the value's own bound. -/
def Planes.row (P : Planes S v) (bits : Nat) (exponent : Int) (ends : Ends)
    (holds : ∀ w, S w → ends.Holds (g.width v) (w.steps bits v)) (isUnit : Bool)
    (unit : isUnit → P.unit = power exponent) (i : Nat) (isNegated : Bool)
    (given : Nat → Option Rat) :
    { R : Row // i < g.width v → ∀ w, S w →
      R.Holds exponent isNegated (w.steps bits v i) (w.steps bits P.source) } :=
  match isUnit, unit, (P.plane i isNegated given).inWords bits P.unit exponent with
  | true, unit, .ok ⟨R, found⟩ =>
    ⟨R, fun hi w hw => found w.K (unit rfl) _ _ _ (P.below w hw i hi ..)⟩
  | _, _, _ =>
    ⟨⟨if isNegated then minusReachOf 0 (ends.upper.at i) else ends.lower.at i, [], nofun⟩,
        fun hi w hw => by
      have inside := (holds w hw).inside i hi
      have := ofInt_le w.K
        (show (minusReachOf 0 (ends.upper.at i)).toInt ≤ -(ends.upper.at i).toInt by
          rw [toInt_minusReachOf]; omega)
      rw [ofInt_neg] at this; clear holds; cases isNegated <;> simp [Row.Holds] <;> grind⟩

/-- Each row is worked out when it is first needed: that with no slope given, and those with a slope
for the value's only pair of places. -/
def Planes.rows (P : Planes S v) (bits : Nat) (ends : Ends)
    (holds : ∀ w, S w → ends.Holds (g.width v) (w.steps bits v)) :
    { rows : Rows // ∀ w, S w → rows.Hold w bits v } :=
  let n := g.width v; let exponent := exponentOf P.unit
  let isUnit := decide (P.unit = power exponent)
  let find i isNegated given :=
    (P.row bits exponent ends holds isUnit of_decide_eq_true i isNegated given).1
  let plain := table (2 * n) fun k => Thunk.mk fun _ => find (k / 2) (k % 2 = 1) fun _ => none
  let sloped := table (2 * n) fun k => Thunk.mk fun _ =>
    table 66 fun digit => Thunk.mk fun _ => find (k / 2) (k % 2 = 1) fun _ => sixtyFourths.nth digit
  ⟨⟨P.source, P.first n, exponent, fun i isNegated digits =>
    let k := 2 * i + isNegated.toNat
    let digit := if digits.size = 0 then 0 else digits.nth (P.first i)
    if h : k < 2 * n ∧ digit < 66 ∧ (digits.size = 0 ∨ P.first (i + 1) - P.first i ≤ 2) then
      if digit = 0 then (plain[k]'(by simp [plain, h.1])).get
      else ((sloped[k]'(by simp [sloped, h.1])).get[digit]'(by
        simp [sloped, table, Thunk.get, h.2.1])).get
    else find i isNegated (sixtyFourths.nth <| digits.nth ·)⟩, fun w hw i hi isNegated digits => by
    have value : (2 * i + isNegated.toNat) / 2 = i := by cases isNegated <;> simp <;> omega
    have sign : decide ((2 * i + isNegated.toNat) % 2 = 1) = isNegated := by
      cases isNegated <;> simp
    have all given : (find i isNegated given).Holds exponent isNegated _ _ := (P.row ..).2 hi w hw
    dsimp only; generalize (if digits.size = 0 then 0 else digits.nth (P.first i)) = digit
    split
    · split <;> simp only [plain, sloped, table, Array.getElem_ofFn, Thunk.get, value, sign] <;>
        exact all _
    · exact all _⟩

@[inline] def Row.addTo (R : Row) (size : Int64) (s : Share) : Share :=
  R.slopes.foldl (fun s t => s.push t.1 (size * .ofInt t.2)) s
theorem Row.addTo_spec (R : Row) {size : Int64} (small : size.toInt.natAbs ≤ 2 ^ 31) (s : Share) :
    (R.addTo size s).node = s.node ∧ (R.addTo size s).exponent = s.exponent ∧
      ∀ (K : Type) [OrderedField K] (x : Nat → K),
      (R.addTo size s).dot x = s.dot x + ⟪size.toInt⟫ * total R.slopes fun t => ⟪t.2⟫ * x t.1 := by
  obtain ⟨_, slopes, short⟩ := R; simp only [addTo]
  induction slopes generalizing s with
  | nil => simp [Lean.Grind.Semiring.mul_zero, Lean.Grind.Semiring.add_zero]
  | cons t rest ih =>
    have ⟨own, others⟩ := List.forall_mem_cons.1 short
    have := mul_between (a := size.toInt) (b := t.2) (2 ^ 31) (2 ^ 31) (by omega) (by omega)
    have exact : (size * .ofInt t.2).toInt = size.toInt * t.2 := by no_wrap
    refine (ih (s.push t.1 _) others).imp id (.imp id fun h K _ x => ?_)
    rw [List.foldl_cons, h, Share.dot_push, exact, ofInt_mul, total_cons]
    clear h ih exact short this; grind

/-- Replaces the first `count` coefficients by their rows. -/
def Rows.apply (rows : @& Rows) (digits : @& Array Nat) (c : @& Share) (count : Nat) : Gathered :=
  count.fold (init := ⟨{}, .empty rows.source (c.exponent + rows.exponent) c.size⟩)
      fun k _ ⟨sum, s⟩ =>
    let own := c.words.at k; let size := if own < 0 then -own else own
    let R := rows.row (c.units.nth k) (own < 0) digits
    ⟨sum.addProduct size R.gain, R.addTo size s⟩
theorem Rows.apply_le {rows : Rows} {w : Run g p} {bits} (hold : rows.Hold w bits v)
    (digits) {c : Share} (inside : c.Inside (g.width v)) (small : c.norm ≤ 2147483648) (count)
    (le : count ≤ c.size) :
    let found := rows.apply digits c count
    found.form.node = rows.source ∧ found.form.exponent = c.exponent + rows.exponent ∧
    ⟪found.total.value⟫ + ⟦power rows.exponent⟧ * found.form.dot (w.steps bits rows.source) ≤
      ∑ k < count, ⟪(c.words.at k).toInt⟫ * w.steps bits v (c.units.nth k) := by
  induction count with
  | zero => exact ⟨rfl, rfl, by simp [apply]; grind⟩
  | succ k ih =>
    have before := ih (by omega); have short := c.le_norm le; clear ih
    have row := hold _ (inside k le) (c.words.at k < 0) digits
    simp only [apply, Nat.fold_succ, sum_succ] at before ⊢
    generalize Nat.fold k _ _ = found at before ⊢; generalize rows.row _ _ _ = R at row ⊢
    generalize c.words.at k = own at *
    have negated : (-own).toInt = -own.toInt := by no_wrap
    have size : (if own < 0 then -own else own).toInt = own.toInt.natAbs := by
      simp only [Int64.lt_iff_toInt_lt, Int64.toInt_zero]; split <;> omega
    have signed : ⟪own.toInt.natAbs⟫ * (if decide (own < 0) then -w.steps bits v (c.units.nth k)
        else w.steps bits v (c.units.nth k)) = ⟪own.toInt⟫ * w.steps bits v (c.units.nth k) := by
      simp only [decide_eq_true_eq, Int64.lt_iff_toInt_lt, Int64.toInt_zero]; split
      · rw [Int.ofNat_natAbs_of_nonpos (by omega), ofInt_neg]
        clear before row hold inside size negated; grind
      · rw [Int.natAbs_of_nonneg (by omega)]
    have ⟨node, exponent, dot⟩ :=
      R.addTo_spec (size := if own < 0 then -own else own) (by omega) found.form
    refine ⟨node.trans before.1, exponent.trans before.2.1, ?_⟩
    have row := mul_le_mul (ofInt_nonneg w.K (Int.natCast_nonneg own.toInt.natAbs)) row
    have before := before.2.2
    rw [signed] at row; rw [dot, Wide.value_addProduct, size, ofInt_add, ofInt_mul]
    clear dot node exponent signed size negated short hold inside small; grind

def RegionRule.hand (rule : RegionRule g v) (bits : Nat) (b : Branch S) (choices : @& Choices)
    (c : @& Share) (inside : c.Inside (g.width v)) (total : Wide) (others : List Share) :
    Check (Handed S bits v c total others) := do
  let ⟨held, holds⟩ ← b.heldAt bits v
  let ⟨rows, hold⟩ : { rows : Rows // ∀ w, S w → rows.Hold w bits v } ← (match kept : held.rows with
    | some found => match same : found.get with
      | .ok rows => pure ⟨rows, fun w hw => (holds w hw).rows _ kept _ same⟩
      | .error reason => throw reason
    | none => throw s!"node {v} has no planes")
  let ⟨small⟩ ← need (c.norm ≤ 2147483648) tooLarge
  let found := rows.apply (choices.digits rows.places v) c c.size
  have lines (w) (hw : S w) :
      ⟦power c.exponent⟧ * ⟪found.total.value⟫ + found.form.value (w.steps bits) ≤
        ⟦power c.exponent⟧ * c.dot (w.steps bits v) := by
    have ⟨node, exponent, le⟩ :=
      Rows.apply_le (hold w hw) (choices.digits rows.places v) inside small _ (Nat.le_refl _)
    rw [Share.value, node, exponent, power_add, Lean.Grind.Semiring.mul_assoc,
      ← Lean.Grind.Semiring.left_distrib]
    exact mul_le_mul (power_nonneg ..) le
  if !choices.changes.any (·.1 = v) then
    return ⟨⟨total.addScaled found.total c.exponent, found.form :: others⟩, fun w hw => by
      have := lines w hw; have := total.addScaled_le w.K found.total c.exponent
      simp only [Pass.value, total_cons]; clear_value found; clear lines hold holds inside small
      grind⟩
  let P ← rule.planes b
  let ⟨(loss, moved), changed⟩ ← P.changes choices (power c.exponent)
  let ⟨share, same⟩ ← Share.ofVec P.source (g.width P.source) moved
  let gain := power c.exponent * found.total.value + power bits * loss
  return ⟨⟨total.addScaled { long := gain.floor } 0, found.form :: share :: others⟩, fun w hw => by
    have := lines w hw; have first := total.addScaled_le w.K { long := gain.floor } 0
    have := mul_le_mul (power_nonneg w.K bits) (changed w hw)
    have second : ⟪gain.floor⟫ ≤ _ := cast_le w.K (Rat.floor_le gain)
    rw [power_zero, ofRat_one, Wide.value_long] at first
    rw [show (⟦gain⟧ : w.K) = ⟦power c.exponent⟧ * ⟪found.total.value⟫ + ⟦power bits⟧ * ⟦loss⟧ by
      simp only [gain, ofRat_add, ofRat_mul, ofInt]] at second
    simp only [Pass.value, total_cons, same, w.dot_steps]
    clear_value gain found; clear lines hold holds inside small same changed; grind⟩

def RegionRule.onGrid (rule : RegionRule g v) (bits : Nat) : GridRule g bits v :=
  ⟨rule.boundsOnGrid bits, rule.hand bits⟩

end Hullproof
