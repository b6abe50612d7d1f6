import Hullproof.Operations
/-! Errors that are followed back through the graph, so that they can cancel, and the bounds on what
a run prints. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {p : Precision} {x : Vec} {point : Bool} {v : Nat}

/-- A bound on a linear form in the errors, by following it back from node `u` to `start`. -/
def Known.followed (yes : point = true) (known : Known g p x point v) (start u : Nat)
    (shares : Shares) :
    Check { bound : Rat //
      ∀ w : FloatRun g p, w.From x point → Near (shares.value g w.error) 0 ⟦bound⟧ } := do
  let n := g.width u
  let units := (known.1.nth u).values
  let unit := powerAbove ((shares.of u).map (·.abs.sum n)).sum / 2 ^ 80
  let ⟨⟨hu, pos⟩⟩ ← need (u < v ∧ 0 < unit) "a node is not known"
  let ⟨(c, loss), taken⟩ := shares.take g u unit pos
  let errors := Vec.table n fun j => (units.nth j).error
  have small (w : FloatRun g p) (h : w.From x point) (j) (hj : j < n) :
      Near (w.error u j) 0 (errors.val j) := by
    simpa only [errors, Vec.val_table _ hj] using ((known.2.2 w h u hu).unit j hj).error
  let ⟨(cost, passed), step⟩ : { found : Rat × Shares // ∀ w : FloatRun g p, w.From x point →
      Near (dot n c.val (w.error u)) (found.2.value g w.error) ⟦found.1⟧ } ← do
    if early : u ≤ start then pure ⟨(c.abs.dot n errors, []), fun w h => by
      simpa only [dot_zero, Vec.ofRat_dot, Shares.value_nil]
        using Near.dot (fun j _ => c.near_abs j) (small w h)⟩ else
    pure ⟨(c.abs.dot n (.table n fun j => (units.nth j).own), (known.1.nth u).handOn c),
      fun w h => by
        obtain ⟨inherited, handed, near⟩ := (known.2.2 w h u hu).handed yes
        simp only [Vec.ofRat_dot, handed]
        refine Near.dot (fun j _ => c.near_abs j) fun j hj => ?_
        rw [Vec.val_table _ hj]; exact near j hj⟩
  let ⟨rest, h⟩ : { bound : Rat // ∀ w : FloatRun g p, w.From x point →
      Near (Shares.value (passed ++ shares.without u) g w.error) 0 ⟦bound⟧ } ←
    if input : u = 0 then do
      let ⟨empty⟩ ← need (passed ++ shares.without u).isEmpty "a node reads a later one"
      pure ⟨0, fun w _ => by
        rw [List.isEmpty_iff.1 empty]; simp [Near, Lean.Grind.AddCommGroup.sub_self]⟩
    else known.followed yes start (u - 1) (passed ++ shares.without u)
  return ⟨loss * errors.sum n + (cost + rest), fun w start => by
    have first := taken w.K w.error _ (small w start)
    have second := step w start; have third := h w start
    simp only [ofRat_add, ofRat_mul, Vec.ofRat_sum]
    refine first.trans (Near.trans ?_ third)
    simpa only [Shares.value_append, Lean.Grind.Semiring.add_zero] using second.add
      (show Near ((shares.without u).value g w.error) ((shares.without u).value g w.error) 0 by
        simp [Near, Lean.Grind.AddCommGroup.sub_self])⟩

/-- Lowers the errors of the `chosen` units of the next node. -/
def tightened (yes : point = true) (known : Known g p x point v) (next : KnownNode g p x point v)
    (start : Nat) (chosen : List Nat) : Check (KnownNode g p x point v) := do
  let all := known.push next
  let units := next.1.values
  let ⟨better, _, h⟩ ← collect (g.width v) (P := fun i (u : Value) => u.own = (units.nth i).own ∧
      ∀ w : FloatRun g p, w.From x point → u.Holds w point v i) fun i hi => do
    have old w start := (next.2 w start).unit i hi
    if i ∉ chosen then return ⟨units.nth i, rfl, old⟩
    let ⟨bound, near⟩ ← all.followed yes start v [(v, .unit (g.width v) i)]
    if (units.nth i).error ≤ bound then return ⟨units.nth i, rfl, old⟩
    return ⟨{ units.nth i with error := shorten bound }, rfl, fun w start => ⟨(old w start).size, by
      have := (near w start).mono (le_shorten ..)
      rwa [Shares.value_cons, Shares.value_nil, Lean.Grind.Semiring.add_zero,
        Vec.dot_unit hi] at this,
      (old w start).exact⟩⟩
  return ⟨⟨better, next.1.handOn⟩, fun w start => ⟨fun i hi => (h i hi).2 w start, fun yes =>
    let ⟨inherited, handed, near⟩ := (next.2 w start).handed yes
    ⟨inherited, handed, fun i hi => (h i hi).1 ▸ near i hi⟩, (next.2 w start).allowed⟩⟩

/-- A bound on each printed output's error. `tighten` has triples of a node, an earlier one, and
units. -/
def printErrors (ordered : g.Ordered) (suits : g.Suits p) (x : Vec) (point : Bool)
    (tighten : List (Nat × Nat × List Nat)) :
    Check { errors : Array Rat // ∀ (K : Type) [OrderedField K] (input : Nat → K),
      (∀ j < g.width 0, Near (input j) 0 ⟦(x.nth j).abs⟧ ∧ (point → input j = x.val j)) →
      g.Covers p input ∧ ∀ y, g.Prints p input y →
        ∀ k < g.width (g.size - 1), Near (y k) (g.value input (g.size - 1) k) ⟦errors.nth k⟧ } := do
  let huge := p.huge
  let ⟨⟨pos, inRange⟩⟩ ←
    need (0 < g.size ∧ ∀ j < g.width 0, (x.nth j).abs < huge) "an input may overflow"
  let ⟨nodes, known⟩ ← loop g.size (fun v (nodes : Array Units) => nodes.size = v ∧
      ∀ w : FloatRun g p, w.From x point → ∀ u < v, (nodes.nth u).Holds w point u)
    ⟨#[], rfl, fun _ _ => nofun⟩ fun v hv (known : Known g p x point v) => do
      let mut next : KnownNode g p x point v ←
        if input : v = 0 then input ▸ Input.errors else (ordered.laws ⟨hv, by omega⟩).errors known
      if let some (start, chosen) := tighten.lookup v then
        let ⟨yes⟩ ← need (point = true) "only a point's bounds are tightened"
        next ← tightened yes known next start chosen
      return known.push next
  let ⟨small⟩ ← each g.size fun v _ =>
    need (∀ i < g.width v, ((nodes.nth v).values.nth i).reach < huge) s!"node {v} may overflow"
  let last := (nodes.nth (g.size - 1)).values
  return ⟨table (g.width (g.size - 1)) fun k => p.once (last.nth k).reach + (last.nth k).error,
      fun K _ input start => by
    have holds z (run : g.RunsFrom p input z) := known.2 ⟨K, input, z, run.1, run.2⟩ start
    refine ⟨⟨suits, fun j hj => ⟨_, inRange j hj, (start j hj).1⟩, fun z run v hv =>
      ⟨fun i hi => ⟨_, small v hv i hi, ((holds z run v hv).unit i hi).reach⟩,
        (holds z run v hv).allowed⟩⟩, fun y ⟨z, run, printed⟩ k hk => ?_⟩
    have unit := (holds z run (g.size - 1) (by omega)).unit k hk
    have error : Near (z (g.size - 1) k - g.value input (g.size - 1) k) 0 ⟦(last.nth k).error⟧ :=
      unit.error
    rw [nth_table _ hk, ofRat_add]
    refine (printed k hk _ (small _ (by omega) k hk) unit.reach).trans ?_
    unfold Near at error ⊢; clear unit holds run start printed known small inRange; grind⟩

end Hullproof
