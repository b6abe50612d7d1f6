import Hullproof.Regions.Steps
/-! The tokens `c`, `e` and `n`, which bound a weighted sum of the inequalities of one case. -/
namespace Hullproof.Problem
variable {K : Type} [OrderedField K] {g : Graph} {p : Option Precision} (P : Problem g p)
  {S : Run g p → Prop}

/-- The form is at most 0 wherever its case is met, and below 0 if it is `strict`. -/
structure CaseForm where
  (case : Nat) (members : Array Nat) (weights : Array Int) (strict : Bool) (choices : Choices)
  inside : ∀ k < members.size, members.nth k < P.width
  holds : ∀ w, P.Met case w →
    let value := ∑ k < members.size, ⟪weights.nth k⟫ * P.node.value g w.z (members.nth k)
    value ≤ 0 ∧ (strict → value < 0)
noncomputable def CaseForm.value {P : Problem g p} (form : P.CaseForm) (w : Run g p) : w.K :=
  ∑ k < form.members.size, ⟪form.weights.nth k⟫ * P.node.value g w.z (form.members.nth k)

def readCase (listed : Array (Nat × Nat)) (text : ByteArray) : Check P.CaseForm := do
  let first :: parts := (splitOn text ';').toList | throw "a token is malformed"
  let case ← parseIndex P.members.size first
  let (weights, parts) : Array Int × _ ←
    if peek (parts.headD .empty) 0 == '*' then
      (·, parts.tail) <$> (splitOn (afterFirst (parts.headD .empty)) ',').mapM (wholly readInt)
    else pure (#[1073741824], parts)
  let members := (P.members.nth case).toArray
  require (weights.size = members.size) "the weights do not fit the case"
  let choices ← readChoices P.places g.size listed parts
  let ⟨signs⟩ ← need (∀ k < members.size, members.nth k < P.width ∧ 0 ≤ weights.nth k)
    "a weight is negative"
  return ⟨case, members, weights, ∃ k < members.size, 0 < weights.nth k ∧ members.nth k ∈ P.strict,
    choices, fun k hk => (signs k hk).1, fun w met => by
    have met (k) (hk : k < members.size) := met _ (List.mem_toArray.1 (nth_mem hk))
    have terms (k) (hk : k < members.size) :
        ⟪weights.nth k⟫ * P.node.value g w.z (members.nth k) ≤ 0 := by
      simpa [Lean.Grind.Semiring.mul_zero] using mul_le_mul (ofInt_nonneg w.K (signs k hk).2)
        (met k hk).1
    refine ⟨sum_const_zero (K := w.K) ▸ sum_le terms, fun strict => ?_⟩
    obtain ⟨k, hk, pos, strict⟩ := of_decide_eq_true strict
    exact sum_const_zero (K := w.K) ▸ sum_lt terms hk (by
      simpa [Lean.Grind.Semiring.mul_zero, ofInt]
        using mul_lt_mul (cast_int_pos w.K pos) ((met k hk).2 strict))⟩

namespace CaseForm
variable {P} (form : P.CaseForm)
def inFractions (b : Branch S) (within : ∀ w, S w → P.Region w) :
    Check { bound : Bound // ∀ w, S w → bound.Holds (g.width 0) (w.z 0) (form.value w) } := do
  let ⟨(gain, shares), first⟩ := P.node.through g P.width
    (.ofEntries P.width form.members.size form.members.nth form.weights.nth 1) ⟨#[], 1⟩
  let ⟨bound, h⟩ ← b.pullBack P.exact P.shape within form.choices (g.size - 1) shares
  return ⟨bound.add gain, fun w hw => (h w hw).add <| by
    have := first w.K w.z (P.node.value g w.z) fun i _ => .refl (by simp [Vec.val, Vec.nth, nth_eq])
    rwa [Vec.dot_ofEntries form.inside, ofRat_one, Lean.Grind.Semiring.one_mul] at this⟩

/-- On the grid, the weights count in units of 2⁻³⁰. -/
def onGrid (grid : Grid g) (b : Branch S) :
    Check { found : AtInput g // ∀ w, S w →
      found.value w grid.bits ≤ ⟦power grid.bits⟧ * (⟦power (-30)⟧ * form.value w) } := do
  let ⟨bits, stage⟩ ← P.onGrid.get
  let ⟨⟨same, short⟩⟩ ← need (bits = grid.bits ∧ allBelow
    (fun k => (form.weights.nth k).natAbs ≤ 1073741824) form.members.size) tooLarge
  require (form.weights.sum ≤ 1073741824) "the weights do not fit the case"
  let c : Share := ⟨g.size, -30, form.members, .table form.members.size fun k =>
    .ofInt (form.weights.nth k), (Words.table_spec ..).1⟩
  let ⟨pass, h⟩ ← stage.through b c form.inside #[] {} []
  let ⟨found, le⟩ ← b.handBack grid form.choices (g.size - 1) pass
  return ⟨found, fun w hw => Std.le_trans (le w hw) <| by
    refine same ▸ Std.le_trans (h w hw (⟦power bits⟧ * P.node.value g w.z ·)
      fun i _ => .refl (by simp [Words.at])) (Std.le_of_eq ?_)
    simp only [Pass.value, Wide.value_long, ofInt_zero, total_nil,
      Lean.Grind.AddCommMonoid.zero_add, value, Share.dot, mul_sum]
    refine sum_ext fun k (hk : k < form.members.size) => ?_
    have := of_decide_eq_true (allBelow_iff.1 short k hk)
    simp only [c, Words.at_table, hk, if_true]
    rw [Int64.toInt_ofInt_of_le (by omega) (by omega)]; clear h le this short same; grind⟩

/-- Tests that a lower bound of the form closes its case. -/
def closes (sign : Int) (h : ∀ w, S w → ∃ scale : w.K, 0 < scale ∧ ⟪sign⟫ ≤ scale * form.value w) :
    Test (∀ w, S w → ¬ P.Met form.case w) := do
  let ⟨closes⟩ ← need (0 < sign ∨ 0 ≤ sign ∧ form.strict)
    s!"case {form.case} is not closed: its bound is {if sign = 0 then "0" else "negative"}"
  proved fun w hw met => by
    obtain ⟨scale, pos, le⟩ := h w hw
    have ⟨(neg : form.value w ≤ 0), (strict : _ → form.value w < 0)⟩ := form.holds w met
    have := mul_le_mul (Std.le_of_lt pos) neg
    rcases closes with above | ⟨above, is⟩
    · have : (0 : w.K) < ⟪sign⟫ := cast_int_pos w.K above; clear h met strict; grind
    · have := ofInt_nonneg w.K above; have := mul_lt_mul pos (strict is); clear h met strict; grind
end CaseForm

/-- The branch with the input's bounds held within the region's box, as `e` takes it. -/
def withinBox (b : Branch S) (within : ∀ w, S w → P.Region w) : Check (Branch S) := do
  let ⟨r, holds⟩ ← b.range 0
  b.narrow { P.grid with grid := none } 0 (table (g.width 0) fun j =>
    (clamp (r.lower.nth j) (P.lower.nth j) (P.upper.nth j),
      clamp (r.upper.nth j) (P.lower.nth j) (P.upper.nth j)))
    fun w hw j hj => by
      have own := (holds w hw).inside j hj; have box := P.inBox w (within w hw) j hj
      rw [nth_table _ hj]; exact ⟨clamp_le _ own.1 box.1, le_clamp _ own.2 box.2⟩

/-- `c`, or `e` if it is `exact`. -/
def closeCase (b : Branch S) (within : ∀ w, S w → P.Region w) (exact : Bool) (form : P.CaseForm) :
    Test (∀ w, S w → ¬ P.Met form.case w) := do
  if let (some grid, false) := (P.grid.grid, exact) then
    let ⟨found, le⟩ ← form.onGrid grid b
    let ⟨least, h⟩ ← found.least grid.bits b P.shape within form.choices
    return ← form.closes least.value fun w hw =>
      ⟨_, mul_pos (power_pos w.K grid.bits) (power_pos w.K (-30)), by
      rw [Lean.Grind.Semiring.mul_assoc]; exact Std.le_trans (h w hw) (le w hw)⟩
  let ⟨bound, h⟩ ←
    form.inFractions (← if P.grid.grid.isSome then P.withinBox b within else pure b) within
  form.closes bound.least.num fun w hw =>
    have pos := cast_int_pos w.K (Int.natCast_pos.2 bound.least.den_pos)
    ⟨_, pos, by rw [ofInt, num_eq, ofRat_mul]; exact mul_le_mul (Std.le_of_lt pos) (h w hw).le⟩

/-- A bound on a form that is at most 0 wherever its case is met. -/
structure CaseBound (S : Run g p → Prop) where
  (case : Nat) (bound : Bound)
  holds : ∀ w, S w → P.Met case w → ∃ value, bound.Holds (g.width 0) (w.z 0) value ∧ value ≤ 0
def caseBound (b : Branch S) (within : ∀ w, S w → P.Region w) (form : P.CaseForm) :
    Check (P.CaseBound S) := do
  if let some grid := P.grid.grid then
    let ⟨found, le⟩ ← form.onGrid grid b
    let ⟨bound, h⟩ ← found.bound grid.bits b P.shape within form.choices
    return ⟨form.case, bound, fun w hw met => ⟨_, h w hw _ (le w hw), by
      simpa [Lean.Grind.Semiring.mul_zero] using mul_le_mul (power_nonneg w.K (-30))
        (show form.value w ≤ 0 from (form.holds w met).1)⟩⟩
  let ⟨bound, h⟩ ← form.inFractions b within
  return ⟨form.case, bound, fun w hw met => ⟨_, h w hw, (form.holds w met).1⟩⟩

/-- No term of the remainder exceeds its least by more than all of them do. -/
theorem _root_.Hullproof.Bound.Holds.term {bound : Bound} {n j} {x : Nat → K} {value : K}
    (h : bound.Holds n x value) (neg : value ≤ 0) (hj : j < n) :
    bound.remainder.val j * (x j - bound.box.middle.val j) +
      bound.remainder.abs.val j * bound.box.radius.val j ≤ -⟦bound.least⟧ := by
  refine Std.le_trans (le_sum (f := fun j =>
    bound.remainder.val j * (x j - bound.box.middle.val j) +
      bound.remainder.abs.val j * bound.box.radius.val j) (fun j hj => ?_) hj) ?_
  · have := ((h.1.near j hj).mul (bound.remainder.near_abs j)).2; grind
  · have all := h.2; have := dot_sub (n := n) (f := bound.remainder.val) (x := x)
      (y := bound.box.middle.val)
    simp only [Range.least, ofRat_sub, Vec.ofRat_dot, sum_add, dot] at *; grind

/-- `n`: the inputs that can still meet the one open case. -/
def shrink (b : Branch S) (found : P.CaseBound S) :
    Check (Branch fun w => S w ∧ P.Met found.case w) := do
  let (bound, step) := (found.bound, P.grid.step)
  let weights := found.bound.remainder; let box := found.bound.box
  let room := if step = 0 then max (-bound.least) 0
    else up step (max (-bound.least) 0 / weights.scale) * weights.scale
  let ⟨ends, h⟩ ← collect (g.width 0) (P := fun j (ends : Rat × Rat) => ∀ w,
      S w ∧ P.Met found.case w → ⟦ends.1⟧ ≤ w.z 0 j ∧ w.z 0 j ≤ ⟦ends.2⟧) fun j hj => do
    let l := box.lower.nth j; let u := box.upper.nth j
    have inside (w) (hw : S w ∧ P.Met found.case w) :=
      let ⟨_, h, _⟩ := found.holds w hw.1 hw.2; h.1.inside j hj
    if zero : weights.nth j = 0 then return ⟨(l, u), inside⟩ else
    let width := down step (room / (weights.nth j).abs) + step
    let ⟨wide⟩ ←
      need (-found.bound.least ≤ (weights.nth j).abs * width) "an input is narrowed too far"
    have near (w) (hw : S w ∧ P.Met found.case w) :
        (0 < weights.nth j → w.z 0 j ≤ ⟦l + width⟧) ∧
            (weights.nth j < 0 → ⟦u - width⟧ ≤ w.z 0 j) := by
      obtain ⟨_, h, neg⟩ := found.holds w hw.1 hw.2
      have term := Std.le_trans (h.term neg hj) (ofRat_neg (K := w.K) _ ▸ cast_le w.K wide)
      rw [Vec.val_abs, ofRat_mul, Vec.val] at term
      simp only [ofRat_add, ofRat_sub, l, u, box, h.1.ends j hj]
      clear_value width; clear inside h wide
      refine ⟨fun pos => le_of_mul_le (cast_pos w.K pos) ?_,
        fun neg => le_of_mul_le (cast_pos w.K (Rat.neg_lt_neg neg)) ?_⟩
      · rw [Rat.abs_of_nonneg (Rat.le_of_lt pos)] at term; simp only [weights] at *; grind
      · rw [Rat.abs_of_nonpos (Rat.le_of_lt neg)] at term
        simp only [weights, ofRat_neg] at *; grind
    if pos : 0 < weights.nth j then return ⟨(l, clamp (l + width) l u),
      fun w hw => ⟨(inside w hw).1, le_clamp _ ((near w hw).1 pos) (inside w hw).2⟩⟩
    else return ⟨(clamp (u - width) l u, u), fun w hw =>
      ⟨clamp_le _ ((near w hw).2 (Rat.lt_of_le_of_ne (Rat.not_lt.1 pos) zero)) (inside w hw).1,
        (inside w hw).2⟩⟩
  (b.restrict fun _ => And.left).narrow P.grid 0 ends fun w hw j hj => h.2 j hj w hw

end Hullproof.Problem
