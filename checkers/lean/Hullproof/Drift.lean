import Hullproof.Evaluation
/-! How far the true values of a graph with doubts can be from those of its listed weights. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph}

/-- The nodes' gains and offsets, which serve all inputs. -/
abbrev Gains (g : Graph) := { all : Array (Rat × Rat) //
  ∀ v, g.Inner v → (g.nth v).enclosed = false → g.Grows v (all.nth v).1 (all.nth v).2 }
def Graph.gains (g : Graph) (ordered : g.Ordered) : Gains g :=
  ⟨table g.size fun v => if h : g.Inner v ∧ (g.nth v).enclosed = false
      then ((ordered.laws h.1).growth h.2).1 else default,
    fun v inside plain => by
      rw [nth_table _ inside.1, dif_pos ⟨inside, plain⟩]
      exact ((ordered.laws inside).growth plain).2⟩

/-- At the inputs of magnitude at most `start`, the true values of the nodes before `n` have at most
the magnitude `size`, and lie within `drift` of the listed ones. -/
def Graph.Drifts (g : Graph) (start : Rat) (n : Nat) (size drift : Rat) : Prop :=
  0 ≤ size ∧ 0 ≤ drift ∧
  ∀ (K : Type) [OrderedField K] (z : Nat → Nat → K) (x : Nat → K), g.IsRun none z →
    Same (g.width 0) (z 0) x → (∀ j < g.width 0, Near (x j) 0 ⟦start⟧) →
    ∀ u < n, ∀ j < g.width u, Near (z u j) 0 ⟦size⟧ ∧ Near (z u j) (g.value x u j) ⟦drift⟧

theorem Graph.Drifts.next {start size drift gain offset : Rat} {v}
    (h : g.Drifts start v size drift) (ordered : g.Ordered) (grows : g.Grows v gain offset)
    (pos : 0 < v) (inside : v < g.size) (doubt : 0 ≤ (g.nth v).doubt) :
    g.Drifts start (v + 1)
      (gain * size + offset + ((g.nth v).doubt * (1 + size)).ceil)
      (gain * drift + (g.nth v).doubt * (1 + size)) := by
  have one := grows.one
  have own : 0 ≤ (g.nth v).doubt * (1 + size) := mul_nonneg doubt (by have := h.1; grind)
  have whole := Rat.le_ceil (x := (g.nth v).doubt * (1 + size))
  have nonneg := grows.nonneg
  have sizes := mul_le_mul_right h.1 one; have drifts := mul_le_mul_right h.2.1 one
  obtain ⟨sizePos, driftPos, earlier⟩ := h
  refine ⟨by clear earlier ordered; grind, by clear earlier ordered; grind,
    fun K _ z x run same small u hu j hj => ?_⟩
  have earlier := earlier K z x run same small
  by_cases old : u < v
  · exact (earlier u old j hj).imp
      (·.mono (cast_le K (by clear earlier ordered run same small; grind)))
      (·.mono (cast_le K (by clear earlier ordered run same small; grind)))
  obtain rfl : u = v := by omega
  obtain ⟨t, may, exact⟩ := run u inside pos j hj
  rw [exact.resolve_right (by simp), Graph.value_eq ordered x inside pos j hj]
  have near := may.near doubt sizePos fun a ha b hb => (earlier a ha b hb).1
  have moved := grows.near K _ _ _ j hj (cast_nonneg K driftPos) fun a ha b hb =>
    (earlier a ha b hb).2
  have grown := grows.near K _ (fun _ _ => 0) _ j hj (cast_nonneg K sizePos)
    fun a ha b hb => (earlier a ha b hb).1
  have whole := cast_le K whole
  refine ⟨(near.trans (grown.trans (grows.atZero K j hj))).mono ?_, (near.trans moved).mono ?_⟩
  all_goals
    clear near moved grown earlier may exact run same small ordered grows
    simp only [ofRat_add, ofRat_mul] at whole ⊢; grind

/-- A bound on the drift of every value, at the inputs of magnitude at most `start`. -/
def Gains.drift (gains : Gains g) (ordered : g.Ordered) (start : Rat) :
    Check { drift : Rat // ∃ size, g.Drifts start (g.size - 1 + 1) size drift } := do
  let ⟨pos⟩ ← need (0 ≤ start) "a size is negative"
  let first : g.Drifts start 1 start 0 := ⟨pos, Rat.le_refl,
      fun K _ z x _ same small u hu j hj => by
    obtain rfl : u = 0 := by omega
    rw [same j hj, Graph.value_zero]; exact ⟨small j hj, .refl (by simp)⟩⟩
  let ⟨(size, drift), h⟩ ←
    loop (g.size - 1) (fun k (s : Rat × Rat) => g.Drifts start (k + 1) s.1 s.2)
      ⟨(start, 0), first⟩ fun k hk ⟨(size, drift), h⟩ => do
    let ⟨doubt⟩ ← need (0 ≤ (g.nth (k + 1)).doubt) "a doubt is negative"
    let ⟨plain⟩ ← need ((g.nth (k + 1)).enclosed = false) (enclosedNode (k + 1))
    let own := (g.nth (k + 1)).doubt * (1 + size)
    let step := gains.1.nth (k + 1)
    return ⟨(step.1 * size + step.2 + own.ceil, step.1 * drift + own),
      h.next ordered (gains.2 _ (by omega) plain) (by omega) (by omega) doubt⟩
  return ⟨drift, size, h⟩

end Hullproof
