import Hullproof.Operations.Laws
/-! A bias plus a linear map of each of some earlier nodes. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K] {g : Graph} {m v : Nat} {node : Affine}

/-! ## Reading -/
def readDoubt (version : Nat) (json : Json) : Check Rat := do
  let some doubt ← json.optional "doubt" number | return 0
  require (version ≥ 3 && 0 < doubt) "a doubt is not positive, or needs version 3"
  return doubt

def readAxis (json : Json) : Check Axis := do
  let [inputs, outputs, taps, stride, dilation, pad] ← json.list (widest + 1)
    | throw "six numbers are expected"
  require (inputs * outputs * taps * stride * dilation > 0) "only the pad may be 0"
  return { inputs, outputs, taps, stride, dilation, pad }

def readOperand (g : Graph) (width : Nat) (json : Json) : Check Operand := do
  json.allow "node weights convolution"
  let ⟨source, _⟩ ← json.field "node" (index g.size)
  let some shape := json.get? "convolution"
    | return .of source (← json.field "weights" (rows (g.width source) width))
  shape.allow "channels groups direction vertical horizontal"
  let (channels, groups) :=
    (← shape.field "channels" (between 1 widest), ← shape.field "groups" (between 1 widest))
  let (vertical, horizontal) :=
    (← shape.field "vertical" readAxis, ← shape.field "horizontal" readAxis)
  let transposed ← shape.field "direction" (oneOf [("forward", false), ("transposed", true)])
  let filters ←
    json.field "weights" (rows (channels / groups * vertical.taps * horizontal.taps) none)
  require (channels % groups = 0 && filters.rows.size % groups = 0)
    "the groups do not divide the channels"
  require (channels * vertical.inputs * horizontal.inputs = g.width source &&
    filters.rows.size * vertical.outputs * horizontal.outputs = width)
    "a convolution does not fit its nodes"
  let convolution : Convolution := { channels, groups, transposed, vertical, horizontal, filters }
  return ⟨source, .mk fun _ => convolution.matrix, some ⟨convolution, rfl⟩⟩

def Affine.reader : Reader := ⟨"operands", 2, fun version g json => do
  json.allow ("width bias operands roundings doubt" ++ if version < 3 then "" else " rounds")
  let width ← json.field "width" (between 1 widest)
  let roundings ← json.optional "roundings" (between 0 widest)
  let once ← json.optional "rounds" (oneOf [("once", ())])
  require (once.isNone || roundings.getD 0 > 0) "a node that rounds once has no roundings"
  return ⟨width, .affine { roundings, roundsOnce := once.isSome, doubt := ← readDoubt version json,
                           operands := ← json.field "operands" (all (readOperand g width)),
                           bias := ← json.field "bias" (row width) }⟩⟩

/-! ## Values -/
abbrev Affine.Before (node : Affine) (v : Nat) : Prop :=
  ∀ k < node.operands.size, (node.operands.nth k).source < v
structure Affine.At (g : Graph) (v : Nat) (node : Affine) : Prop where
  kind : (g.nth v).operation = .affine node
  inside : g.Inner v
  before : node.Before v

namespace Affine.At
variable (site : At g v node)
include site
theorem exact (z : Nat → Nat → K) (i) : g.exact (g.nth v) z i = node.value g z i := by
  simp only [Graph.exact, site.kind]
theorem affine : (g.nth v).affine? = some node := by simp only [Node.affine?, site.kind]
theorem isLocal : g.Local v := fun K _ z z' h i _ => by
  simp only [site.exact, Affine.value]; congr 1
  exact sum_ext fun k hk => Matrix.apply_congr _ (h _ (site.before k hk)) i
theorem value (x : Nat → K) (i) (hi : i < g.width v) :
    g.value x v i = node.value g (g.value x) i :=
  (site.isLocal.value site.inside.2 x i hi).trans (site.exact ..)
end Affine.At

def linearPart (g : Graph) (node : Affine) (d : Nat → Nat → K) (i : Nat) : K :=
  ∑ k < node.operands.size, (node.operands.nth k).weights.apply
    (g.width (node.operands.nth k).source) (d (node.operands.nth k).source) i

def Affine.step (node : Affine) (g : Graph) (m : Nat) (z : Array Vec) : Vec :=
  node.operands.size.fold (init := .of node.bias) fun k _ total =>
    let a := node.operands.nth k
    .mix m 1 total 1 (a.weights.mul m (g.width a.source) (z.nth a.source))
theorem Affine.step_spec (z) :
    Same (K := K) m (node.step g m z).val (node.value g fun u => (z.nth u).val) := by
  intro i hi; unfold step value
  generalize node.operands.size = count; induction count <;> simp_all [sum_succ] <;> grind

/-! ## Drift and stretch -/
/-- The largest sum of magnitudes in a row, rounded up. -/
def Operand.gain (a : Operand) (g : Graph) (height : Nat) : Rat :=
  let (sizes, ones) := (a.weights.magnitudes, Vec.table (g.width a.source) fun _ => 1)
  (largest height (sizes.dot (g.width a.source) ones)).ceil
theorem Operand.near_gain (a : Operand) {height i} (hi : i < height) {x y : Nat → K} {e : K}
    (pos : 0 ≤ e) (h : ∀ j < g.width a.source, Near (x j) (y j) e) :
    Near (a.weights.apply (g.width a.source) x i) (a.weights.apply (g.width a.source) y i)
      (⟦a.gain g height⟧ * e) := by
  refine (a.weights.near_apply h i).mono (Std.le_trans (Std.le_of_eq ?_)
    (mul_le_mul_right pos (cast_le K (Std.le_trans ((largest_spec ..).2 i hi) Rat.le_ceil))))
  rw [Matrix.ofRat_dot, Matrix.apply, Matrix.apply, dot, dot, sum_mul]
  exact sum_ext fun j hj => by rw [Vec.val_table _ hj, ofRat_one]; grind

def Affine.gain (node : Affine) (g : Graph) (m : Nat) : Rat :=
  max (∑ k < node.operands.size, (node.operands.nth k).gain g m) 1
def Affine.offset (node : Affine) (m : Nat) : Rat := (largest m fun i => (node.bias.nth i).abs).ceil

theorem Affine.At.grows (site : At g v node) :
    g.Grows v (node.gain g (g.width v)) (node.offset (g.width v)) := by
  refine ⟨by unfold gain; grind, Std.le_trans (largest_spec ..).1 Rat.le_ceil,
    fun K _ z z' e i hi pos h => ?_, fun K _ i hi => ?_⟩ <;> simp only [site.exact, Affine.value]
  · refine ((Near.refl (Std.le_refl 0)).add (Near.sum fun k hk =>
      (node.operands.nth k).near_gain hi pos (h _ (site.before k hk)))).mono ?_
    have := mul_le_mul_right pos (cast_le K (show (∑ k < node.operands.size,
      (node.operands.nth k).gain g (g.width v)) ≤ node.gain g (g.width v) by unfold gain; grind))
    rw [ofRat_sum, sum_mul] at this; clear h; grind
  · simp only [Matrix.apply, dot_zero, sum_const_zero]
    rw [Lean.Grind.Semiring.add_zero]
    exact (Near.abs _).mono (cast_le K (Std.le_trans
      ((largest_spec _ fun i => (node.bias.nth i).abs).2 i hi) Rat.le_ceil))

theorem Affine.change_eq (kind : (g.nth v).operation = .affine node) (isLocal : g.Local v)
    (pos : 0 < v) {i} (hi : i < g.width v) (x y : Nat → K) :
    g.change x y v i = linearPart g node (g.change x y) i := by
  unfold Graph.change linearPart
  simp only [Matrix.apply, dot_sub, sum_sub, isLocal.value pos _ i hi, Graph.exact, kind, value]
  grind

/-- By the triangle inequality. -/
def Affine.stretch (site : At g v node) (stretchOf : (u : Nat) → Check (Stretch g u))
    (normOf : (k : Nat) → Check (Norm g (g.width v) ((g.nth v).operands.nth k))) :
    Check { square // g.Stretches 0 v square } := do
  let a := node.operands.nth
  have same : (g.nth v).operands = node.operands := by rw [Node.operands, site.affine]; rfl
  let ⟨bound, _, h⟩ ← loop node.operands.size (fun n (bound : Rat) => 0 ≤ bound ∧
    ∀ (K : Type) [FieldFor g K] (x y : Nat → K),
      (∑ i < g.width v, (∑ k < n, (a k).weights.apply (g.width (a k).source)
        (g.change x y (a k).source) i) ^ 2) ≤ ⟦bound⟧ ^ 2 * dist2 (g.width 0) x y)
    ⟨0, Rat.le_refl, fun K _ x y => by
      simp [Lean.Grind.Semiring.pow_two, Lean.Grind.Semiring.zero_mul]⟩
    fun k _ ⟨before, pos, h⟩ => do
      let ⟨norm, onNorm⟩ ← normOf k
      let ⟨stretch, nonneg, onStretch⟩ ← stretchOf (a k).source
      let ⟨signed⟩ ← need (0 ≤ norm) "a norm is negative"
      have more := Rat.mul_nonneg signed nonneg
      return ⟨before + norm * stretch, Rat.add_nonneg pos more, fun K _ x y => by
        rw [same] at onNorm; simp only [sum_succ]; rw [ofRat_add]
        refine norm_add (cast_nonneg K pos) (cast_nonneg K more) dist2_nonneg
          (dot_self (K := K) ▸ h K x y) ?_
        rw [dot_self]; refine Std.le_trans (onNorm K _).2 (Std.le_trans (mul_le_mul (sq_nonneg _)
          (dist2_eq (K := K) ▸ onStretch K x y)) (Std.le_of_eq ?_))
        simp only [ofRat_mul, ofRat_sq, Graph.value_zero, Lean.Grind.CommSemiring.mul_pow,
          Lean.Grind.Semiring.mul_assoc]⟩
  return ⟨bound ^ 2, fun K _ x y => by
    rw [ofRat_sq, Graph.value_zero, Graph.value_zero]
    exact Std.le_trans (Std.le_of_eq (sum_ext fun i hi =>
      congrArg (· ^ 2) (change_eq site.kind site.isLocal site.inside.2 hi x y))) (h K x y)⟩

/-! ## Float runs -/
/-- The operands' products with the vectors `of` their nodes, by the weights or by their
magnitudes. -/
def Graph.products (g : Graph) (m : Nat) (node : Affine) (magnitudes : Bool) (of : Nat → Vec) :
    Vec :=
  node.operands.size.fold (init := ⟨#[], 1⟩) fun k _ total => let a := node.operands.nth k
    .mix m 1 total 1 ((if magnitudes then a.weights.magnitudes else a.weights).mul
      m (g.width a.source) (of a.source))
theorem Graph.val_products (g : Graph) (m : Nat) (node : Affine) (magnitudes of) {i} (hi : i < m) :
    (g.products m node magnitudes of).val (K := K) i = ∑ k < node.operands.size,
      let a := node.operands.nth k
      (if magnitudes then a.weights.magnitudes else a.weights).apply (g.width a.source)
          (of a.source).val i := by
  unfold products; generalize node.operands.size = count
  induction count with
  | zero => simp [Vec.val, Vec.nth, nth_eq]
  | succ count ih => simp only [Nat.fold_succ, sum_succ, Vec.val_mix _ _ _ _ hi,
      Matrix.val_mul _ _ _ hi, ih, ofRat_one, Lean.Grind.Semiring.one_mul]
theorem near_linearPart (before : node.Before v) {d : Nat → Nat → K} {of : Nat → Vec} {i}
    (hi : i < m) (h : ∀ u < v, ∀ j < g.width u, Near (d u j) 0 ((of u).val j)) :
    Near (linearPart g node d i) 0 ((g.products m node true of).val i) := by
  rw [g.val_products _ _ _ _ hi, ← sum_const_zero (n := node.operands.size)]
  exact Near.sum fun k hk => by
    have := (node.operands.nth k).weights.near_apply (h _ (before k hk)) i
    rwa [show Matrix.apply _ _ (fun _ => (0 : K)) i = 0 from dot_zero] at this

def handBack (g : Graph) (m : Nat) (node : Affine) (c : Vec) : Shares :=
  (List.range node.operands.size).map fun k => let a := node.operands.nth k
    (a.source, a.weights.combine m (g.width a.source) c)
theorem value_handBack (c : Vec) (d : Nat → Nat → K) :
    (handBack g m node c).value g d = dot m c.val (linearPart g node d) := by
  simp only [handBack, Shares.value, total_map, total_range]
  rw [dot]; simp only [linearPart, mul_sum]; rw [sum_comm]; refine sum_ext fun k _ => ?_
  rw [dot_comm, dot_congr .rfl fun _ hj => Matrix.val_combine _ _ _ _ hj, dot_sum]
  exact sum_ext fun _ _ => by rw [dot_comm]; rfl

def Affine.errors (site : At g v node) {p x point} (known : Known g p x point v) :
    Check (KnownNode g p x point v) := do
  let column (f : Value → Rat) (u : Nat) := Vec.table (g.width u) fun j => f (known.unit u j)
  let reaches := table v fun u => table (g.width u) fun j => (known.unit u j).reach
  let carried := g.products (g.width v) node true (column (·.error))
  let sums := if point then g.products (g.width v) node false (column (·.value))
    else g.products (g.width v) node true (column (·.reach))
  let ⟨values, _, h⟩ ← collect (g.width v) (P := fun i (u : Value) =>
      ∀ w : FloatRun g p, w.From x point →
        u.Holds w point v i ∧ Near (w.error v i) (linearPart g node w.error i) ⟦u.own⟧ ∧
        ∃ reach total e, g.Reaches reach w.z v ∧ Near (node.value g w.z i) 0 ⟦total⟧ ∧
          node.sharpAllowance p i (node.terms reach i) total = some e) fun i hi =>
    let value := (if point then node.bias.nth i else (node.bias.nth i).abs) + sums.nth i
    match allowed : node.sharpAllowance p i (node.terms (fun u => (reaches.nth u).nth) i)
        (value.abs + carried.nth i) with
    | none => throw s!"node {v} may overflow"
    | some e => return ⟨⟨value, shorten (carried.nth i + shorten e), shorten e⟩, fun w h => by
      have old := known.holds w h
      have before := site.before
      have exact (z : Nat → Nat → w.K) :
        node.value g z i = ⟦node.bias.nth i⟧ + linearPart g node z i := rfl
      have truth := (site.value w.x i hi).trans (exact _)
      have linear : linearPart g node w.error i = linearPart g node w.z i -
          linearPart g node (g.value w.x) i := by
        simp only [linearPart, ← sum_sub]; exact sum_ext fun _ _ => dot_sub
      have inherits : Near (K := w.K) _ 0 (carried.val i) :=
          near_linearPart before (d := w.error) (of := column (·.error)) hi fun u hu j hj => by
        simpa only [column, Vec.val_table _ hj] using (old u hu j hj).error
      have atPoint (yes : point) : g.value w.x v i = ⟦value⟧ := by
        simp only [truth, value, sums, yes, if_true, ofRat_add, Vec.ofRat_nth,
          g.val_products _ _ _ _ hi]; congr 1
        exact sum_ext fun k hk => Matrix.apply_congr _ (fun j hj => by
          simpa only [column, Vec.val_table _ hj] using (old _ (before k hk) j hj).exact yes) i
      have size : Near (g.value w.x v i) 0 ⟦value.abs⟧ := by
        by_cases yes : point
        · rw [atPoint yes]; exact Near.abs _
        · have := (Near.abs (node.bias.nth i)).add (near_linearPart before (d := g.value w.x)
            (of := column (·.reach)) hi fun u hu j hj => by
            have := (old u hu j hj).size; have := (old u hu j hj).error.nonneg
            simp only [column, Vec.val_table _ hj, Value.reach, ofRat_add]
            exact Near.mono ‹_› (by simpa [Lean.Grind.Semiring.add_zero]
              using (Lean.Grind.OrderedAdd.add_le_right_iff _).1 this))
          rw [Lean.Grind.Semiring.add_zero, ← truth] at this
          refine this.mono (Std.le_trans (Std.le_of_eq ?_) (cast_le _ (le_abs value)))
          simp [value, sums, yes]
      have run := w.nodes v site.inside.1 site.inside.2 i hi
      simp only [Graph.RoundsAt, site.affine, exact] at run
      have reached : g.Reaches (fun u => (reaches.nth u).nth) w.z v := fun u hu j hj => by
        simpa only [reaches, nth_table _ hu, nth_table _ hj] using (old u hu j hj).reach
      have total : Near (node.value g w.z i) 0 ⟦value.abs + carried.nth i⟧ := by
        simp only [exact, ofRat_add, Vec.ofRat_nth, Near, truth, linear] at size inherits ⊢
        clear_value value carried; clear run old atPoint exact allowed h before reached; grind
      have run := (run _ _ e reached total allowed).mono (le_shorten ..)
      refine ⟨⟨size, Near.mono ?_ (le_shorten ..), atPoint⟩, ?_, _, _, e, reached, total,
          allowed⟩ <;>
        simp only [linear, ofRat_add, Vec.ofRat_nth, Near] at run inherits ⊢ <;>
          simp only [FloatRun.error, truth] <;>
        clear old atPoint exact allowed h before size reached total <;>
          clear_value value carried <;> grind⟩
  return ⟨⟨values, handBack g (g.width v) node⟩, fun w start => ⟨fun i hi => (h i hi w start).1,
    fun _ => ⟨_, fun c => value_handBack c _, fun i hi => (h i hi w start).2.1⟩,
    fun _ _ kind i hi => Option.some.inj (site.affine ▸ kind) ▸ (h i hi w start).2.2⟩⟩

/-! ## Regions -/
variable {p : Option Precision} {S : Run g p → Prop}

/-- The middles and the radii of the sums. -/
def Branch.sums (b : Branch S) (m : Nat) (node : Affine) (before : node.Before b.ranges.size) :
    { found : Vec × Vec //
      ∀ w, S w → ∀ i < m, Near (linearPart g node w.z i) (found.1.val i) (found.2.val i) } :=
  ⟨(g.products m node false fun u => (b.rangeOf u).middle,
    g.products m node true fun u => (b.rangeOf u).radius), fun w hw i hi => by
    rw [g.val_products _ _ _ _ hi, g.val_products _ _ _ _ hi]
    exact Near.sum fun k hk => Matrix.near_apply _ (b.inside w hw _ (before k hk)).near i⟩

/-- What a float run adds to a true value `t`: the errors that are `proposed` for its precision, if
they pass, or else those of the model. -/
def Branch.roundingOf (b : Branch S) (site : Affine.At g v node)
    (proposed : Precision → Check (Option (Array Rat))) (next : v = b.ranges.size) :
    Check { errors : Vec // ∀ w, S w → w.HasRoom v ∧ ∀ i < g.width v, ∃ t, g.MayBe w.z v i t ∧
      Near (w.z v i) t (errors.val i) } :=
  match precision : p with
  | none => return ⟨⟨#[], 1⟩, fun w _ => .intro nofun fun i hi => by
    obtain ⟨t, may, run⟩ := w.isRun v site.inside.1 site.inside.2 i hi
    have : w.z v i = t := run.resolve_right (by simp)
    refine ⟨t, may, ?_⟩; clear may run
    simp [this, Vec.val, Vec.nth, nth_eq, Near]; grind⟩
  | some q => do
    let reach u j := (b.rangeOf u).reach.nth j
    let proposed ← proposed q
    let ⟨errors, h⟩ ← collect (g.width v) (P := fun i (E : Rat) => 0 ≤ E ∧ ∃ e ≤ E,
        node.allowance q i (node.terms reach i) id = some e) fun i _ =>
      match found : node.allowance q i (node.terms reach i) id with
      | none => throw s!"node {v} may overflow"
      | some e => do
        let E := (proposed.map (·.nth i)).getD e
        let ⟨h⟩ ← need (0 ≤ E ∧ e ≤ E) s!"an error of node {v} is too small"
        return ⟨E, h.1, e, h.2, rfl⟩
    have room (w) (hw : S w) : w.HasRoom v := by
      rintro _ ⟨⟩ sums kind i hi
      obtain rfl : node = sums := Option.some.inj (site.affine ▸ kind)
      obtain ⟨_, e, _, allowance⟩ := h.2 i hi
      exact ⟨reach, e, fun u hu => (b.inside w hw u (next ▸ hu)).small, allowance⟩
    return ⟨.of errors, fun w hw => .intro (room w hw) fun i hi => by
      obtain ⟨nonneg, e, le, allowance⟩ := h.2 i hi
      rw [Vec.val_of]
      obtain ⟨t, may, run⟩ := w.isRun v site.inside.1 site.inside.2 i hi
      refine ⟨t, may, ?_⟩; clear may
      rcases run with same | ⟨_, sums, ⟨⟩, kind, near⟩
      · have := cast_nonneg w.K nonneg; rw [same]; simp only [Near, vector]; clear h; grind
      · obtain rfl : node = sums := Option.some.inj (site.affine ▸ kind)
        exact (near reach e (fun u hu => (b.inside w hw u (next ▸ hu)).small) allowance).mono
          (cast_le w.K le)⟩

/-- How far a true value of the next node may be from its sum. -/
def Branch.doubtOf (b : Branch S) (step : Rat) (v : Nat) (next : v = b.ranges.size) :
    Check { e : Rat // ∀ w, S w → ∀ i t, g.MayBe w.z v i t →
      Near t (g.exact (g.nth v) w.z i) ⟦e⟧ } := do
  if sure : (g.nth v).doubt = 0 then
    return ⟨0, fun w _ i t may => (may.near_of_sure sure).mono (by simp)⟩
  let ⟨most, pos, small⟩ := b.mostReach
  let ⟨signed⟩ ← need (0 ≤ (g.nth v).doubt) "a doubt is negative"
  return ⟨up step ((g.nth v).doubt * (1 + most)), fun w hw i t may =>
    (may.near signed pos (next ▸ small w hw)).mono (le_up ..)⟩

def Branch.errorsOf (b : Branch S) (site : Affine.At g v node) (step : Rat)
    (proposed : Precision → Check (Option (Array Rat))) (next : v = b.ranges.size) :
    Check (Deviations S v) := do
  let ⟨rounding, rounds⟩ ← b.roundingOf site proposed next
  let ⟨doubt, doubts⟩ ← b.doubtOf step v next
  have near w (hw : S w) i (hi : i < g.width v) :
      Near (w.z v i) (g.exact (g.nth v) w.z i) (rounding.val i + ⟦doubt⟧) :=
    let ⟨t, may, near⟩ := (rounds w hw).2 i hi; near.trans (doubts w hw i t may)
  if none : doubt = 0 then
    return ⟨rounding, fun w hw i hi =>
      (near w hw i hi).mono (by rw [none, ofRat_zero]; clear near rounds doubts; grind),
      fun w hw => (rounds w hw).1⟩
  return ⟨.mix (g.width v) 1 rounding doubt ⟨table (g.width v) fun _ => 1, 1⟩, fun w hw i hi => by
    rw [Vec.val_mix _ _ _ _ hi]
    simpa [Vec.val, Vec.nth, hi, Lean.Grind.Semiring.one_mul, Lean.Grind.Semiring.mul_one]
      using near w hw i hi, fun w hw => (rounds w hw).1⟩

def Affine.bounds (site : At g v node) (b : Branch S) : Check (FirstBounds S v) := do
  let ⟨next⟩ ← need (v = b.ranges.size) s!"node {v} is not the next"
  let ⟨(middle, radius), between⟩ := b.sums (g.width v) node (next ▸ site.before)
  let ⟨errors, near, room⟩ ← b.errorsOf site 0 (fun _ => pure none) next
  return ⟨table (g.width v) fun i =>
      let (own, doubt) := (node.bias.nth i + middle.nth i, radius.nth i + errors.nth i)
      (own - doubt, own + doubt), ⟨errors, near, room⟩, fun w hw i hi => by
    have := between w hw i hi; have := near w hw i hi; clear between near room
    have : node.value g w.z i = ⟦node.bias.nth i⟧ + linearPart g node w.z i := rfl
    simp only [nth_table _ hi, ofRat_add, ofRat_sub, Vec.ofRat_nth, Near, site.exact] at *
    grind⟩

/-- Hands back coefficients on values that lie within the `errors` of the node's sums. -/
def Affine.through (node : Affine) (g : Graph) (m : Nat) (c errors : Vec) :
    { found : Rat × Shares // ∀ (K : Type) [OrderedField K] (z : Nat → Nat → K) (y : Nat → K),
      (∀ i < m, Near (y i) (node.value g z i) (errors.val i)) →
      ⟦found.1⟧ + found.2.value g z ≤ dot m c.val y } :=
  ⟨(c.dot m (.of node.bias) - c.abs.dot m errors, handBack g m node c), fun K _ z y near => by
    have first := (Near.dot (fun j _ => c.near_abs j) near).2
    rw [show dot m c.val (node.value g z) = dot m c.val (vector node.bias) +
      dot m c.val (linearPart g node z) from
        (sum_ext fun _ _ => Lean.Grind.Semiring.left_distrib ..).trans sum_add] at first
    simp only [value_handBack, ofRat_sub, Vec.ofRat_dot, Vec.val_of]; clear near; grind⟩

def Affine.pull (site : At g v node) (b : Branch S) (c : Vec) : Check (Pulled S v c) := do
  let ⟨known⟩ ← need (v < b.errors.size) (Branch.noBounds v)
  let ⟨found, h⟩ := node.through g (g.width v) c (b.errors.nth v)
  return ⟨found, fun w hw => h _ _ _ fun i hi =>
    site.exact w.z i ▸ b.near w hw v known site.inside.2 i hi⟩

def Affine.kind (h : (g.nth v).operation = .affine node) : Kind g v where
  step := node.step g (g.width v)
  follows := none
  places _ := 0
  Fits := node.Before v
  test _ := inferInstance
  laws inside fits :=
    have site : At g v node := ⟨h, inside, fits⟩
    { isLocal := site.isLocal
      step_spec := fun _ K _ z i hi => site.exact (K := K) _ i ▸ step_spec z i hi
      growth := fun _ => ⟨(_, _), site.grows⟩
      keepsStretch := fun _ => none
      stretch := stretch site
      errors := errors site
      region := fun _ => { bounds := bounds site, pull := fun b _ => pull site b } }

end Hullproof
