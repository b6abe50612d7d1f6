import Hullproof.Algebra.Lists
import Hullproof.Check
import Hullproof.Evaluation
/-! How far the true values of a graph with doubts can be from those of its listed weights. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph}

theorem Near.refl {a e : K} (h : 0 ≤ e) : Near a a e := by unfold Near; grind

theorem Graph.MayBe.near_of_sure {z : Nat → Nat → K} {v i t} (h : g.MayBe z v i t)
    (sure : (g.nth v).doubt = 0) : Near t (g.exact (g.nth v) z i) 0 := by
  rcases h with rfl | ⟨_, pos, _⟩
  · exact .refl (Std.le_refl _)
  · exact absurd (sure ▸ pos) (by decide)

theorem Graph.MayBe.near {z : Nat → Nat → K} {v i t} {m : Rat} (h : g.MayBe z v i t)
    (doubt : 0 ≤ (g.nth v).doubt) (pos : 0 ≤ m) (small : ∀ u < v, ∀ j < g.width u,
      Near (z u j) 0 ⟦m⟧) :
    Near t (g.exact (g.nth v) z i) ⟦(g.nth v).doubt * (1 + m)⟧ := by
  rcases h with rfl | ⟨_, _, near⟩
  · exact .refl (cast_nonneg K (mul_nonneg doubt (by grind)))
  · simpa using near _ (cast_nonneg K pos) small

/-- The largest of 0 and the first `n` values of `f`. -/
@[specialize] def largest (n : Nat) (f : Nat → Rat) : Rat := n.fold (fun i _ m => max m (f i)) 0
theorem largest_spec (n f) : 0 ≤ largest n f ∧ ∀ i < n, f i ≤ largest n f := by
  induction n with
  | zero => simp [largest]
  | succ n ih =>
    have : largest (n + 1) f = max (largest n f) (f n) := by simp [largest]
    grind

/-- The largest sum of magnitudes in a row, rounded up. -/
def Operand.gain (a : Operand) (g : Graph) (height : Nat) : Rat :=
  let (sizes, ones) := (a.weights.magnitudes, Vec.table (g.width a.source) fun _ => 1)
  (largest height (sizes.dot (g.width a.source) ones)).ceil
theorem Operand.near_gain (a : Operand) {height i} (hi : i < height) {x y : Nat → K} {e : K}
    (pos : 0 ≤ e)
    (h : ∀ j < g.width a.source, Near (x j) (y j) e) :
    Near (a.weights.apply (g.width a.source) x i) (a.weights.apply (g.width a.source) y i)
      (⟦a.gain g height⟧ * e) := by
  refine (a.weights.near_apply h i).mono (Std.le_trans (Std.le_of_eq ?_)
    (mul_le_mul_right pos (cast_le K (Std.le_trans ((largest_spec ..).2 i hi) Rat.le_ceil))))
  rw [Matrix.ofRat_dot, Matrix.apply, Matrix.apply, dot, dot, sum_mul]
  exact sum_ext fun j hj => by rw [Vec.val_table _ hj, ofRat_one]; grind

/-- A node turns a change of the earlier values by e into one of at most `gain` · e, and gives at
most `offset` where they are all 0. -/
def Node.gain (node : Node) (g : Graph) : Rat :=
  max (∑ k < node.operands.size, (node.operands.nth k).gain g node.width) 1
def Node.offset (node : Node) : Rat := (largest node.width fun i => (node.bias.nth i).abs).ceil

theorem Node.near_gain {node : Node} {v i} (before : g.Before node v) (hi : i < node.width)
    {z z' : Nat → Nat → K} {e : K} (pos : 0 ≤ e) (h : ∀ u < v, ∀ j < g.width u,
      Near (z u j) (z' u j) e) :
    Near (g.exact node z i) (g.exact node z' i) (⟦node.gain g⟧ * e) := by
  unfold Graph.exact; split
  · rename_i s hs
    have near := h s (before.1 s hs).1 i ((before.1 s hs).2 ▸ hi)
    have := mul_le_mul_right pos (cast_le K (show 1 ≤ node.gain g by unfold gain; grind))
    have := relu_cases (z s i); have := relu_cases (z' s i)
    rw [ofRat_one] at *; unfold Near at *; clear h before; grind
  · refine ((Near.refl (Std.le_refl 0)).add (Near.sum fun k hk =>
      (node.operands.nth k).near_gain hi pos (h _ (before.2 k hk)))).mono ?_
    have := mul_le_mul_right pos (cast_le K
      (show (∑ k < node.operands.size, (node.operands.nth k).gain g node.width) ≤ node.gain g by
        unfold gain; grind))
    rw [ofRat_sum, sum_mul] at this; clear h before; grind

theorem Node.offset_nonneg (node : Node) : 0 ≤ node.offset :=
  Std.le_trans (largest_spec ..).1 Rat.le_ceil
theorem Node.near_offset {node : Node} {i} (hi : i < node.width) :
    Near (g.exact node (fun _ _ => (0 : K)) i) 0 ⟦node.offset⟧ := by
  unfold Graph.exact; split
  · rw [show relu (0 : K) = 0 by simp [relu]]; exact .refl (cast_nonneg K node.offset_nonneg)
  · simp only [Matrix.apply, dot_zero, sum_const_zero]
    rw [Lean.Grind.Semiring.add_zero]
    exact (Near.abs _).mono (cast_le K (Std.le_trans
      ((largest_spec _ fun i => (node.bias.nth i).abs).2 i hi) Rat.le_ceil))

/-- The nodes' gains and offsets, which serve all inputs. -/
abbrev Gains (g : Graph) :=
  { all : Array (Rat × Rat) // all = table g.size fun v => ((g.nth v).gain g, (g.nth v).offset) }
def Graph.gains (g : Graph) : Gains g := ⟨_, rfl⟩

/-- At the inputs of magnitude at most `start`, the true values of the nodes before `n` have at most
the magnitude `size`, and lie within `drift` of the listed ones. -/
def Graph.Drifts (g : Graph) (start : Rat) (n : Nat) (size drift : Rat) : Prop :=
  0 ≤ size ∧ 0 ≤ drift ∧
  ∀ (K : Type) [OrderedField K] (z : Nat → Nat → K) (x : Nat → K), g.IsRun none z →
    Same (g.width 0) (z 0) x →
    (∀ j < g.width 0, Near (x j) 0 ⟦start⟧) →
    ∀ u < n, ∀ j < g.width u, Near (z u j) 0 ⟦size⟧ ∧ Near (z u j) (g.value x u j) ⟦drift⟧

theorem Graph.Drifts.next {start size drift : Rat} {v} (h : g.Drifts start v size drift)
    (ordered : g.Ordered)
    (pos : 0 < v) (inside : v < g.size) (doubt : 0 ≤ (g.nth v).doubt) :
    g.Drifts start (v + 1)
      ((g.nth v).gain g * size + (g.nth v).offset + ((g.nth v).doubt * (1 + size)).ceil)
      ((g.nth v).gain g * drift + (g.nth v).doubt * (1 + size)) := by
  have one : 1 ≤ (g.nth v).gain g := by unfold Node.gain; grind
  have own : 0 ≤ (g.nth v).doubt * (1 + size) := mul_nonneg doubt (by have := h.1; grind)
  have whole := Rat.le_ceil (x := (g.nth v).doubt * (1 + size))
  have offset := (g.nth v).offset_nonneg
  have sizes := mul_le_mul_right h.1 one; have drifts := mul_le_mul_right h.2.1 one
  obtain ⟨sizePos, driftPos, earlier⟩ := h
  refine ⟨by clear earlier ordered; grind, by
               clear earlier ordered; grind, fun K _ z x run same small u hu j hj => ?_⟩
  have earlier := earlier K z x run same small
  by_cases old : u < v
  · exact (earlier u old j hj).imp
      (·.mono (cast_le K (by clear earlier ordered run same small; grind)))
      (·.mono (cast_le K (by clear earlier ordered run same small; grind)))
  obtain rfl : u = v := by omega
  obtain ⟨t, may, exact⟩ := run u inside pos j hj
  rw [exact.resolve_right (by simp), Graph.value_eq ordered x inside pos j hj]
  have near := may.near doubt sizePos fun a ha b hb => (earlier a ha b hb).1
  have before := ordered u inside pos
  have moved := Node.near_gain before hj (cast_nonneg K driftPos) fun a ha b hb =>
    (earlier a ha b hb).2
  have grown := Node.near_gain (z' := fun _ _ => 0) before hj (cast_nonneg K sizePos)
    fun a ha b hb => (earlier a ha b hb).1
  have whole := cast_le K whole
  refine ⟨(near.trans (grown.trans (Node.near_offset hj))).mono ?_, (near.trans moved).mono ?_⟩
  all_goals
    clear near moved grown earlier may exact run same small ordered before
    simp only [ofRat_add, ofRat_mul] at whole ⊢; grind

/-- A bound on the drift of every value, at the inputs of magnitude at most `start`. -/
def Gains.drift (gains : Gains g) (ordered : g.Ordered) (start : Rat) :
    Check { drift : Rat // ∃ size, g.Drifts start (g.size - 1 + 1) size drift } := do
  let ⟨pos⟩ ← need (0 ≤ start) "a size is negative"
  let first : g.Drifts start 1 start 0 :=
              ⟨pos, Rat.le_refl, fun K _ z x _ same small u hu j hj => by
    obtain rfl : u = 0 := by omega
    rw [same j hj, Graph.value_zero]; exact ⟨small j hj, .refl (by simp)⟩⟩
  let ⟨(size, drift), h⟩ ←
    loop (g.size - 1) (fun k (s : Rat × Rat) => g.Drifts start (k + 1) s.1 s.2)
      ⟨(start, 0), first⟩ fun k hk ⟨(size, drift), h⟩ => do
    let ⟨doubt⟩ ← need (0 ≤ (g.nth (k + 1)).doubt) "a doubt is negative"
    let own := (g.nth (k + 1)).doubt * (1 + size)
    let step := gains.1.nth (k + 1)
    return ⟨(step.1 * size + step.2 + own.ceil, step.1 * drift + own), by
      simp only [step, gains.2, nth_table _ (show k + 1 < g.size by omega)]
      exact h.next ordered (by omega) (by omega) doubt⟩
  return ⟨drift, size, h⟩

end Hullproof
