import Hullproof.Regions.Intervals
/-! The lower bound of a linear form, by handing its coefficients back to the input. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {p : Option Precision} {S : Run g p → Prop}
  {m : Nat} {node : Node}

/-- Slopes and changes, by node and value. They only steer the bound, so nothing is proved of
them. -/
structure Choices where
  slopes : List (Nat × Nat × Rat) := []
  /-- With whether the integer is added, or put in the coefficient's stead. -/
  changes : List (Nat × Nat × Bool × Int) := []

def Choices.unit (choices : Choices) (step : Rat) (n v : Nat) (shares : List Vec) : Rat :=
  if step = 0 then (Vec.of (shares.map (·.scale)).toArray).scale else
  let shares := shares.filter (!·.isZero n)
  let spare : Rat := mkRat (2 ^ bitLength (shares.length - 1)) (2 ^ 30)
  let ofShares := shares.map fun s => powerAbove (s.abs.sum n) * spare
  let ofChanges := (choices.changes.filter (·.1 = v)).map fun (_, _, _, amount) =>
    mkRat (2 ^ max (bitLength amount.natAbs) 1) (2 ^ 60)
  (ofShares ++ ofChanges).max?.getD 1

/-- What is passed on of `c`, where `slope` turns a value and the slope that is given for it into
the slope to use. -/
@[inline] def Choices.passed (choices : Choices) (step : Rat) (n v : Nat) (c : Vec)
    (slope : Nat → Option Rat → Rat) : Vec :=
  let given := choices.slopes.foldl (fun all (u, i, s) =>
    if u = v then all.set! i (some s) else all) (Array.replicate n none)
  let changes := choices.changes.filter (·.1 = v)
  if step = 0 then
    .of <| changes.foldl (fun d (_, i, adds, amount) => d.modify i fun own =>
      amount + if adds then own else 0)
      (table n fun i => c.nth i * slope i (given.nth i))
  else ⟨changes.foldl (fun d (_, i, adds, amount) => d.modify i fun own =>
    (mkRat amount (2 ^ 30) / c.scale).floor + if adds then own else 0)
    (table n fun i => if c.integers.nth i = 0 then 0
                        else let s := slope i (given.nth i); c.integers.nth i * s.num / s.den),
                        c.scale⟩

def slopeAt (step lower upper : Rat) (c : Int) (given : Option Rat) : Rat :=
  if upper ≤ 0 then 0 else if 0 ≤ lower then 1 else
  if let some slope := given.filter fun _ => 0 ≤ c then slope else
  let chord := down (if step = 0 then 0 else 1 / 2 ^ 30) (upper / (upper - lower))
  if c < 0 then chord else clamp (16 * chord - 15 / 2) 0 1

/-- The least of c · max(0, t) − d · t from `lower` to `upper`. -/
def leastRest (c d lower upper : Rat) : Rat :=
  let rest t := if 0 ≤ t then (c - d) * t else -(d * t)
  let ends := min (rest lower) (rest upper)
  if lower ≤ 0 ∧ 0 ≤ upper then min ends 0 else ends
theorem leastRest_le (c d : Rat) {l u : Rat} {t : K} (h : ⟦l⟧ ≤ t ∧ t ≤ ⟦u⟧) :
    ⟦leastRest c d l u⟧ ≤ ⟦c⟧ * relu t - ⟦d⟧ * t := by
  have below (a : Rat) (ha : a = l ∨ a = u ∨ a = 0 ∧ l ≤ 0 ∧ 0 ≤ u) :
      leastRest c d l u ≤ if 0 ≤ a then (c - d) * a else -(d * a) := by
    simp only [leastRest]; clear h
    rcases ha with rfl | rfl | ⟨rfl, h⟩
    · generalize (if 0 ≤ a then (c - d) * a else -(d * a)) = x,
        (if 0 ≤ u then (c - d) * u else -(d * u)) = y; grind
    · generalize (if 0 ≤ a then (c - d) * a else -(d * a)) = x,
        (if 0 ≤ l then (c - d) * l else -(d * l)) = y; grind
    · rw [if_pos h, if_pos (Rat.le_refl (a := 0)), Rat.mul_zero]; exact Std.min_le_right
  /- On one side of 0 the rest is s · t, between two points at which the bound holds. -/
  have linear {s a b m : K} (h : a ≤ t ∧ t ≤ b) (ha : m ≤ s * a) (hb : m ≤ s * b) : m ≤ s * t := by
    by_cases pos : 0 ≤ s
    · exact Std.le_trans ha (mul_le_mul pos h.1)
    · have := mul_le_mul (show 0 ≤ -s by grind) h.2; clear below; grind
  have right (a : Rat) (ha : a = l ∨ a = u ∨ a = 0 ∧ l ≤ 0 ∧ 0 ≤ u) (pos : 0 ≤ a) :
    (⟦leastRest c d l u⟧ : K) ≤ (⟦c⟧ - ⟦d⟧) * ⟦a⟧ := by simpa [pos] using cast_le K (below a ha)
  have left (a : Rat) (ha : a = l ∨ a = u ∨ a = 0 ∧ l ≤ 0 ∧ 0 ≤ u) (neg : a ≤ 0) :
      (⟦leastRest c d l u⟧ : K) ≤ -⟦d⟧ * ⟦a⟧ := by
    rw [← ofRat_neg, ← ofRat_mul]; refine cast_le K (Rat.le_trans (below a ha) ?_); split
    · rw [Rat.le_antisymm neg ‹_›]; simp
    · rw [Rat.neg_mul]; exact Rat.le_refl
  clear below
  rcases relu_cases t with ⟨sign, e⟩ | ⟨sign, e⟩ <;> rw [e]
  · have hu : 0 ≤ u := le_of_cast (K := K) (by rw [ofRat_zero]; exact Std.le_trans sign h.2)
    rw [show ⟦c⟧ * t - ⟦d⟧ * t = (⟦c⟧ - ⟦d⟧) * t by clear left right linear; grind]
    rcases Rat.le_total (a := 0) (b := l) with hl | hl
    · exact linear h (right l (by simp) hl) (right u (by simp) hu)
    · exact linear ⟨ofRat_zero (K := K) ▸ sign, h.2⟩ (right 0 (by simp [hl, hu]) Rat.le_refl)
        (right u (by simp) hu)
  · have hl : l ≤ 0 := le_of_cast (K := K) (by rw [ofRat_zero]; exact Std.le_trans h.1 sign)
    rw [show ⟦c⟧ * 0 - ⟦d⟧ * t = -⟦d⟧ * t by clear left right linear; grind]
    rcases Rat.le_total (a := u) (b := 0) with hu | hu
    · exact linear h (left l (by simp) hl) (left u (by simp) hu)
    · exact linear ⟨h.1, ofRat_zero (K := K) ▸ sign⟩ (left l (by simp) hl)
        (left 0 (by simp [hl, hu]) Rat.le_refl)

/-- What a node adds to the total, and passes on. -/
def Branch.throughRectifier (b : Branch S) (step : Rat) (choices : Choices) (v source : Nat)
    (c : Vec) :
    Check { found : Rat × Shares // ∀ w, S w →
              ⟦found.1⟧ + found.2.value g w.z ≤ dot (g.width v) c.val (w.z v) } := do
  let ⟨⟨same, value⟩⟩ ← isRectifier g p v source
  let ⟨r, holds⟩ ← b.range source
  let d := choices.passed step (g.width v) v c fun i => slopeAt step (r.lower.nth i) (r.upper.nth i)
    (c.integers.nth i)
  let oneScale := decide (c.scale = d.scale)
  let rest := ∑ i < g.width v,
    if (d.integers.nth i = 0 ∧ r.upper.nth i ≤ 0) ∨
      (oneScale ∧ c.integers.nth i = d.integers.nth i ∧ 0 ≤ r.lower.nth i) then 0
    else leastRest (c.nth i) (d.nth i) (r.lower.nth i) (r.upper.nth i)
  return ⟨(down step rest, [(source, d)]), fun w hw => by
    have : ⟦rest⟧ ≤ dot (g.width v) c.val (w.z v) - dot (g.width v) d.val (w.z source) := by
      simp only [rest, ofRat_sum, dot, ← sum_sub]; refine sum_le fun i hi => ?_
      have inside := (holds w hw).inside i (same ▸ hi)
      rw [value w i hi]; split
      · have := relu_cases (w.z source i)
        rcases ‹_ ∨ (_ ∧ _ = d.integers.nth i ∧ _)› with ⟨zero, neg⟩ | ⟨scale, e, pos⟩
        · have := cast_nonpos w.K neg
          rw [show d.val (K := w.K) i = 0 by
            simp [Vec.val, Vec.nth, zero], show relu (w.z source i) = 0 by
              clear holds value; grind, ofRat_zero]
          clear holds value; grind
        · have := cast_nonneg w.K pos
          rw [show c.val (K := w.K) i = d.val i by
            simp only [Vec.val, Vec.nth, e, of_decide_eq_true scale],
            show relu (w.z source i) = w.z source i by clear holds value; grind, ofRat_zero]
          clear holds value; grind
      · exact leastRest_le _ _ inside
    have := down_le w.K step rest
    simp only [Shares.value_cons, Shares.value_nil, same]; clear_value rest d; clear holds
      value; grind⟩

def Branch.shares (b : Branch S) (step : Rat) (c : Vec) : (maps : List (Map g m)) →
    Check { shares : Shares // ∀ w, S w → shares.value g w.z = dot m c.val (roundedSum maps w.z) }
  | [] => return ⟨[], fun _ _ => dot_zero.symm⟩
  | a :: rest => do
    let ⟨others, onOthers⟩ ← b.shares step c rest
    let ⟨r, holds⟩ ← b.range a.operand.source
    let n := g.width a.operand.source
    let rows : Matrix :=
      { a.backward.1 with rows := table n fun j =>
          if step ≠ 0 ∧ r.reach.integers.nth j = 0 then [] else a.backward.1.rows.nth j }
    return ⟨(a.operand.source, rows.mul n m c) :: others, fun w hw => by
      unfold roundedSum at *
      rw [Shares.value_cons, onOthers w hw, dot_total, dot_total, total_cons, ←
        a.forward.dot_transpose, ← a.backward.2]
      congr 1; refine sum_ext fun j hj => ?_
      by_cases dead : step ≠ 0 ∧ r.reach.integers.nth j = 0
      · have small := (holds w hw).small j hj
        rw [show r.reach.val (K := w.K) j = 0 by simp [Vec.val, Vec.nth, dead.2]] at small
        rw [show w.z a.operand.source j = 0 by
          unfold Near at small; clear holds
            onOthers; grind]; simp only [Lean.Grind.Semiring.mul_zero]
      · simp only [Vec.val, Vec.nth, Matrix.mul, rows, n, nth_table _ hj, if_neg dead]⟩

def Stage.through (stage : Stage g node) (b : Branch S) (c errors : Vec) :
    Check { found : Rat × Shares // ∀ w, S w → ∀ y : Nat → w.K,
    (∀ i < node.width, Near (y i) (g.exact node w.z i) (errors.val i)) →
        ⟦found.1⟧ + found.2.value g w.z ≤ dot node.width c.val y } := do
  let ⟨slack, moved⟩ ← stage.slack b
  let ⟨shares, value⟩ ← b.shares stage.step c stage.maps
  let sizes := c.abs
  let gain :=
    c.dot node.width stage.bias - sizes.dot node.width errors - sizes.sum node.width * slack
  return ⟨(down stage.step gain, shares), fun w hw y near => by
    have first := (Near.dot (fun j _ => c.near_abs j) near).2
    have second := (Near.dot (fun j _ => c.near_abs j) (moved w hw)).2
    have low := down_le w.K stage.step gain
    rw [show dot _ c.abs.val (fun _ => ⟦slack⟧) = _ from (sum_mul (K := w.K) _).symm,
      show dot _ c.val (fun i => _ + _) = dot node.width c.val stage.bias.val + dot node.width c.val
          (roundedSum stage.maps w.z) by
        simp only [dot, ← sum_add, Lean.Grind.Semiring.left_distrib]] at second
    simp only [value w hw]; generalize down stage.step gain = rounded at *
    simp only [gain, sizes, ofRat_sub, ofRat_mul, Vec.ofRat_dot,
      Vec.ofRat_sum] at low; clear near moved value; grind⟩

/-- The least of d · x on a region that is more than its box. -/
abbrev Shape (S : Run g p → Prop) :=
  (d : Vec) → Check { least : Rat // ∀ w, S w → ⟦least⟧ ≤ dot (g.width 0) d.val (w.z 0) }

/-- A lower bound, and the coefficients that were bounded on the input's `box`. -/
structure Bound where (least : Rat) (remainder : Vec) (box : Range)
/-- The value exceeds the bound by at least as much as the remainder exceeds its own least. -/
def Bound.Holds (bound : Bound) (n : Nat) (x : Nat → K) (value : K) : Prop :=
  bound.box.Holds n x ∧
    ⟦bound.least⟧ + (dot n bound.remainder.val x - ⟦bound.box.least n bound.remainder⟧) ≤ value
theorem Bound.Holds.le {bound : Bound} {n x} {value : K} (h : bound.Holds n x value) :
    ⟦bound.least⟧ ≤ value := by
  have := h.1.least bound.remainder; have := h.2; grind
def Bound.add (bound : Bound) (gain : Rat) : Bound := { bound with least := gain + bound.least }
theorem Bound.Holds.add {bound : Bound} {n x gain} {value more : K} (h : bound.Holds n x value)
    (le : ⟦gain⟧ + value ≤ more) :
    (bound.add gain).Holds n x more :=
      ⟨h.1, by have := h.2; simp only [Bound.add, ofRat_add]; grind⟩

variable {Region : Run g p → Prop}
def Branch.atInput (b : Branch S) (step : Rat) (shape : Option (Shape Region))
    (within : ∀ w, S w → Region w) (choices : Choices) (c : Vec) :
    Check { bound : Bound // ∀ w, S w → bound.Holds (g.width 0) (w.z 0)
              (dot (g.width 0) c.val (w.z 0)) } := do
  let ⟨box, holds⟩ ← b.range 0
  let n := g.width 0
  let onBox (c : Vec) :
      { bound : Bound // ∀ w, S w → bound.Holds n (w.z 0) (dot n c.val (w.z 0)) } :=
    ⟨⟨down step (box.least n c), c, box⟩, fun w hw => ⟨holds w hw, by
      have := down_le w.K step (box.least n c); clear holds; grind⟩⟩
  let some shape := shape | return onBox c
  let d := choices.passed step n 0 c fun _ given => given.getD 1
  let d : Vec :=
    if step = 0 then d else ⟨d.integers.map fun x => min (max x (1 - 2 ^ 31)) (2 ^ 31 - 1), d.scale⟩
  let ⟨least, onShape⟩ ← shape d
  let ⟨rest, difference⟩ : { rest : Vec // ∀ j < n, rest.nth j = c.nth j - d.nth j } :=
    if same : c.scale = d.scale then
        ⟨⟨table n fun j => c.integers.nth j - d.integers.nth j, c.scale⟩, fun j hj => by
      simp only [Vec.nth, nth_table _ hj, same, Rat.intCast_sub, Rat.sub_eq_add_neg, Rat.mul_add,
        Rat.mul_neg]⟩
    else ⟨.table n fun j => c.nth j - d.nth j, fun j hj => by simp [Vec.table, hj]⟩
  let ⟨bound, h⟩ := onBox rest
  return ⟨bound.add (down step least), fun w hw => (h w hw).add <| by
    have := onShape w (within w hw); have := down_le w.K step least
    rw [dot_comm (x := rest.val), dot_congr .rfl (y' := fun j => c.val j - d.val j) fun j hj => by
      rw [Vec.val, difference j hj, ofRat_sub]; rfl, dot_sub, dot_comm (y := c.val),
        dot_comm (y := d.val)]
    clear_value d onBox; clear h onShape holds difference; simp only [n]; grind⟩

/-- Takes the nodes from `v` down to the input. -/
def Branch.pullBack (b : Branch S) (stages : Stages g) (shape : Option (Shape Region))
    (within : ∀ w, S w → Region w) (choices : Choices)
    (v : Nat) (shares : Shares) :
        Check { bound : Bound // ∀ w, S w → bound.Holds (g.width 0) (w.z 0)
                  (shares.value g w.z) } := do
  let unit := choices.unit stages.step (g.width v) v (shares.of v)
  let ⟨pos⟩ ← need (0 < unit) "a unit is 0"
  let ⟨r, holds⟩ ← b.range v
  let ⟨(c, loss), near⟩ := shares.take g v unit pos
  let cost := up stages.step (loss * r.size)
  have taken (w) (hw : S w) :
      ⟦-cost⟧ + (dot (g.width v) c.val (w.z v) + (shares.without v).value g w.z) ≤
      shares.value g w.z := by
    have := (near w.K w.z _ (holds w hw).small).2; have high := le_up w.K stages.step (loss *
      r.size)
    rw [ofRat_mul, (holds w hw).size] at high; simp only [ofRat_neg,
      cost] at *; clear near holds; grind
  if input : v = 0 then
    let ⟨empty⟩ ← need (shares.without v).isEmpty "a node reads a later one"
    let ⟨bound, h⟩ ← b.atInput stages.step shape within choices c
    return ⟨bound.add (-cost), fun w hw => (h w hw).add (by
      have := taken w hw; rw [List.isEmpty_iff.1 empty, Shares.value_nil,
        Lean.Grind.Semiring.add_zero, input] at this; exact this)⟩
  else
    let ⟨(gain, passed), step⟩ :
      { found : Rat × Shares // ∀ w, S w →
          ⟦found.1⟧ + found.2.value g w.z ≤ dot (g.width v) c.val (w.z v) } ←
      match (g.nth v).rectifies with
      | some source => b.throughRectifier stages.step choices v source c
      | none => do
        let stage ← stages.get v
        let ⟨known⟩ ← need (v < b.errors.size) s!"node {v} has no bounds"
        let ⟨found, h⟩ ← stage.through b c (b.errors.nth v)
        pure ⟨found, fun w hw => h w hw _ (b.near w hw v known ⟨by omega, stage.affine⟩)⟩
    let ⟨bound, h⟩ ← b.pullBack stages shape within choices (v - 1) (passed ++ shares.without v)
    return ⟨bound.add (gain - cost), fun w hw => (h w hw).add (by
      have first := taken w hw; have second := step w hw
      simp only [ofRat_sub, ofRat_neg,
        Shares.value_append] at first second ⊢; clear taken step h near holds; grind)⟩

end Hullproof
