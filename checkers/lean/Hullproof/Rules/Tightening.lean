import Hullproof.Rules.RunErrors
/-! Errors that are followed back through the graph, so that they can cancel, and the bounds on what
a run prints. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {p : Precision} {x : Vec} {point : Bool} {v : Nat}

def handBack (g : Graph) (node : Node) (c : Vec) : Shares :=
  (List.range node.operands.size).map fun k => let a := node.operands.nth k; (a.source,
    a.weights.combine node.width (g.width a.source) c)
theorem value_handBack (node : Node) (c : Vec) (d : Nat → Nat → K) :
    (handBack g node c).value g d = dot node.width c.val (linearPart g node d) := by
  simp only [handBack, Shares.value, total_map, total_range]
  rw [dot]; simp only [linearPart, mul_sum]; rw [sum_comm]; refine sum_ext fun k _ => ?_
  rw [dot_comm, dot_congr .rfl fun _ hj => Matrix.val_combine _ _ _ _ hj, dot_sum]
  exact sum_ext fun _ _ => by rw [dot_comm]; rfl

/-- A bound on a linear form in the errors, by following it back from node `u` to `start`. -/
def Known.followed (yes : point = true) (known : Known g p x point v) (start u : Nat)
    (shares : Shares) :
    Check { bound : Rat // ∀ w : FloatRun g p, w.From x point →
              Near (shares.value g w.error) 0 ⟦bound⟧ } := do
  let n := g.width u
  let units := known.1.nth u
  let unit := powerAbove ((shares.of u).map (·.abs.sum n)).sum / 2 ^ 80
  let ⟨⟨hu, pos⟩⟩ ← need (u < v ∧ 0 < unit) "a node is not known"
  let ⟨(c, loss), taken⟩ := shares.take g u unit pos
  let errors := Vec.table n fun j => (units.nth j).error
  have small (w : FloatRun g p) (h : w.From x point) (j) (hj : j < n) :
      Near (w.error u j) 0 (errors.val j) := by
    simpa only [errors, Vec.val_table _ hj] using (known.2.2 w h u hu j hj).error
  let ⟨(cost, passed), step⟩ : { found : Rat × Shares // ∀ w : FloatRun g p, w.From x point →
      Near (dot n c.val (w.error u)) (found.2.value g w.error) ⟦found.1⟧ } ← do
    if early : u ≤ start then pure ⟨(c.abs.dot n errors, []), fun w h => by
      simpa only [dot_zero, Vec.ofRat_dot, Shares.value_nil] using Near.dot (fun j _ =>
        c.near_abs j) (small w h)⟩ else
    let own := c.abs.dot n (.table n fun j => (units.nth j).own)
    have near (w : FloatRun g p) (h : w.From x point) :
        Near (dot n c.val (w.error u))
            (dot n c.val fun j => inherited g u j (units.nth j).value w.error) ⟦own⟧ := by
      rw [Vec.ofRat_dot]; refine Near.dot (fun j _ => c.near_abs j) fun j hj => ?_
      rw [Vec.val_table _ hj]; exact ((known.2.2 w h u hu j hj).exact yes).2 (by omega)
    match kind : (g.nth u).rectifies with
    | none => pure ⟨(own, handBack g (g.nth u) c), fun w h => by
      have := near w h; simp only [inherited, kind] at this; rw [value_handBack]; exact this⟩
    | some source =>
      let ⟨same⟩ ← need (g.width source = n) "a rectifier does not fit its source"
      pure ⟨(own,
          [(source, ⟨table n fun j =>
          if 0 < (units.nth j).value then c.integers.nth j else 0, c.scale⟩)]), fun w h => by
        rw [Shares.value_cons, Shares.value_nil, Lean.Grind.Semiring.add_zero, same]
        refine cast (congrArg (Near _ · _) (sum_ext fun j hj => ?_)) (near w h)
        simp only [inherited, kind, Vec.val, Vec.nth, nth_table _ hj]; split <;>
          simp [Lean.Grind.Semiring.mul_zero, Lean.Grind.Semiring.zero_mul]⟩
  let ⟨rest, h⟩ :
    { bound : Rat // ∀ w : FloatRun g p, w.From x point →
        Near (Shares.value (passed ++ shares.without u) g w.error) 0 ⟦bound⟧ } ←
    if input : u = 0 then do
      let ⟨empty⟩ ← need (passed ++ shares.without u).isEmpty "a node reads a later one"
      pure ⟨0, fun w _ => by
        rw [List.isEmpty_iff.1 empty]; simp [Near, Lean.Grind.AddCommGroup.sub_self]⟩
    else known.followed yes start (u - 1) (passed ++ shares.without u)
  return ⟨loss * errors.sum n + (cost + rest), fun w start => by
    have first := taken w.K w.error _ (small w start); have second :=
                                                         step w start; have third := h w start
    simp only [ofRat_add, ofRat_mul, Vec.ofRat_sum]
    refine first.trans (Near.trans ?_ third)
    simpa only [Shares.value_append, Lean.Grind.Semiring.add_zero] using second.add
      (show Near ((shares.without u).value g w.error) ((shares.without u).value g w.error) 0 by
        simp [Near, Lean.Grind.AddCommGroup.sub_self])⟩

/-- Lowers the errors of the `chosen` units of the next node. -/
def tightened (yes : point = true) (known : Known g p x point v) (units : Array Value)
    (h : ∀ i < g.width v, ∀ w : FloatRun g p, w.From x point → (units.nth i).Holds w point v i)
      (start : Nat) (chosen : List Nat) :
    Check (Known g p x point (v + 1)) := do
  let all := known.push units h
  let ⟨better, h⟩ ← collect (g.width v) (P := fun i (u : Value) => ∀ w : FloatRun g p,
      w.From x point → u.Holds w point v i) fun i hi => do
    if i ∉ chosen then return ⟨units.nth i, h i hi⟩
    let ⟨bound, near⟩ ← all.followed yes start v [(v, .unit (g.width v) i)]
    if (units.nth i).error ≤ bound then return ⟨units.nth i, h i hi⟩
    return ⟨{ units.nth i with error := shorten bound }, fun w start => ⟨(h i hi w start).size, by
      have := (near w start).mono (le_shorten ..)
      rwa [Shares.value_cons, Shares.value_nil, Lean.Grind.Semiring.add_zero,
        Vec.dot_unit hi] at this,
      (h i hi w start).exact⟩⟩
  return known.push better h.2

/-- A bound on each printed output's error. `tighten` has triples of a node, an earlier one, and
units. -/
def printErrors (ordered : g.Ordered) (p : Precision) (x : Vec) (point : Bool)
    (tighten : List (Nat × Nat × List Nat)) :
    Check { errors : Array Rat // ∀ (K : Type) [OrderedField K] (input y : Nat → K),
              g.Prints p input y →
      (∀ j < g.width 0, Near (input j) 0 ⟦(x.nth j).abs⟧ ∧ (point → input j = x.val j)) →
      ∀ k < g.width (g.size - 1), Near (y k) (g.value input (g.size - 1) k) ⟦errors.nth k⟧ } := do
  let ⟨nodes, known⟩ ← loop g.size (fun v (nodes : Array (Array Value)) => nodes.size = v ∧
      ∀ w : FloatRun g p, w.From x point → ∀ u < v, ∀ i < g.width u,
        ((nodes.nth u).nth i).Holds w point u i)
    ⟨#[], rfl, fun _ _ => nofun⟩ fun v hv (known : Known g p x point v) => do
      let ⟨units, _, h⟩ ← nextUnits ordered known hv
      let next : Known g p x point (v + 1) ← match tighten.lookup v with
        | some (start, chosen) => do
          let ⟨yes⟩ ← need (point = true) "only a point's bounds are tightened"
          tightened yes known units h start chosen
        | none => pure (known.push units h)
      require ((next.1.nth v).all (·.reach < p.huge)) s!"node {v} may overflow"
      return next
  let last := nodes.nth (g.size - 1)
  let ⟨⟨_, small⟩⟩ ← need (0 < g.size ∧ ∀ k < g.width (g.size - 1),
    (last.nth k).reach < p.huge) "an output may overflow"
  return ⟨table (g.width (g.size - 1)) fun k => p.once (last.nth k).reach + (last.nth k).error,
      fun K _ input y ⟨z, first, printed, between⟩ start k hk => by
    have unit := known.2 ⟨K, input, z, first, between⟩ start (g.size - 1) (by omega) k hk
    have error : Near (z (g.size - 1) k - g.value input (g.size - 1) k) 0 ⟦(last.nth k).error⟧ :=
      unit.error
    rw [nth_table _ hk, ofRat_add]
    refine (printed k hk _ (small k hk) unit.reach).trans ?_
    unfold Near at error ⊢; clear unit start between printed first known small; grind⟩

end Hullproof
