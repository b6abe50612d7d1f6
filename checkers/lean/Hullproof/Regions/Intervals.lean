import Hullproof.Drift
import Hullproof.Regions.Branch
import Hullproof.Regions.Stage
/-! The first bounds of a node, and its errors in a float run. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {p : Option Precision} {S : Run g p → Prop}
  {m : Nat} {node : Node}

/-- The operands' sum with the rounded weights. -/
def roundedSum (maps : List (Map g m)) (z : Nat → Nat → K) (i : Nat) : K :=
  total maps fun a => a.forward.apply (g.width a.operand.source) (z a.operand.source) i

def Branch.doubt (b : Branch S) (step : Rat) : (maps : List (Map g m)) →
    Check { doubt : Rat // ∀ w, S w → ∀ i < m,
    Near (total maps fun a => a.operand.weights.apply (g.width a.operand.source)
      (w.z a.operand.source) i) (roundedSum maps w.z i) ⟦doubt⟧ }
  | [] => return ⟨0, fun _ _ _ _ => by simp [roundedSum, Near]; grind⟩
  | a :: rest => do
    let ⟨others, onOthers⟩ ← b.doubt step rest
    let ⟨r, holds⟩ ← b.range a.operand.source
    return ⟨up step (a.doubt * r.size) + others, fun w hw i hi => by
      rw [ofRat_add]; refine Near.add (Near.mono ?_ (le_up ..)) (onOthers w hw i hi)
      rw [ofRat_mul, (holds w hw).size, mul_sum]
      exact Near.sum fun j hj => (a.near w.K i hi j hj).mul ((holds w hw).small j hj)⟩

/-- The most that rounding the weights and the bias moves a value. -/
def Stage.slack (stage : Stage g node) (b : Branch S) :
    Check { slack : Rat // ∀ w, S w → ∀ i < node.width,
    Near (g.exact node w.z i) (stage.bias.val i + roundedSum stage.maps w.z i) ⟦slack⟧ } := do
  let ⟨doubt, h⟩ ← b.doubt stage.step stage.maps
  return ⟨stage.step + doubt, fun w hw i hi => by
    simp only [Graph.exact, stage.affine, ofRat_add]
    rw [← total_array node.operands fun a => a.weights.apply (g.width a.source) (w.z a.source) i, ←
      stage.operands, total_map]
    exact (stage.near w.K i hi).add (h w hw i hi)⟩

def Branch.sums (b : Branch S) (step : Rat) : (maps : List (Map g m)) →
    Check { ends : Array (Rat × Rat) // ∀ w, S w → ∀ i < m,
    ⟦(ends.nth i).1⟧ ≤ roundedSum maps w.z i ∧ roundedSum maps w.z i ≤ ⟦(ends.nth i).2⟧ }
  | [] => return ⟨table m fun _ => (0, 0), fun _ _ i hi => by simp [roundedSum, hi]⟩
  | a :: rest => do
    let ⟨others, onOthers⟩ ← b.sums step rest
    let ⟨r, holds⟩ ← b.range a.operand.source
    let middle := a.forward.mul m (g.width a.operand.source) r.middle
    let radius := a.magnitudes.1.get.mul m (g.width a.operand.source) r.radius
    return ⟨table m fun i => (down step (middle.nth i - radius.nth i) + (others.nth i).1,
      up step (middle.nth i + radius.nth i) + (others.nth i).2),
      fun w hw i hi => by
        have near := a.forward.near_apply (holds w hw).near i
        have low :=
          down_le w.K step (middle.nth i - radius.nth i); have high := le_up w.K step (middle.nth
            i + radius.nth i)
        have := onOthers w hw i hi
        rw [← a.magnitudes.2, ← Matrix.val_mul _ _ r.middle hi, ←
          Matrix.val_mul _ _ r.radius hi] at near
        simp only [nth_table _ hi, ofRat_add, ofRat_sub, Vec.ofRat_nth, roundedSum, total_cons,
          Near, middle, radius] at *
        clear holds onOthers; grind⟩

/-- The errors E of the grid, which are proposed here and tested against the model afterwards. -/
def Stage.gridErrors (stage : Stage g node) (b : Branch S) (p : Precision) (slack : Rat) :
    Check (Array Rat) := do
  let (up, k) := (up stage.step, node.roundings.getD 0 + (stage.maps.map (·.terms)).sum)
  require (2 * k ≤ 2 ^ p.digits) "a sum is too long for the precision"
  let (gamma, tiny) : Rat × Rat :=
    (Hullproof.up (1 / 2 ^ 62) (k / (2 ^ p.digits - k)), 8 * k * p.tiny)
  let source (a : Map g node.width) := b.ranges.nth a.operand.source
  let least :=
    up tiny + (stage.maps.map fun a =>
      up (tiny * a.terms * 2 ^ 30 * a.forward.scale) + up (tiny * (source a).size)).sum
  (Array.range node.width).mapM fun i => do
    let size := (stage.bias.nth i).abs + slack + (stage.maps.map fun a =>
      up (a.magnitudes.1.get.dot (g.width a.operand.source) (source a).reach i)).sum
    return least + up (gamma * (← cut stage.step size))

/-- What a float run adds to a true value `t`. -/
def Branch.roundingOf (b : Branch S) {v} (stage : Stage g (g.nth v)) (slack : Rat)
    (next : v = b.ranges.size ∧ v < g.size ∧ 0 < v) :
    Check { errors : Vec // ∀ w, S w → ∀ i < g.width v, ∃ t, g.MayBe w.z v i t ∧
              Near (w.z v i) t (errors.val i) } :=
  match precision : p with
  | none => return ⟨⟨#[], 1⟩, fun w _ i hi => by
    obtain ⟨t, may, run⟩ := w.isRun v next.2.1 next.2.2 i hi
    have : w.z v i = t := run.resolve_right (by simp)
    refine ⟨t, may, ?_⟩; clear may run
    simp [this, Vec.val, Vec.nth, nth_eq, Near]; grind⟩
  | some q => do
    let reach u j := (b.ranges.nth u).reach.nth j
    let proposed ← if stage.step = 0 || (g.nth v).roundings = some 0 then pure none
                     else some <$> stage.gridErrors b q slack
    let ⟨errors, h⟩ ← collect (g.width v) (P := fun i (E : Rat) => 0 ≤ E ∧ ∃ e ≤ E,
        (g.nth v).allowance q i ((g.nth v).terms reach i) id = some e) fun i _ =>
      match found : (g.nth v).allowance q i ((g.nth v).terms reach i) id with
      | none => throw s!"node {v} may overflow"
      | some e => do
        let E := (proposed.map (·.nth i)).getD e
        let ⟨h⟩ ← need (0 ≤ E ∧ e ≤ E) s!"an error of node {v} is too small"
        return ⟨E, h.1, e, h.2, rfl⟩
    return ⟨.of errors, fun w hw i hi => by
      obtain ⟨nonneg, e, le, allowance⟩ := h.2 i hi
      rw [Vec.val_of]
      obtain ⟨t, may, run⟩ := w.isRun v next.2.1 next.2.2 i hi
      refine ⟨t, may, ?_⟩; clear may
      rcases run with same | ⟨_, ⟨⟩, _, near⟩
      · have := cast_nonneg w.K nonneg; rw [same]; simp only [Near, vector]; clear h; grind
      · exact (near reach e (fun u hu => (b.inside w hw u (next.1 ▸ hu)).small) allowance).mono
          (cast_le w.K le)⟩

/-- How far a true value of the next node may be from its sum. -/
def Branch.doubtOf (b : Branch S) (step : Rat) (v : Nat) (next : v = b.ranges.size) :
    Check { e : Rat // ∀ w, S w → ∀ i t, g.MayBe w.z v i t →
              Near t (g.exact (g.nth v) w.z i) ⟦e⟧ } := do
  if sure : (g.nth v).doubt = 0 then
    return ⟨0, fun w _ i t may => (may.near_of_sure sure).mono (by simp)⟩
  let reach u j := (b.ranges.nth u).reach.nth j
  let m := largest v fun u => largest (g.width u) (reach u)
  let ⟨h⟩ ← need (0 ≤ (g.nth v).doubt ∧ 0 ≤ m ∧ ∀ u < v, ∀ j < g.width u,
    reach u j ≤ m) "a doubt is negative"
  return ⟨up step ((g.nth v).doubt * (1 + m)), fun w hw i t may =>
    (may.near h.1 h.2.1 fun u hu j hj =>
      ((b.inside w hw u (next ▸ hu)).small j hj).mono (cast_le w.K (h.2.2 u hu j hj))).mono
        (le_up ..)⟩

def Branch.errorsOf (b : Branch S) {v} (stage : Stage g (g.nth v)) (slack : Rat)
    (next : v = b.ranges.size ∧ v < g.size ∧ 0 < v) :
    Check { errors : Vec // ∀ w, S w → ∀ i < g.width v, Near (w.z v i) (g.exact (g.nth v) w.z i)
              (errors.val i) } := do
  let ⟨rounding, rounds⟩ ← b.roundingOf stage slack next
  let ⟨doubt, doubts⟩ ← b.doubtOf stage.step v next.1
  have near w (hw : S w) i (hi : i < g.width v) :
      Near (w.z v i) (g.exact (g.nth v) w.z i) (rounding.val i + ⟦doubt⟧) :=
    let ⟨t, may, near⟩ := rounds w hw i hi; near.trans (doubts w hw i t may)
  if none : doubt = 0 then
    return ⟨rounding, fun w hw i hi =>
      (near w hw i hi).mono (by rw [none, ofRat_zero]; clear near rounds doubts; grind)⟩
  return ⟨.table (g.width v) fun i => rounding.nth i + doubt, fun w hw i hi => by
    rw [Vec.val_table _ hi, ofRat_add]; exact near w hw i hi⟩

def Branch.pushErrors (b : Branch S) (errors : Vec)
    (h : ∀ w, S w → (g.nth b.errors.size).rectifies = none →
    ∀ i < g.width b.errors.size, Near (w.z b.errors.size i) (g.exact (g.nth b.errors.size) w.z i)
        (errors.val i)) : Branch S :=
  { b with
    errors := b.errors.push errors
    near w hw v hv affine := by
      rw [nth_push]; split
      · subst v; exact h w hw affine.2
      · exact b.near w hw v (by rw [Array.size_push] at hv; omega) affine }

/-- Gives the next node its first bounds. -/
def Branch.extend (b : Branch S) (stages : Stages g) : Check (Branch S) := do
  let v := b.errors.size
  let ⟨next⟩ ← need (v = b.ranges.size ∧ v < g.size ∧ 0 < v) s!"there is no node {v}"
  match kind : (g.nth v).rectifies with
  | some source => (b.pushErrors default fun _ _ h => nomatch kind.symm.trans h).rectify v source
  | none =>
    let stage ← stages.get v
    let ⟨slack, moved⟩ ← stage.slack b
    let ⟨sums, between⟩ ← b.sums stage.step stage.maps
    let ⟨errors, near⟩ ← b.errorsOf stage slack next
    let ends := table (g.width v) fun i => let doubt := slack + errors.nth i
      (stage.bias.nth i + (sums.nth i).1 - doubt, stage.bias.nth i + (sums.nth i).2 + doubt)
    for (lower, upper) in ends do let _ ← cut stage.step lower *> cut stage.step upper
    return (b.pushErrors errors fun w hw _ => near w hw).put v ends fun w hw i hi => by
      have := moved w hw i hi; have := between w hw i hi; have := near w hw i hi
      clear moved between near
      simp only [ends, nth_table _ hi, ofRat_add, ofRat_sub, Vec.ofRat_nth, Near] at *; grind

end Hullproof
