import Hullproof.Regions.Tokens
/-! What each token does to a branch. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {p : Option Precision}

/-- A region, and the cases that are to be ruled out in it. Their inequalities are the values of
`node`. -/
structure Problem (g : Graph) (p : Option Precision) where
  Region : Run g p → Prop
  (lower upper : Array Rat) (shape : Option (Shape Region))
  inBox : ∀ w, Region w → InBox (g.width 0) lower upper (w.z 0)
  (width : Nat) (node : Affine) (members : Array (List Nat)) (strict : List Nat)
  (grid exact : Stages g) (onGrid inFractions : Thunk (Check (Stage g width node)))
  /-- Of the certificate. -/
  version : Nat

namespace Problem
variable (P : Problem g p) {S : Run g p → Prop}
def Met (k : Nat) (w : Run g p) : Prop :=
  ∀ i ∈ P.members.nth k, P.node.value g w.z i ≤ 0 ∧ (i ∈ P.strict → P.node.value g w.z i < 0)

/-- A lower bound on one value, or with `sign` −1 on its negative. In fractions the form has the
given weight. -/
def endOf (b : Branch S) (within : ∀ w, S w → P.Region w) (choices : Choices) (v : Nat)
    (i : { i // i < g.width v }) (sign : Int) (weight : Rat) :
    Check { least : Rat // ∀ w, S w → ⟦least⟧ ≤ ⟦sign⟧ * w.z v i } := do
  let scale := if P.grid.step = 0 then weight else 1
  let ⟨pos⟩ ← need (0 < scale) "a weight is 0"
  let ⟨bound, h⟩ ← b.pullBack P.grid P.shape within choices v
    [(v, ⟨table (g.width v) fun j => if j = i then sign else 0, scale⟩)]
  return ⟨bound.least / scale, fun w hw => le_of_mul_le (cast_pos w.K pos) <| by
    have := (h w hw).le
    rw [Shares.value_cons, Shares.value_nil, Lean.Grind.Semiring.add_zero, dot,
      sum_only i.2 fun j hj ne => by
        simp [Vec.val, Vec.nth, hj, ne, Lean.Grind.Semiring.zero_mul]] at this
    rw [← ofRat_mul, Rat.mul_comm, Rat.div_mul_cancel (Rat.ne_of_gt pos)]
    simpa [Vec.val, Vec.nth, i.2, Lean.Grind.Semiring.mul_assoc] using this⟩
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

/-- `t`, `u`, `w` and `x` on the ends of one node that are `chosen`, given their value's bounds. End
2i is the lower one of value i, and 2i + 1 its upper one. -/
def tighten (b : Branch S) (within : ∀ w, S w → P.Region w) (chosen : Nat → Rat → Rat → Bool)
    (v : Nat) : Check (Branch S) := do
  let ⟨r, holds⟩ ← b.range v
  let ⟨ends, h⟩ ← collect (g.width v) (P := fun i (ends : Rat × Rat) => ∀ w, S w →
      ⟦ends.1⟧ ≤ w.z v i ∧ w.z v i ≤ ⟦ends.2⟧) fun i hi => do
    let l := r.lower.nth i; let u := r.upper.nth i
    let ⟨least, above⟩ ← if chosen (2 * i) l u then P.lowerEnd b within {} v ⟨i, hi⟩ 1
                         else pure ⟨l, fun w hw => ((holds w hw).inside i hi).1⟩
    let ⟨most, below⟩ ← if chosen (2 * i + 1) l u then P.upperEnd b within {} v ⟨i, hi⟩ 1
                        else pure ⟨u, fun w hw => ((holds w hw).inside i hi).2⟩
    return ⟨(clamp least l u, clamp most (clamp least l u) u), fun w hw =>
      have inside := (holds w hw).inside i hi; ⟨clamp_le _ (above w hw) inside.1,
        le_clamp _ (below w hw) inside.2⟩⟩
  b.narrow P.grid v ends fun w hw i hi => h.2 i hi w hw

/-- The form of a token `c`, `e` or `n` is at most 0 wherever its case is met, and below 0 if it is
`strict`. -/
structure CaseBound (S : Run g p → Prop) where
  (case : Nat) (bound : Bound) (strict : Bool)
  holds : ∀ w, S w → P.Met case w → ∃ value, bound.Holds (g.width 0) (w.z 0) value ∧ value ≤ 0 ∧
    (strict → value < 0)

def caseBound (b : Branch S) (within : ∀ w, S w → P.Region w) (exact : Bool)
    (listed : List (Nat × Nat)) (text : ByteArray) : Check (P.CaseBound S) := do
  let first :: parts := (splitOn text ';').toList | throw "a token is malformed"
  let k ← parseIndex P.members.size first
  let (weights, parts) ←
    if peek (parts.headD .empty) 0 == '*' then
      (·.toList, parts.tail) <$>
        (splitOn (afterFirst (parts.headD .empty)) ',').mapM (wholly readInt)
    else pure ([2 ^ 30], parts)
  let (stages, stage) := if exact then (P.exact, P.inFractions) else (P.grid, P.onGrid)
  require (weights.length = (P.members.nth k).length && (stages.step = 0 || weights.sum ≤ 2 ^ 30))
    "the weights do not fit the case"
  require (b.ranges.size = g.size) "the output has no bounds"
  let choices ← readChoices g P.shape.isSome g.size listed parts
  let c : Vec := ⟨Terms.dense ((P.members.nth k).zip weights) P.width,
    if stages.step = 0 then 1 else 1 / 2 ^ 30⟩
  let ⟨signs⟩ ← need (∀ i < P.width, c.integers.nth i = 0 ∨
    0 < c.nth i ∧ i ∈ P.members.nth k) "a weight is negative"
  let ⟨(gain, shares), first⟩ ← (← stage.get).through b c ⟨#[], 1⟩
  let ⟨bound, h⟩ ← b.pullBack stages P.shape within choices (g.size - 1) shares
  return ⟨k, bound.add gain, ∃ i ∈ P.members.nth k, i < P.width ∧ 0 < c.nth i ∧ i ∈ P.strict,
      fun w hw met => by
    have terms (i) (hi : i < P.width) : c.val i * P.node.value g w.z i ≤ 0 := by
      rcases signs i hi with zero | ⟨pos, member⟩
      · simp [Vec.val, Vec.nth, zero, Lean.Grind.Semiring.zero_mul]
      · simpa [Lean.Grind.Semiring.mul_zero] using mul_le_mul (Std.le_of_lt (cast_pos w.K pos))
          (met i member).1
    refine ⟨_, (h w hw).add (first w hw (P.node.value g w.z) fun i _ => ?_),
      sum_const_zero (K := w.K) ▸ sum_le terms, fun strict => ?_⟩
    · simp [Near, Vec.val, Vec.nth, nth_eq, Lean.Grind.AddCommGroup.sub_self]
    · obtain ⟨i, member, hi, pos, strict⟩ := of_decide_eq_true strict
      exact sum_const_zero (K := w.K) ▸ sum_lt terms hi (by
        simpa [Lean.Grind.Semiring.mul_zero]
          using mul_lt_mul (cast_pos w.K pos) ((met i member).2 strict))⟩

/-- The branch with the input's bounds held within the region's box, as `e` takes it. -/
def withinBox (b : Branch S) (within : ∀ w, S w → P.Region w) : Check (Branch S) := do
  let ⟨r, holds⟩ ← b.range 0
  b.narrow P.grid 0 (table (g.width 0) fun j =>
    (clamp (r.lower.nth j) (P.lower.nth j) (P.upper.nth j),
      clamp (r.upper.nth j) (P.lower.nth j) (P.upper.nth j)))
    fun w hw j hj => by
      have own := (holds w hw).inside j hj; have box := P.inBox w (within w hw) j hj
      rw [nth_table _ hj]; exact ⟨clamp_le _ own.1 box.1, le_clamp _ own.2 box.2⟩

/-- No term of the remainder exceeds its least by more than all of them do. -/
theorem _root_.Hullproof.Bound.Holds.term {bound : Bound} {n j} {x : Nat → K} {value : K}
    (h : bound.Holds n x value) (neg : value ≤ 0) (hj : j < n) :
    bound.remainder.val j * (x j - bound.box.middle.val j) + bound.remainder.abs.val j *
        bound.box.radius.val j ≤ -⟦bound.least⟧ := by
  refine Std.le_trans (le_sum (f :=
    fun j => bound.remainder.val j * (x j - bound.box.middle.val j) + bound.remainder.abs.val j *
      bound.box.radius.val j)
    (fun j hj => ?_) hj) ?_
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
      obtain ⟨_, h, neg, _⟩ := found.holds w hw.1 hw.2
      have term := Std.le_trans (h.term neg hj) (ofRat_neg (K := w.K) _ ▸ cast_le w.K wide)
      rw [Vec.val_abs, ofRat_mul, Vec.val] at term
      simp only [ofRat_add, ofRat_sub, l, u, box, h.1.ends j hj]; clear_value width; clear inside h
        wide
      refine ⟨fun pos => le_of_mul_le (cast_pos w.K pos) ?_,
        fun neg => le_of_mul_le (cast_pos w.K (Rat.neg_lt_neg neg)) ?_⟩
      · rw [Rat.abs_of_nonneg (Rat.le_of_lt pos)] at term; simp only [weights] at *; grind
      · rw [Rat.abs_of_nonpos (Rat.le_of_lt neg)] at term; simp only [weights,
          ofRat_neg] at *; grind
    if pos : 0 < weights.nth j then return ⟨(l, clamp (l + width) l u),
      fun w hw => ⟨(inside w hw).1, le_clamp _ ((near w hw).1 pos) (inside w hw).2⟩⟩
    else return ⟨(clamp (u - width) l u, u), fun w hw =>
      ⟨clamp_le _ ((near w hw).2 (Rat.lt_of_le_of_ne (Rat.not_lt.1 pos) zero)) (inside w hw).1,
        (inside w hw).2⟩⟩
  (b.restrict fun _ => And.left).narrow P.grid 0 ends fun w hw j hj => h.2 j hj w hw

end Problem
end Hullproof
